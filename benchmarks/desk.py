"""How fast the desk's pages answer: `python -m benchmarks.desk HOME [VERDICTS]`.

It fills the store with made-up verdicts, or goes on from an earlier run, and starts `claimstream serve`.
A page is all the requests that the browser sends for it, sent together. The target is 300 ms with 500,000.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import time
from datetime import timedelta
from typing import Any

import httpx
import psutil

from benchmarks.filling import fill
from claimstream.schemas.base import now
from claimstream.schemas.narratives import HOUR, Narrative
from claimstream.store.narratives import NARRATIVES
from claimstream.store.search import Search
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings

ROUNDS = 7
Requests = list[tuple[str, dict[str, Any]]]


def add_narratives(resources: Resources) -> None:
    """Rows of the right number and counts. Their other figures are made up."""
    repository = resources.repository(NARRATIVES)
    if repository.count():
        return
    (sample,) = resources.store.search(limit=1)
    shared = dict(sample) | {"verdict_id": sample.id, "first_seen": now() - timedelta(days=30)}
    counts = resources.store.counts(Search(), ["narrative_id"], 10_000)["narrative_id"]
    rows = {
        id_: Narrative(
            **shared | {"id": id_, "labels": {sample.verdict: count}, "count": count, "authors": count},
            **{"last_seen": now() - HOUR * (100 / count), "counted_at": now()},
            **{"rate": count // 500 + 1, "earlier_rate": count // 700},
        )
        for id_, count in counts.items()
    }
    repository.put(rows)


def feed(state: str = "open", order: str = "attention", offset: int = 0, **filters: Any) -> Requests:
    counted = {name: value for name, value in filters.items() if name != "verdict"}
    listing = {"state": state, "order": order, "offset": offset, "group": "narrative" not in filters}
    return [
        ("claims", filters | listing),
        ("counts", counted if state == "open" else counted | {"state": state}),
        ("narratives", {"order": "rising", "limit": 1}),
    ]


def pages(resources: Resources) -> dict[str, Requests]:
    (largest,) = resources.repository(NARRATIVES).find(by="count", descending=True, limit=1)
    (claim,) = resources.store.search(Search(narrative_id=largest.id, source="bluesky"), limit=1)
    (turn,) = resources.store.search(Search(source="transcript"), limit=1)
    recording = {"recording": turn.recording}
    return {
        "feed": feed(),
        "feed, newest first": feed(order="newest"),
        "feed, 20th page": feed(offset=950),
        "feed, refuted in the last day": feed(verdict="refuted", since=(now() - 24 * HOUR).isoformat()),
        "feed, reviewed": feed("reviewed"),
        "feed, taken (none is)": feed("taken"),
        "feed, one speaker": feed("any", speaker=turn.speaker),
        "feed, one author": feed("any", author=claim.author),
        f"feed, one narrative of {largest.count:,}": feed("any", narrative=largest.id),
        "search, a rare word": feed(q="word20000"),
        "search, a word in 1% of claims": feed(q="word125"),
        "search, a word in a third": feed(q="word1"),
        "search, two such words": feed(q="word1 word2"),
        "the filters' choices": [("counts", {"by": ["source", "method", "speaker"], "limit": 50})],
        "a claim of that narrative": [(f"claims/{claim.id}", {}), (f"narratives/{largest.id}/spread", {})],
        "narratives": [("narratives", {"limit": 100})],
        "transcripts": [("counts", {"by": "recording", "limit": 200})],
        "a transcript": [
            ("claims", recording | {"order": "spoken", "limit": 200}),
            ("counts", recording | {"by": ["verdict", "speaker"]}),
        ],
        "why not flagged": [("receipts", {"post": claim.post_id})],
    }


async def measure(url: str, server: psutil.Process, asked: dict[str, Requests]) -> None:
    print(f"{'ms':38}{'first':>7}{'median':>8}{'worst':>7}{'CPU':>6}")
    async with httpx.AsyncClient(base_url=f"{url}api/", trust_env=False, timeout=120) as client:
        await client.get("status")
        for name, requests in asked.items():
            walls, cpu_before = [], sum(server.cpu_times()[:2])
            for _ in range(ROUNDS):
                began = time.perf_counter()
                answers = await asyncio.gather(*(client.get(path, params=query) for path, query in requests))
                walls.append(1000 * (time.perf_counter() - began))
                for answer in answers:
                    answer.raise_for_status()
            cpu = 1000 * (sum(server.cpu_times()[:2]) - cpu_before) / ROUNDS
            print(f"{name:38}{walls[0]:7.0f}{statistics.median(walls):8.0f}{max(walls):7.0f}{cpu:6.0f}")
    print(f"The server holds {server.memory_info().rss / 1e6:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("verdicts", type=int, nargs="?", default=500_000)
    arguments = parser.parse_args()
    with Resources(load_settings(home=arguments.home)) as resources:
        if resources.store.count_verdicts() < arguments.verdicts:
            fill(resources.store, arguments.verdicts)
        add_narratives(resources)
        print(f"{resources.store.count_verdicts():,} verdicts; load average {psutil.getloadavg()[0]:.1f}")
        asked = pages(resources)
    command = [sys.executable, "-m", "claimstream.cli", "serve", "--port", "0", "--home", arguments.home]
    environment = os.environ | {"CLAIMSTREAM_RECHECK_HOURS": "0"}  # no evidence bears these verdicts out
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stderr
            asyncio.run(measure(server.stderr.readline().split()[-1], psutil.Process(server.pid), asked))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
