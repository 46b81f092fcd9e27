"""Indexing a Wikipedia dump by words alone: `python -m benchmarks.words_only DATA [INTRODUCTIONS]`.

HoVer's real introductions are repeated under new titles, as a search dump, and imported as `evidence add`
does it. Each import has a process of its own, so that its peak memory is its own.
"""

import argparse
import gzip
import json
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from claimstream.cli.importing import import_paths
from claimstream.evidence.importers import Choices
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings

ENCODED_SAMPLE = 100
QUERIES = 5
DEPTH = 40  # as verification asks for


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_mb: float
    disk_mb: float
    query_seconds: float


def rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def write_dump(path: Path, articles: list[dict[str, Any]], count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, article in enumerate(islice(cycle(articles), count)):
            title = article["title"] + (f" ({number // len(articles)})" if number >= len(articles) else "")
            page = {"title": title, "namespace": 0, "version": number + 1, "opening_text": article["text"]}
            print(json.dumps({"index": {"_id": number}}), file=file)
            print(json.dumps(page | {"timestamp": "2024-05-01T12:00:00Z"}), file=file)


def run(dump: Path, words_only: bool, claims: list[str]) -> Run:
    with tempfile.TemporaryDirectory(dir=dump.parent) as home:
        with Resources(load_settings(home=home, threads=1, search_url="")) as resources:
            resources.encoder.encode(["Loaded before the clock starts."])
            began, processor = time.perf_counter(), time.process_time()
            assert not import_paths(
                resources, [dump], "dump", Choices(introductions=True, words_only=words_only)
            )
            times = time.perf_counter() - began, time.process_time() - processor
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
                1e6 if sys.platform == "darwin" else 1e3
            )
            processor = time.process_time()
            for claim in claims:
                resources.retriever.search([claim], DEPTH, fact_checks=False)
            query = (time.process_time() - processor) / len(claims)
        return Run(*times, peak, sum(file.stat().st_size for file in Path(home).rglob("*")) / 1e6, query)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("introductions", type=int, nargs="?", default=100_000)
    arguments = parser.parse_args()
    articles = rows(arguments.data / "verify/hover/corpus.jsonl.gz")
    claims = [row["text"] for row in rows(arguments.data / "verify/hover/dev.jsonl.gz")[:QUERIES]]
    full = arguments.introductions
    print("Indexed by  Introductions  A second  A processor second  Peak MB  Disk MB  ms a query")
    for count, words_only in ((ENCODED_SAMPLE, False), (full // 4, True), (full, True)):
        with tempfile.TemporaryDirectory() as scratch:
            write_dump(dump := Path(scratch, "enwiki-content.json"), articles, count)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                done = pool.submit(run, dump, words_only, claims).result()
        print(
            f"{'words' if words_only else 'both':<10}  {count:>13,}  {count / done.seconds:>8,.0f}  "
            f"{count / done.processor_seconds:>18,.0f}  {done.peak_mb:>7,.0f}  {done.disk_mb:>7,.0f}  "
            f"{done.query_seconds * 1e3:>10,.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
