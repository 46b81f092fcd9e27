"""Ordinary tweets beside the checked claim that has most of their words: the pairs that must not match."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.workload import CHATTER, CHATTER_FILE, Row, disguised, rows
from claimstream.text.words import terms


def nearest(
    texts: Sequence[str], claims: Sequence[str], lang: str = "en"
) -> Iterator[list[tuple[int, float]]]:
    """For each text, the five claims that are nearest by TF-IDF, with their cosines."""
    words = TfidfVectorizer(analyzer=lambda text: terms(text, lang), sublinear_tf=True).fit([*claims, *texts])
    known = words.transform(claims).T.tocsr()
    for start in range(0, len(texts), 2_000):
        for row in words.transform(texts[start : start + 2_000]) @ known:
            yield [(int(row.indices[n]), float(row.data[n])) for n in (-row.data).argsort()[:5]]


def near_chatter(data: Path, checks: Sequence[Row]) -> list[tuple[Row, str]]:
    """The nearest first. These tweets come after those that are tuned and scored on."""
    tweets = [disguised(row) for row in rows(data / CHATTER_FILE)[CHATTER["train"].stop :]]
    near = nearest([row["text"] for row in tweets], [check["text"] for check in checks])
    # A caption shares a place's name with a claim, and seldom more.
    scored = [
        (each[0][1] - 0.15 * row["id"].startswith("emoji"), row, checks[each[0][0]]["id"])
        for row, each in zip(tweets, near, strict=True)
        if each
    ]
    return [(row, key) for _, row, key in sorted(scored, key=lambda each: -each[0])]
