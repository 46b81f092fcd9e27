"""claimstream beside the published methods and the limit: `make bench`, or `python -m benchmarks.speed DATA`.

The parts run one after another, each in a process of its own, on the same cores and the same posts.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.scoring import fact_check_labels
from benchmarks.speed import commands, table
from benchmarks.speed.apart import apart
from benchmarks.speed.runs import Job, Run, cores
from benchmarks.workload import CHATTER_FILE, environment, fresh_home, mix_of, warm_up_posts

PARTS = ("baseline", "local", "kafka", "viral", "cached", "limit", "claim", "commands", "latency")
_FULL = {"only": PARTS, "posts": 9_950, "baseline_posts": 2_500, "seconds": 20}
_SHORT = {"only": (*PARTS[:4], "latency"), "posts": 5_000, "baseline_posts": 400, "seconds": 12}
_CHECKED_CLAIMS = 8


@contextmanager
def new_job(arguments: argparse.Namespace, *, is_viral: bool = False) -> Iterator[Job]:
    data, work = arguments.data, arguments.work
    with tempfile.TemporaryDirectory() as folder:
        job = Job(data, work, Path(folder), mix_of(data, arguments.posts), warm_up_posts(data, 100), is_viral)
        fresh_home(data, work, job.home)
        yield job


def side_by_side(arguments: argparse.Namespace) -> dict[str, Run]:
    sides = (
        ({"baseline"}, table.BASELINE, "baseline", {"most_posts": arguments.baseline_posts}),
        ({"local"}, table.LOCAL, "local", {"repeat_cache": 0}),
        ({"local", "cached"}, table.LOCAL_CACHED, "local", {}),
        ({"local", "viral"}, table.LOCAL_VIRAL, "local", {}),
        ({"kafka"}, table.KAFKA, "through_kafka", {"repeat_cache": 0}),
        ({"kafka", "cached"}, table.KAFKA_CACHED, "through_kafka", {}),
        ({"kafka", "viral"}, table.KAFKA_VIRAL, "through_kafka", {}),
        ({"limit"}, table.LIMIT, "limit", {}),
    )
    runs = {}
    for parts, name, module, options in sides:
        if parts.issubset(arguments.only):
            with new_job(arguments, is_viral="viral" in parts) as job:
                runs[name] = apart(f"speed.{module}:measure", job, **options)
            print(f"{name}: {runs[name].speed:,.1f} posts a second", file=sys.stderr)
    return runs


def show(title: str, figures: Mapping[str, str]) -> None:
    print(f"\n{title}", *(f"{figure:>12}  {name}" for name, figure in figures.items()), sep="\n", flush=True)


def measure(arguments: argparse.Namespace) -> None:
    data, only = arguments.data, arguments.only
    if "baseline" in only and not arguments.short:
        apart("speed.detectors:train_missing", data, arguments.work)
    with new_job(arguments) as job:
        apart("speed.local:prepare", job)
    if runs := side_by_side(arguments):
        mix = mix_of(data, arguments.posts)
        print(f"\n{len(mix.planted)} planted and {len(mix.chatter):,} chatter posts; cores: {cores()}\n")
        print(table.report(runs, fact_check_labels(data)), flush=True)
    if "claim" in only:
        with tempfile.TemporaryDirectory() as home:
            show("A claim verified", apart("speed.one_claim:measure", data, Path(home), arguments.claims))
    if "commands" in only:
        with new_job(arguments) as job:
            show(
                "Commands", commands.measure(job.home, [r["text"] for r in job.mix.planted[:_CHECKED_CLAIMS]])
            )
    if "latency" in only:
        show("Post to verdict", apart("latency:measure", data, arguments.work, arguments.seconds))


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, help="keep the index and the trained baseline here")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="viral and cached go with local or kafka")
    parser.add_argument(
        "--short", action="store_true", help="the main figures, on fewer posts; trains nothing"
    )
    parser.add_argument("--posts", type=at_least(100), help="in the mix; the default is all")
    parser.add_argument("--baseline-posts", type=at_least(100), help="of those, to time it on")
    parser.add_argument("--claims", type=at_least(1), default=300, help="for the part `claim`")
    parser.add_argument("--seconds", type=at_least(1), help="for the part `latency`")
    parser.add_argument("--cores", type=at_least(1), help="pin everything to this many; Linux only")
    arguments = parser.parse_args()
    for name, default in (_SHORT if arguments.short else _FULL).items():
        setattr(arguments, name, getattr(arguments, name) or default)
    if {"viral", "cached"} & set(arguments.only) and not {"local", "kafka"} & set(arguments.only):
        parser.error("the parts viral and cached need local or kafka too")
    if not (arguments.data / CHATTER_FILE).is_file():
        parser.error(f"{arguments.data} does not hold the public data sets: see docs/benchmark.md")
    if {"kafka", "latency"} & set(arguments.only) and not shutil.which("java"):
        parser.error("the parts kafka and latency need Java: install it, or choose others with --only")
    if arguments.cores:
        if not hasattr(os, "sched_setaffinity"):
            parser.error("this system cannot pin a process to cores")
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.cores])
    for name in os.environ.keys() - environment().keys():
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        arguments.work = arguments.work or Path(scratch)
        measure(arguments)


if __name__ == "__main__":
    main()
