"""The whole cascade's quality on a realistic mix: `python -m benchmarks.mix DATA`.

Tweets that Snopes checked are shuffled into ordinary ones, and go through `claimstream watch` with a real
debate, against the Snopes and PolitiFact fact-checks. DATA has the folders `inputs` and `verify`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.scoring import Judged, fact_check_labels, quality
from benchmarks.workload import CHATTER, COMMAND, Mix, as_file, fresh_home, planted_and_chatter
from claimstream.schemas import Verdict

DEBATE = "inputs/transcripts/debate_2016-09-26.txt"


def watch(home: Path, inputs: list[Path], output: Path) -> tuple[float, float]:
    """The run's seconds, start-up included, and its peak memory in GB."""
    # Models and thresholds may be tried from the environment, but the fact-checks are in `home`.
    settings = {
        name: value for name, value in os.environ.items() if not name.startswith("CLAIMSTREAM_SEARCH_")
    }
    started = time.monotonic()
    with output.open("wb") as lines:
        command = [*COMMAND, "watch", "--json", "--home", home, *inputs]
        process = subprocess.Popen(command, stdout=lines, env=settings)
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit("claimstream watch failed")
    return time.monotonic() - started, usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)


def measure(data: Path, split: str, work: Path, home: Path, most_chatter: int | None) -> dict[str, str]:
    planted, chatter = planted_and_chatter(data, split)
    mix = Mix(planted, chatter[:most_chatter])
    posts = mix.posts
    seconds, memory = watch(
        home, [as_file(work / "mix.jsonl", posts), data / DEBATE], work / "verdicts.jsonl"
    )
    verdicts = list(map(Verdict.model_validate_json, (work / "verdicts.jsonl").read_bytes().splitlines()))
    scores = quality(mix, map(Judged.of, verdicts), fact_check_labels(data))
    return {
        "planted tweets, chatter tweets": f"{len(mix.planted)}, {len(mix.chatter)}",
        "planted tweets that reach verification": f"{scores.reached:.1%}",
        "planted tweets that come out with their fact-check": f"{scores.with_fact_check:.1%}",
        "planted tweets refuted or supported": f"{scores.decided:.1%}",
        "planted tweets given the opposite of their fact-check's rating": str(scores.opposite_count),
        "chatter flagged": f"{scores.chatter_flagged:.1%}",
        "chatter refuted or supported": f"{scores.chatter_decided:.3%}",
        "claims flagged in the debate": str(sum(verdict.source == "transcript" for verdict in verdicts)),
        "tweets a second, with start-up and the debate in the time": f"{len(posts) / seconds:.0f}",
        "peak memory": f"{memory:.2f} GB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=list(CHATTER), default="dev", help="tune on train, report on dev")
    parser.add_argument("--work", type=Path, help="keep the index and the verdicts here, for the next run")
    parser.add_argument("--chatter", type=int, help="take only this many ordinary tweets")
    arguments = parser.parse_args()
    if not (arguments.data / DEBATE).is_file():
        parser.error(f"{arguments.data} does not hold the public data sets: see docs/benchmark.md")
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        home = fresh_home(arguments.data, work, Path(scratch, "watched"))
        for name, figure in measure(arguments.data, arguments.split, work, home, arguments.chatter).items():
            print(f"{figure:>12}  {name}")


if __name__ == "__main__":
    main()
