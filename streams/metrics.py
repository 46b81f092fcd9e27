"""What a worker tells Prometheus. No label ever holds a user's text."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import product
from typing import NamedTuple, get_args

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Info,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from ..agents.stage import Routed
from ..alerts.service import Alerts
from ..schemas import Claim, DeadLetter, Label, Receipt, Topic, Verdict
from ..schemas.base import now
from .upkeep.jobs import JOBS
from .urgency import URGENT_TOPICS

OUTCOMES = ("passed", "judged", "filtered", "dead-letter", "retracted", "ignored", "stored")
ALERT_OUTCOMES = ("queued", "delivered", "withdrawn", "failed")
BATCH_BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 60)
LATENCY_BUCKETS = (0.5, 1, 2, 5, 10, 30, 60, 120, 300, 900, 3600)


class PartitionState(NamedTuple):
    stage: str
    partition: int
    lag: int
    stalled: bool


class QueueState(NamedTuple):
    """One of a verifier's two topics, as far as this worker holds its partitions."""

    stage: str
    priority: str
    claims: int
    oldest_seconds: float
    retention_seconds: float


class Metrics:
    def __init__(
        self,
        stages: Sequence[str],
        partitions: Callable[[], Iterable[PartitionState]],
        queues: Callable[[], Iterable[QueueState]] = list,
    ) -> None:
        disable_created_metrics()
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_PartitionCollector(partitions))
        registry.register(_BacklogCollector(queues))
        registry.register(_AlertCollector())
        Info("claimstream_build", "The release", registry=registry).info({"version": version("claimstream")})

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"claimstream_{name}", meaning, labels, registry=registry)

        self._in = counter("records_in", "Records that a stage read and finished", "stage")
        self._out = counter("records_out", "What a stage made of its records", "stage", "outcome")
        self._receipts = counter("receipts", "Sentences that ended at a stage, and why", "stage", "reason")
        self._verdicts = counter("verdicts", "Verdicts sent", "label", "method")
        self._dead_letters = counter("dead_letters", "Records set aside", "stage")
        self._cache_hits = counter("cache_hits", "Copies that a stage answered from memory", "stage")
        self._urgent = counter("urgent_claims", "Claims that were sent ahead of the others")
        self._revisions = counter("revisions", "Changed verdicts that were passed on", "label", "by")
        self.upkeep_failures = counter(
            "upkeep_failures", "Periodic jobs that failed, to be tried again", "task"
        )
        self.rebalances = counter("rebalances", "Times that a stage was given its partitions", "stage")
        self.waiting = Gauge(
            "claimstream_stage_waiting", "1 while a stage waits out an outage", ["stage"], registry=registry
        )
        self.kafka_reachable = Gauge("claimstream_kafka_reachable", "1 if Kafka answers", registry=registry)
        self.alerts_waiting = Gauge(
            "claimstream_alerts_waiting", "The shared queue's length", registry=registry
        )
        self._batch_time = Histogram(
            "claimstream_batch_duration_seconds",
            "Time to parse, process and encode a batch",
            ["stage"],
            buckets=BATCH_BUCKETS,
            registry=registry,
        )
        self._latency = Histogram(
            "claimstream_verdict_latency_seconds",
            "From a post's arrival on its topic to its verdict's",
            buckets=LATENCY_BUCKETS,
            registry=registry,
        )

        # A series that starts at zero shows its first rise.
        for stage in stages:
            for metric in (self._in, self._dead_letters, self._cache_hits, self.rebalances, self.waiting):
                metric.labels(stage)
            for outcome in OUTCOMES:
                self._out.labels(stage, outcome)
        self._verdicts.labels("unverified", "none")
        for label, by in product(get_args(Label), ("review", "re-check")):
            self._revisions.labels(label, by)
        for job in JOBS:
            self.upkeep_failures.labels(job)

    def is_waiting(self, stage: str) -> bool:
        samples = (sample for family in self.waiting.collect() for sample in family.samples)
        return any(sample.value for sample in samples if sample.labels["stage"] == stage)

    def count_batch(
        self,
        stage: str,
        *,
        read: int,
        outputs: Sequence[Routed],
        ignored: int,
        stored: int,
        cache_hits: int,
        seconds: float,
    ) -> None:
        """Call once the outputs are delivered, so that a batch that is tried again counts once."""
        outcomes = Tally({"ignored": ignored, "stored": stored})
        reasons: Tally[str] = Tally()
        for topic, record in outputs:
            if topic in URGENT_TOPICS.values():
                self._urgent.inc()  # its copy on the normal topic counts as passed
            elif isinstance(record, Claim) or topic is Topic.GROUPED:
                outcomes["passed"] += 1
            elif isinstance(record, Receipt):
                reasons[record.reason] += 1
                outcomes["filtered" if record.is_dropped else "judged"] += 1
            elif isinstance(record, Verdict) and topic is Topic.VERDICTS:
                self._verdicts.labels(record.verdict, record.method).inc()
                if record.received_at:
                    self._latency.observe(max(0, (now() - record.received_at).total_seconds()))
            elif isinstance(record, Verdict):
                if record.revision > 1:
                    self._revisions.labels(record.verdict, "review" if record.review else "re-check").inc()
            else:
                outcomes["dead-letter" if isinstance(record, DeadLetter) else "retracted"] += 1

        for outcome, count in outcomes.items():
            self._out.labels(stage, outcome).inc(count)
        for reason, count in reasons.items():
            self._receipts.labels(stage, reason).inc(count)
        self._in.labels(stage).inc(read)
        self._dead_letters.labels(stage).inc(outcomes["dead-letter"])
        self._cache_hits.labels(stage).inc(cache_hits)
        self._batch_time.labels(stage).observe(seconds)


class _AlertCollector:
    def collect(self) -> Iterator[CounterMetricFamily]:
        alerts = CounterMetricFamily("claimstream_alerts", "What became of alerts here", labels=["outcome"])
        for outcome in ALERT_OUTCOMES:
            alerts.add_metric([outcome], Alerts.tally[outcome])
        yield alerts


class _PartitionCollector:
    """Asks at each scrape, so a partition's series ends as soon as the worker loses it."""

    def __init__(self, partitions: Callable[[], Iterable[PartitionState]]) -> None:
        self._partitions = partitions

    def collect(self) -> Iterator[GaugeMetricFamily]:
        labels = ["stage", "partition"]
        lag = GaugeMetricFamily("claimstream_consumer_lag_records", "Records not yet finished", labels=labels)
        stalled = GaugeMetricFamily(
            "claimstream_partition_stalled", "1 if it has records, and has not moved for long", labels=labels
        )
        for state in self._partitions():
            lag.add_metric([state.stage, str(state.partition)], state.lag)
            stalled.add_metric([state.stage, str(state.partition)], state.stalled)
        yield lag
        yield stalled


class _BacklogCollector:
    def __init__(self, queues: Callable[[], Iterable[QueueState]]) -> None:
        self._queues = queues

    def collect(self) -> Iterator[GaugeMetricFamily]:
        claims, age, retention = (
            GaugeMetricFamily(f"claimstream_backlog_{name}", meaning, labels=["stage", "priority"])
            for name, meaning in (
                ("claims", "Claims that wait for verification"),
                ("age_seconds", "How long the oldest has waited"),
                ("retention_seconds", "How long Kafka keeps them"),
            )
        )
        for queue in self._queues():
            labels = [queue.stage, queue.priority]
            claims.add_metric(labels, queue.claims)
            age.add_metric(labels, queue.oldest_seconds)
            retention.add_metric(labels, queue.retention_seconds)
        yield from (claims, age, retention)
