"""Who inherits a rating, through the whole cascade: `python -m benchmarks.matching.score DATA HOME [SET...]`.

HOME holds the Snopes and PolitiFact fact-checks, and is not changed. `--list` prints the verdicts to be read.
"""

import argparse
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.matching.posts import contrasts, fact_checks, headlines, labelled_tweets
from benchmarks.workload import Row, rows
from claimstream.evidence.ingest import add_evidence
from claimstream.inputs.readers import read_posts
from claimstream.schemas import Evidence, Post, Verdict
from claimstream.schemas.base import digest
from claimstream.streams import Monitor

DEBATE, DEBATE_DAY = "inputs/transcripts/debate_2016-09-26.txt", "2016-09-26"
DEBATERS = {"Donald Trump": "TRUMP", "Hillary Clinton": "CLINTON"}
PAIR_SETS = ("tsd_ct", "fact_gpt", "speeches")


def share(name: str, outcomes: Sequence[bool]) -> None:
    count, total = sum(outcomes), len(outcomes)
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    print(f"{name}: {count} of {total}, {count / total:.1%} ({low:.1%} to {high:.1%})", flush=True)


def by_post(monitor: Monitor, posts: Sequence[Row]) -> dict[str, list[Verdict]]:
    found = defaultdict(list)
    for verdict in monitor.watch(
        Post(id=row["id"], text=row["text"], speaker=row.get("speaker")) for row in posts
    ):
        found[verdict.post_id].append(verdict)
    return found


def inherited(verdicts: Iterable[Verdict]) -> set[str]:
    return {each.evidence[0].id for each in verdicts if each.method == "fact-check"}


def same(verdicts: Iterable[Verdict]) -> set[str]:
    return {match.evidence_id for each in verdicts for match in each.matches if match.relation == "same"}


def labelled(name: str, monitor: Monitor, posts: Sequence[Row], is_listed: bool) -> None:
    """A post inherits if it is matched to its own fact-check, and takes a rating."""
    found, outcomes = by_post(monitor, posts), defaultdict(list)
    for row in posts:
        verdicts, should = found[row["id"]], row["label"] in ("asserts", "unchanged")
        is_matched = not same(verdicts).isdisjoint(row["matches"])
        inherits = is_matched and bool(inherited(verdicts) & same(verdicts))
        outcomes[f"{row['label']}, inherits"].append(inherits)
        if should:
            outcomes[f"{row['label']}, matched"].append(is_matched)
        if is_listed and inherits != should:
            print(f"  {row['label']} {row['matches'][0]}: {row['text']!r}")
            print("   ", [each.explanation for each in verdicts])
    for kind, each in sorted(outcomes.items()):
        share(f"{name} {kind}", each)


def pair_sets(data: Path, split: str, is_listed: bool) -> None:
    """Their claims are the only fact-checks, and all are rated false."""
    pairs = [
        row | {"id": f"{name}/{row['id']}"}
        for name in PAIR_SETS
        for row in rows(data / f"pairs/{name}/{split}.jsonl.gz")
    ]
    checks = {
        row["claim"]: Evidence(id=digest(row["claim"]), text=row["claim"], rating="False") for row in pairs
    }
    with tempfile.TemporaryDirectory() as home, Monitor(home) as monitor:
        add_evidence(monitor.resources.index, monitor.resources.encoder, checks.values(), "claims")
        labelled("pairs", monitor, [row | {"matches": [checks[row["claim"]].id]} for row in pairs], is_listed)


def debate(data: Path, monitor: Monitor, is_listed: bool) -> None:
    """A check reaches its sentence if it is matched to one of its claimant's. `--list` shows which."""
    verdicts = list(monitor.watch(each for each in read_posts(data / DEBATE) if isinstance(each, Post)))
    checks = [row for row in fact_checks(data, "politifact") if row.get("claim_date") == DEBATE_DAY]
    reached = []
    for check in (row for row in checks if row["speaker"] in DEBATERS):
        theirs = (each for each in verdicts if each.speaker == DEBATERS[check["speaker"]])
        sentences = [each.text for each in theirs if check["id"] in same([each])]
        reached.append(bool(sentences))
        if is_listed:
            print(f"  {check['text']}", *sentences or ["(not reached)"], sep="\n    ")
    share("debate's own checks that reach their sentence", reached)
    if is_listed:
        listed(verdicts)


def shown_evidence(data: Path, monitor: Monitor, split: str, is_listed: bool) -> None:
    found = by_post(monitor, headlines(data, split)[:2_000])
    share(
        "flagged headlines shown evidence", [any(each.evidence for each in post) for post in found.values()]
    )
    if is_listed:
        listed(each for post in found.values() for each in post)


def listed(verdicts: Iterable[Verdict]) -> None:
    for each in verdicts:
        if each.verdict != "unverified":
            print(
                f"  {each.verdict} {each.confidence:.2f} {each.speaker or ''}: {each.resolved or each.text!r}"
            )
            print(f"    {each.evidence[0].claimant or ''}: {each.evidence[0].text!r}")


@contextmanager
def on_a_copy(home: Path) -> Iterator[Monitor]:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(home / "evidence", Path(scratch, "evidence"))
        with Monitor(scratch) as monitor:
            yield monitor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("sets", nargs="*", default=["tweets", "contrasts", "pairs", "debate", "headlines"])
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    parser.add_argument("--list", action="store_true")
    asked = parser.parse_args()
    data, split = asked.data, asked.split
    with on_a_copy(asked.home) as monitor:
        sets = {
            "tweets": lambda: labelled("tweets", monitor, labelled_tweets(data, split), asked.list),
            "contrasts": lambda: labelled("contrasts", monitor, contrasts(data, split, 60), asked.list),
            "pairs": lambda: pair_sets(data, split, asked.list),
            "debate": lambda: debate(data, monitor, asked.list),
            "headlines": lambda: shown_evidence(data, monitor, split, asked.list),
        }
        for name in asked.sets:
            sets[name]()


if __name__ == "__main__":
    main()
