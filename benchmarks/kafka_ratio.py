"""Throughput through Kafka beside the local runner's: `python -m benchmarks.kafka_ratio DATA`.

The same posts of the mixed benchmark go through both, against 2,000 Snopes fact-checks in the embedded back
ends. Everything, the broker included, is pinned to the same one core. Each side is warmed up first, and
neither is timed while it loads. The worker finds the posts waiting on their topic.
"""

import argparse
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.workload import Row, planted_and_chatter, rows
from claimstream.schemas import Topic
from claimstream.streams import Monitor
from claimstream.streams.readers import Defaults, read_posts
from claimstream.streams.topology import TOPOLOGY
from tests.support.deployment import Deployment
from tests.support.kafka import KafkaBroker

WARM_UP_POSTS = 300
FACT_CHECKS = 2_000  # the planted tweets' own, and others


def as_file(path: Path, lines: list[Row]) -> Path:
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def cpu_seconds(pid: int) -> float:
    return float(sum(psutil.Process(pid).cpu_times()[:2]))


def locally(home: Path, warm_up: list[Row], posts: list[Row]) -> tuple[float, float, int]:
    """Seconds, CPU seconds, and the verdicts stored."""
    path = as_file(home / "posts.jsonl", posts)
    with Monitor(home, threads=1) as monitor:
        list(monitor.watch(warm_up))
        started, cpu = time.monotonic(), cpu_seconds(os.getpid())
        for _ in monitor.events(read_posts(str(path), defaults=Defaults())):
            pass
        spent = time.monotonic() - started, cpu_seconds(os.getpid()) - cpu
        return *spent, monitor.resources.store.count_verdicts()


def measure(data: Path, total: int, work: Path, stack: ExitStack) -> dict[str, str]:
    planted, chatter = planted_and_chatter(data, "dev")
    mix = [{"id": row["id"], "text": row["text"]} for row in planted + chatter]
    random.Random(0).shuffle(mix)
    warm_up, posts = mix[:WARM_UP_POSTS], mix[WARM_UP_POSTS : WARM_UP_POSTS + total]

    broker = KafkaBroker(work / "kafka")
    stack.callback(broker.kill)
    options = {"kafka_partitions": 6, "kafka_session_timeout": 60}
    deployment = stack.enter_context(Deployment(broker.address, work, **options))
    matched = {id_ for row in planted for id_ in row["matches"]}
    fact_checks = sorted(
        rows(data / "verify/snopes/factchecks.jsonl.gz"), key=lambda r: r["id"] not in matched
    )
    added = deployment.run("evidence", "add", as_file(work / "snopes.jsonl", fact_checks[:FACT_CHECKS]))
    if added.returncode == 2:
        sys.exit(added.stderr)
    local_seconds, local_cpu, verdicts = locally(
        shutil.copytree(work / "home", work / "local"), warm_up, posts
    )

    broker.start()
    worker = deployment.worker().ready()
    deployment.put(warm_up)
    deployment.drain()
    before = {row.name: worker.total("batch_duration_seconds_sum", stage=row.name) for row in TOPOLOGY}
    os.kill(worker.pid, signal.SIGSTOP)
    deployment.put(posts)
    started, cpu = time.monotonic(), [cpu_seconds(pid) for pid in (worker.pid, broker.process.pid)]
    os.kill(worker.pid, signal.SIGCONT)
    deployment.drain(timeout=3600)
    seconds = time.monotonic() - started
    worker_cpu, broker_cpu = cpu_seconds(worker.pid) - cpu[0], cpu_seconds(broker.process.pid) - cpu[1]
    if deployment.store.count_verdicts() != verdicts:
        sys.exit("The two runs stored different numbers of verdicts.")

    def a_post(spent: float) -> str:
        return f"{1000 * spent / len(posts):.2f} ms"

    in_stage = {
        f"  in {name}, by the clock": a_post(worker.total("batch_duration_seconds_sum", stage=name) - earlier)
        for name, earlier in before.items()
    }
    all_posts = len(warm_up) + len(posts)
    records = sum(sum(deployment.log_ends(topic).values()) for topic in Topic)
    on_disk = sum(log.stat().st_size for log in (broker.folder / "data").glob("test-*/*.log"))
    return {
        "posts, verdicts with the warm-up's": f"{len(posts)}, {verdicts}",
        "posts a second, locally": f"{len(posts) / local_seconds:.0f}",
        "posts a second, through Kafka": f"{len(posts) / seconds:.0f}",
        "Kafka to local, by the clock (target 0.7)": f"{local_seconds / seconds:.2f}",
        "Kafka to local, by CPU time, with the broker's": f"{local_cpu / (worker_cpu + broker_cpu):.2f}",
        "CPU a post, locally": a_post(local_cpu),
        "CPU a post, in the broker": a_post(broker_cpu),
        "CPU a post, in the worker": a_post(worker_cpu),
        **in_stage,
        "Kafka records and bytes a post": f"{records / all_posts:.1f}, {on_disk / all_posts:.0f}",
        "the worker's memory": f"{psutil.Process(worker.pid).memory_info().rss / 2**30:.2f} GB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=4_000)
    arguments = parser.parse_args()
    if not (arguments.data / "verify/snopes").is_dir():
        parser.error(f"{arguments.data} does not hold the public data sets: see docs/benchmark.md")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    else:
        print("This system cannot pin a process, so the broker has cores of its own.", file=sys.stderr)
    for name in [name for name in os.environ if name.startswith("CLAIMSTREAM_SEARCH_")]:
        del os.environ[name]  # the local side must not write to somebody's server
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, figure in measure(arguments.data, arguments.posts, work, stack).items():
            print(f"{figure:>12}  {name}")


if __name__ == "__main__":
    main()
