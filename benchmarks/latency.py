"""Post to stored verdict at half of full load: `python -m benchmarks.latency DATA`.

Each runner is given a pile of posts, to find its full load, and then new ones at half that rate. A post's
time starts when it was due, so a runner that holds up its source is charged for that too.
"""

import json
import queue
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from benchmarks.load import (
    POSTS_FOR_FULL_LOAD,
    Schedule,
    command,
    due_at,
    evenly,
    first,
    offer,
    percentiles,
    supply,
    warm_rig,
)
from benchmarks.workload import COMMAND, Row, environment, fresh_home, warm_up_posts
from claimstream.schemas import Topic

SECONDS = 20
_SURE_CLAIM = "Unemployment in the United States rose by 4 percent in 2019."


class Watching(ExitStack):
    """`claimstream watch -`, fed through a pipe."""

    def __init__(self, home: Path) -> None:
        super().__init__()
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = self.enter_context(
            subprocess.Popen([*COMMAND, "watch", "--json", "-"], env=environment(home=home), **options)
        )
        self.callback(self._process.kill)
        self._lines: queue.SimpleQueue[tuple[float, bytes] | None] = queue.SimpleQueue()
        self._runs = count()
        threading.Thread(target=self._listen, daemon=True).start()

    def run(self, schedule: Schedule) -> tuple[float, dict[str, float]]:
        """The seconds in all, and the delay of each verdict by its id."""
        # Verdicts come in the input's order, so this one's marks the end.
        last = {"id": f"last-{next(self._runs)}", "text": _SURE_CLAIM}
        start = offer([*schedule, (schedule[-1][0], last)], self._send)
        due, delays = {post["id"]: start + after for after, post in schedule}, {}
        while printed := self._lines.get(timeout=3600):
            at, verdict = printed[0], json.loads(printed[1])
            if verdict["post_id"] == last["id"]:
                return at - start, delays
            if verdict["post_id"] in due:
                delays.setdefault(verdict["id"], at - due[verdict["post_id"]])
        raise SystemExit(f"claimstream watch exited with {self._process.wait()}")

    def _send(self, post: Row) -> None:
        self._process.stdin.write(json.dumps(post).encode() + b"\n")
        self._process.stdin.flush()

    def _listen(self) -> None:
        for line in self._process.stdout:
            self._lines.put((time.time(), line))
        self._lines.put(None)


def locally(data: Path, work: Path, seconds: float) -> tuple[float, list[float]]:
    """Full load in posts a second, and each verdict's delay at half of it."""
    posts = supply(data)
    pile = first(posts, POSTS_FOR_FULL_LOAD * seconds)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Watching(fresh_home(data, work, Path(scratch))) as watching,
    ):
        watching.run([(0, post) for post in warm_up_posts(data)])
        full = len(pile) / watching.run([(0, post) for post in pile])[0]
        return full, list(watching.run(evenly(posts, full / 2, seconds))[1].values())


def through_kafka(data: Path, work: Path, seconds: float) -> tuple[float, list[float]]:
    posts = supply(data)
    with warm_rig(data, work) as rig:
        full = rig.full_load(first(posts, POSTS_FOR_FULL_LOAD * seconds)).verified
        start = rig.run(evenly(posts, full / 2, seconds))
        return full, [at - due_at(verdict) for at, verdict in rig.since(start, Topic.STORED)]


def measure(data: Path, work: Path, seconds: float = SECONDS) -> dict[str, str]:
    figures = {}
    for name, runner in {"through Kafka": through_kafka, "locally": locally}.items():
        full, delays = runner(data, work, seconds)
        figures |= {
            f"{name}: posts a second at full load; offered": f"{full:.0f}; {full / 2:.0f}",
            f"{name}: post to verdict, p50 and p95 of {len(delays)} (target: p95 under 2 s)": percentiles(
                delays
            ),
        }
    return figures


if __name__ == "__main__":
    command(__doc__, measure, SECONDS, "how long each runner is offered half of its full load")
