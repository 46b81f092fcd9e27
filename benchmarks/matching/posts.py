"""The posts that the fact-check match is fitted and scored on."""

import csv
import random
from pathlib import Path

from benchmarks.matching.contrasts import CHANGES
from benchmarks.workload import Row, disguised, rows
from claimstream.evidence.ratings import Ratings
from claimstream.schemas.base import digest

HEADLINES = {"train": slice(0, 3_000), "dev": slice(3_000, 10_000)}
LABELS = Path(__file__).parents[2] / "training" / "matcher" / "snopes-labels.tsv"
_LONGEST_CLAIM = 25


def labelled_tweets(data: Path, split: str) -> list[Row]:
    with LABELS.open(encoding="utf-8") as lines:
        labels = {row["id"]: row["label"] for row in csv.DictReader(lines, delimiter="\t")}
    tweets = rows(data / f"verify/snopes/{split}.jsonl.gz")
    return [disguised(row) | {"label": labels[row["id"]]} for row in tweets if row["id"] in labels]


def headlines(data: Path, split: str) -> list[Row]:
    return rows(data / "inputs/chatter/news_tweets.jsonl.gz")[HEADLINES[split]]


def contrasts(data: Path, split: str, count: int) -> list[Row]:
    """`count` rows of each kind: up to a third from tweets that assert a claim, the rest from claims."""
    checks = {row["id"]: row for name in ("snopes", "politifact") for row in fact_checks(data, name)}
    ratings = Ratings()
    claims = [
        {
            "id": key,
            "text": row["text"].removeprefix("Says "),
            "matches": [key],
            "speaker": row.get("speaker"),
        }
        for key, row in sorted(checks.items())
        if ratings.label(row["rating"]) in ("refuted", "supported")
        and len(row["text"].split()) <= _LONGEST_CLAIM
        and (digest(key) < "8") == (split == "train")
    ]
    random.Random(0).shuffle(claims)
    tweets = [row for row in labelled_tweets(data, split) if row["label"] == "asserts"]
    made: list[Row] = []
    for kind, change in CHANGES.items():
        chance, start = random.Random(kind), len(made)
        for originals, most in ((tweets, 0 if kind == "unchanged" else count // 3), (claims, count)):
            for row in originals:
                if len(made) - start >= most:
                    break
                if text := change(row["text"], checks[row["matches"][0]]["text"], chance, split):
                    made.append(row | {"id": f"{kind}/{row['id']}", "text": text, "label": kind})
    return made


def fact_checks(data: Path, publisher: str) -> list[Row]:
    return rows(data / f"verify/{publisher}/factchecks.jsonl.gz")


def spoken_labels() -> list[dict[str, str]]:
    with LABELS.with_name("politifact-labels.tsv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))
