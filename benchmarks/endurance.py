"""Whether memory stays flat over a long stream: `python -m benchmarks.endurance DATA --work DIR`.

Posts are piped into one `claimstream watch -`, with the default settings and the fact-checks loaded. They
are the chatter with 2% planted claims, altered so that no sentence comes twice. A post counts when the pipe
takes it, which is some hundreds of posts before its verdict.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

import psutil

from benchmarks.endless import endless_posts
from benchmarks.workload import CHATTER_FILE, COMMAND, Row, disguised, environment, fresh_home, rows

GB = 2**30
PARTS = 10
_SECONDS_BETWEEN_SAMPLES = 0.5
_SECONDS_BETWEEN_LINES = 60
_WARM_UP_POSTS = 1_000  # more than the pipe holds, so the models have loaded once it has taken them


@dataclass(frozen=True)
class Part:
    posts_a_second: float
    flagged: float
    resident: float  # the median, in bytes
    own: float  # without the mapped files, which the system can take back
    highest: float


class Watched:
    """`claimstream watch -`, with its memory sampled and its flagged posts counted."""

    def __init__(self, home: Path) -> None:
        self.sent = self.flagged = 0
        self.samples: list[tuple[int, int]] = []
        command = [*COMMAND, "watch", "--json", "-"]
        self.process = psutil.Popen(
            command, env=environment(home=home), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        for job in (self._count, self._sample):
            threading.Thread(target=job, daemon=True).start()

    def send(self, posts: Iterator[Row], count: int) -> Part:
        flagged, first_sample = self.flagged, max(0, len(self.samples) - 1)
        started = reported = time.monotonic()
        for post in islice(posts, count):
            self.process.stdin.write(json.dumps(post).encode() + b"\n")
            self.sent += 1
            if time.monotonic() - reported > _SECONDS_BETWEEN_LINES:
                reported = time.monotonic()
                print(f"  {self.sent:,} posts, {self.samples[-1][0] / GB:.3f} GB", file=sys.stderr)
        speed, share = count / (time.monotonic() - started), (self.flagged - flagged) / count
        resident, own = zip(*self.samples[first_sample:], strict=True)
        return Part(speed, share, median(resident), median(own), max(resident))

    def _count(self) -> None:
        last = None
        for line in self.process.stdout:
            post_id = json.loads(line)["post_id"]
            self.flagged += post_id != last
            last = post_id

    def _sample(self) -> None:
        with suppress(psutil.Error):  # it has ended
            while True:
                memory = self.process.memory_info()
                self.samples.append((memory.rss, memory.rss - getattr(memory, "shared", 0)))
                time.sleep(_SECONDS_BETWEEN_SAMPLES)


def measure(data: Path, home: Path, total: int) -> None:
    planted = rows(data / "verify/snopes/train.jsonl.gz") + rows(data / "verify/snopes/dev.jsonl.gz")
    texts = ([disguised(row)["text"] for row in each] for each in (planted, rows(data / CHATTER_FILE)))
    posts = endless_posts(*texts, _WARM_UP_POSTS + total)
    watched = Watched(home)
    parts = []
    try:
        watched.send(posts, _WARM_UP_POSTS)
        print("     posts  a second  flagged  resident GB  without mapped files  highest", flush=True)
        for number in range(1, PARTS + 1):
            parts.append(part := watched.send(posts, total // PARTS))
            print(
                f"{number * (total // PARTS):>10,}{part.posts_a_second:>10.0f}{part.flagged:>9.1%}"
                f"{part.resident / GB:>13.3f}{part.own / GB:>22.3f}{part.highest / GB:>9.3f}",
                flush=True,
            )
        watched.process.stdin.close()
        if code := watched.process.wait():
            sys.exit(f"claimstream watch ended with exit code {code}.")
    except BrokenPipeError:
        sys.exit(f"claimstream watch stopped reading after {watched.sent:,} posts.")
    finally:
        with suppress(psutil.NoSuchProcess):
            watched.process.kill()
    middle, last = parts[PARTS // 2 - 1], parts[-1]
    print(f"Peak memory: {max(resident for resident, _ in watched.samples) / GB:.3f} GB")
    print(
        f"Growth from the fifth tenth to the last: {(last.resident - middle.resident) / 2**20:+.0f} MB "
        f"({last.resident / middle.resident - 1:+.1%}), "
        f"or {(last.own - middle.own) / 2**20:+.0f} MB without mapped files"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, help="keep the index here, for the next run")
    parser.add_argument("--posts", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if not (arguments.data / CHATTER_FILE).is_file():
        parser.error(f"{arguments.data} does not hold the public data sets: see docs/benchmark.md")
    if arguments.posts < PARTS:
        parser.error(f"--posts must be at least {PARTS}")
    with tempfile.TemporaryDirectory() as scratch:
        home = fresh_home(arguments.data, arguments.work or Path(scratch), Path(scratch, "watched"))
        measure(arguments.data, home, arguments.posts)


if __name__ == "__main__":
    main()
