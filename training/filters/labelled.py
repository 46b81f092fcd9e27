"""Sentences that were model-labelled, by the guidelines of ClaimBuster and CheckThat!."""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.workload import Row
from claimstream.inputs.readers import read_posts
from claimstream.schemas import Post
from claimstream.schemas.base import digest
from claimstream.text.sentences import split_sentences

TRAINING_SPEECHES = ("primary_2019-07-30.txt", "primary_2019-07-31.csv")
TUNING_SPEECH = "state_of_the_union_2023.txt"  # its year and its speaker are not trained on
SCORED_SPEECH = "primary_2019-12-19.txt"
RANKED_DEBATE = "debate_2016-09-26.txt"


@cache
def _labels(task: str) -> dict[str, int]:
    with Path(__file__).with_name(f"{task}.tsv").open(encoding="utf-8") as lines:
        return {row["digest"]: int(row["label"]) for row in csv.DictReader(lines, delimiter="\t")}


def label_of(sentence: str, task: str = "checkworthy") -> int | None:
    """0 is not factual, 1 is a fact of no weight, and 2 is worth checking. Or else 1 is subjective."""
    return _labels(task).get(digest(sentence)[:12])


def spoken(data: Path, name: str) -> Iterator[Row]:
    """Each sentence of a transcript once, with its label if it has one."""
    seen = set()
    for post in read_posts(data / "inputs/transcripts" / name):
        if isinstance(post, Post):
            texts = [post.text[start:end] for start, end in split_sentences(post.text)]
            for previous, text in zip([None, *texts], texts, strict=False):
                if text not in seen:
                    seen.add(text)
                    yield {
                        "text": text,
                        "previous": previous,
                        "speaker": post.speaker,
                        "label": label_of(text),
                    }


def labelled(data: Path, name: str) -> list[Row]:
    return [row for row in spoken(data, name) if row["label"] is not None]


def is_tuned_on(row: Row) -> bool:
    """Other languages have only a dev part. Half of it sets the thresholds, and the rest is scored."""
    return digest(row["id"]) < "8"
