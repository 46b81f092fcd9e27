"""Topics of its own on a broker, a home, and the real commands run against them."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

from kafka import KafkaConsumer, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import KafkaError
from prometheus_client.parser import text_string_to_metric_families

from claimstream.schemas import Topic
from claimstream.streams.kafka.admin import admin_client
from claimstream.streams.kafka.connection import client_options, group_name, topic_name
from claimstream.streams.kafka.lanes import lanes_of
from claimstream.streams.kafka.publisher import Publisher
from claimstream.streams.resources import Resources
from claimstream.streams.settings import Settings
from claimstream.streams.topology import TOPOLOGY

from .processes import LOOPBACK, Process, free_port, http_get, wait_until

ROOT = Path(__file__).resolve().parents[2]
COMMAND = (sys.executable, "-m", "claimstream.cli")


class Worker(Process):
    def __init__(self, command, log, **options):
        self.address = f"{LOOPBACK}:{free_port()}"
        super().__init__([*command, "--metrics-port", self.address.rpartition(":")[2]], log, **options)

    def get(self, path):
        return http_get(f"http://{self.address}{path}")

    def ready(self):
        self.wait_until(lambda: self.get("/ready")[0] == 200, "the worker to be ready")
        return self

    def samples(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics")[1])
        samples = (sample for family in families for sample in family.samples)
        return [each for each in samples if each.name == name and labels.items() <= each.labels.items()]

    def total(self, name, **labels):
        return sum(sample.value for sample in self.samples(f"claimstream_{name}", **labels))

    def wait_for_records(self, stage):
        self.wait_until(lambda: self.total("records_in_total", stage=stage), f"{stage} to finish a batch")

    def partitions(self, stage):
        return {
            each.labels["partition"] for each in self.samples("claimstream_consumer_lag_records", stage=stage)
        }


class Deployment(ExitStack):
    """Whatever it starts is killed when it closes."""

    def __init__(self, brokers, folder, **settings):
        super().__init__()
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.workers = []
        self.options = {
            "home": self.folder / "home",
            "threads": 1,
            "kafka_brokers": brokers,
            "kafka_prefix": f"test-{secrets.token_hex(4)}.",
            "kafka_partitions": 4,
            "kafka_session_timeout": 10,
            "kafka_connect_timeout": 120,
            **settings,
        }

    @property
    def settings(self):
        # Every field is given, so that nothing of the developer's own environment gets in.
        defaults = {
            name: field.get_default(call_default_factory=True)
            for name, field in Settings.model_fields.items()
        }
        return Settings(**defaults | self.options)

    def _process_options(self, settings):
        kept = {
            k: v
            for k, v in os.environ.items()
            if not k.startswith("CLAIMSTREAM_") or k == "CLAIMSTREAM_CACHE"
        }
        ours = {
            f"CLAIMSTREAM_{k.upper()}": str(v) for k, v in (self.options | settings).items() if v is not None
        }
        return {"env": kept | ours | {"PYTHONPATH": str(ROOT)}, "cwd": self.folder}

    def run(self, *arguments, stdin=None, **settings):
        command = [*COMMAND, *map(str, arguments)]
        options = self._process_options(settings)
        return subprocess.run(command, input=stdin, capture_output=True, text=True, **options)

    def worker(self, *stages, program=COMMAND, **settings):
        command = [*program, "worker", *(f"--stage={stage}" for stage in stages)]
        log = self.folder / f"worker-{len(self.workers)}.log"
        worker = Worker(command, log, **self._process_options(settings))
        self.workers.append(worker)
        self.callback(worker.kill)
        return worker.start()

    def topic(self, topic):
        return topic_name(self.settings, topic)

    def put(self, records, topic=Topic.POSTS):
        """Dictionaries go as JSON, keyed by their id; bytes and None go as they are."""
        with Publisher(self.settings) as publisher:
            for record in records:
                if isinstance(record, dict):
                    publisher.send(topic, record.get("id"), json.dumps(record).encode())
                else:
                    publisher.send(topic, "one key", record)

    @cached_property
    def admin(self):
        return self.enter_context(admin_client(self.settings))

    @cached_property
    def store(self):
        return self.enter_context(Resources(self.settings)).store

    def log_ends(self, topic):
        partitions = [TopicPartition(self.topic(topic), n) for n in range(self.options["kafka_partitions"])]
        ends = self.admin.list_partition_offsets(dict.fromkeys(partitions, OffsetSpec.LATEST))
        return {partition: end.offset for partition, end in ends.items()}

    def uncommitted(self, row):
        return sum(self._uncommitted_in(lane) for lane in lanes_of(row))

    def _uncommitted_in(self, lane):
        group = group_name(self.settings, lane.name)
        ends = self.log_ends(lane.topic)
        committed = {
            at: max(0, each.offset) for at, each in self.admin.list_group_offsets(group)[group].items()
        }
        return sum(end - committed.get(partition, 0) for partition, end in ends.items())

    def is_drained(self, *stages):
        """In the topology's order: once a stage has committed everything, its outputs are all on Kafka."""
        return not any(self.uncommitted(row) for row in TOPOLOGY if not stages or row.name in stages)

    def drain(self, *stages, timeout=400):
        def drained():
            assert any(worker.running for worker in self.workers), self.logs()
            try:
                return self.is_drained(*stages)
            except KafkaError:  # the broker, or its group coordinator, is still starting
                return False

        try:
            wait_until(drained, "the topics to drain", timeout, every=0.5)
        except TimeoutError as error:
            raise TimeoutError(f"{error}\n{self.logs()}") from None

    def read(self, topic):
        """Every record on the topic, as a dictionary."""
        return [json.loads(record.value) for record in self.records(topic)]

    def records(self, topic):
        ends = {partition: end for partition, end in self.log_ends(topic).items() if end}
        if not ends:
            return []
        consumer = KafkaConsumer(**client_options(self.settings), auto_offset_reset="earliest")
        consumer.assign(list(ends))
        found = []

        def has_all():
            found.extend(each for run in consumer.poll(500).values() for each in run)
            return len(found) >= sum(ends.values())

        with closing(consumer):
            wait_until(has_all, f"the records of {topic}", every=0)
        return found

    def logs(self):
        return "\n".join(f"{worker.log.name}:\n{worker.output()[-3000:]}" for worker in self.workers)
