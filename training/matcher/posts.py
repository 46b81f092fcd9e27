"""Other people's posts and sentences, with no labels, in which near misses and errors are looked for."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.matching.posts import headlines
from benchmarks.workload import CHATTER, CHATTER_FILE, disguised, rows
from claimstream.inputs.readers import read_posts
from claimstream.schemas import Post
from claimstream.schemas.base import digest
from claimstream.text.sentences import split_sentences

HERE = Path(__file__).parent
# The debate of 2016-09-26 is left out, to be scored on.
TRANSCRIPTS = ("primary_2019-07-30.txt", "primary_2019-12-19.txt", "state_of_the_union_2023.txt")


class Source(NamedTuple):
    """A whole post, or a spoken sentence with those around it."""

    id: str
    text: str
    speaker: str | None = None
    around: tuple[str, str] | None = None


def unlabelled(data: Path) -> Iterator[Source]:
    tweets = {
        "snopes": map(disguised, rows(data / "verify/snopes/train.jsonl.gz")),
        "headline": headlines(data, "train"),
        "covid": rows(data / "detect/ct22_claim_tweets/train.jsonl.gz"),
        "chatter": (row for row in rows(data / CHATTER_FILE)[CHATTER["train"]] if "emoji" not in row["id"]),
        "claim": rows(data / "verify/quantemp/unlabelled.jsonl.gz")[:1_000],
    }
    for name, each in tweets.items():
        yield from (Source(f"{name}/{row['id']}", row["text"]) for row in each)
    for name in TRANSCRIPTS:
        for post in read_posts(data / "inputs/transcripts" / name):
            if isinstance(post, Post):
                texts = [post.text[start:end] for start, end in split_sentences(post.text)]
                for before, text, after in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
                    if len(text.split()) >= 6:
                        yield Source(f"spoken/{digest(text)[:12]}", text, post.speaker, (before, after))


def written(pattern: str) -> list[dict[str, str]]:
    return [
        json.loads(line) for path in sorted(HERE.glob(pattern)) for line in path.read_bytes().splitlines()
    ]
