"""What Q2FC costs beside entailment, on one thread: `python -m benchmarks.q2fc DATA [CLAIMS]`."""

import gzip
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

from claimstream.lab.cases import cases_of
from claimstream.lab.examples import Example
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.verification.methods.entailment.method import PassageEntailment
from claimstream.verification.methods.q2fc.method import Q2fc

_WARM_UP = 4


def main(data: Path, count: int) -> None:
    with gzip.open(data / "fever" / "dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if any(map(str.isdigit, row["text"]))]
    rows = random.Random(0).sample(rows, _WARM_UP + count)
    with tempfile.TemporaryDirectory() as home, Resources(load_settings(home=home, threads=1)) as resources:
        cases = cases_of([Example(row["id"], row["text"], 0, row) for row in rows], resources)
        for method in (PassageEntailment(resources), Q2fc(resources)):
            method.decide(cases[:_WARM_UP])
            start = time.process_time()
            method.decide(cases[_WARM_UP:])
            seconds, memory = (time.process_time() - start) / count, psutil.Process().memory_info().rss
            print(
                f"{method.name}: {seconds:.2f} CPU seconds a claim; the process holds {memory / 1e6:.0f} MB"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 20)
