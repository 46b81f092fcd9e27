"""claimstream as one worker with every stage, on a real broker that shares its cores.

The worker is paused while the posts are published, so it finds them all waiting. The clock stops when every
stage has committed its last record.
"""

import os
import signal
import time
from contextlib import ExitStack

from benchmarks.scoring import Judged
from benchmarks.speed.runs import Job, Run, Spent, peak_bytes, timed
from claimstream.schemas import Topic
from tests.support.deployment import Deployment
from tests.support.kafka import KafkaBroker

_OPTIONS = {"threads": None, "kafka_partitions": 6, "kafka_session_timeout": 60}


def measure(job: Job, **settings: object) -> Run:
    posts = job.posts
    with ExitStack() as stack:
        broker = KafkaBroker(job.folder / "kafka").start()
        stack.callback(broker.kill)
        deployment = stack.enter_context(Deployment(broker.address, job.folder, **_OPTIONS, **settings))
        launched = time.monotonic()
        worker = deployment.worker().ready()
        deployment.put(job.warm_up[:1])
        deployment.drain()
        start_up = time.monotonic() - launched
        deployment.put(job.warm_up[1:])
        deployment.drain()

        os.kill(worker.pid, signal.SIGSTOP)
        deployment.put(posts)
        with timed(worker.pid) as in_worker, timed(broker.process.pid) as in_broker:
            os.kill(worker.pid, signal.SIGCONT)
            deployment.drain(timeout=3_600)

        if any(deployment.log_ends(Topic.DEAD_LETTERS).values()):
            raise RuntimeError("Some posts became dead letters, so the speed would mean nothing.")
        ids = {post["id"] for post in posts}
        verdicts = [Judged.of(each) for each in deployment.store.verdicts() if each.post_id in ids]
        published = len(job.warm_up) + len(posts)
        records = sum(sum(deployment.log_ends(topic).values()) for topic in Topic)
        logs = (broker.folder / "data").glob(f"{deployment.settings.kafka_prefix}*/*.log")
        on_disk = sum(log.stat().st_size for log in logs)
        note = (
            f"A post takes {1000 * in_worker.cpu_seconds / len(posts):.2f} ms of CPU in the worker and "
            f"{1000 * in_broker.cpu_seconds / len(posts):.2f} ms in the broker, and makes "
            f"{records / published:.1f} records of {on_disk / published:,.0f} bytes in all. "
            f"The broker's {peak_bytes(broker.process.pid) / 2**30:.2f} GB are not in the table."
        )
        spent = Spent(in_worker.seconds, in_worker.cpu_seconds + in_broker.cpu_seconds)
        return Run(len(posts), spent, start_up, peak_bytes(worker.pid), job.scored, verdicts, note)
