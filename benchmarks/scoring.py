"""Recall and false verdicts on a mix."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.workload import Mix, Row, rows
from claimstream.evidence.ratings import Ratings
from claimstream.schemas import Verdict

EVIDENCE_COUNTED = 5
OPPOSITE = {"supported": "refuted", "refuted": "supported"}


class Judged(NamedTuple):
    """What is scored of a verdict, whichever system gave it."""

    post_id: str
    label: str
    evidence_ids: tuple[str, ...]

    @classmethod
    def of(cls, verdict: Verdict) -> "Judged":
        return cls(verdict.post_id, verdict.verdict, tuple(each.id for each in verdict.evidence))


@dataclass(frozen=True)
class Quality:
    """Shares of posts, but for the counts."""

    reached: float
    with_fact_check: float
    decided: float
    opposite_count: int
    chatter_flagged: float
    chatter_decided: float
    chatter_decided_count: int


def fact_check_labels(data: Path) -> dict[str, str]:
    ratings = Ratings()
    return {
        row["id"]: ratings.label(row["rating"]) for row in rows(data / "verify/snopes/factchecks.jsonl.gz")
    }


def quality(mix: Mix, verdicts: Iterable[Judged], labels: Mapping[str, str]) -> Quality:
    """`labels` has what each fact-check's rating decides."""
    of_post: dict[str, list[Judged]] = {row["id"]: [] for row in mix.planted + mix.chatter}
    for verdict in verdicts:
        of_post.setdefault(verdict.post_id, []).append(verdict)

    def is_flagged(row: Row) -> bool:
        return bool(of_post[row["id"]])

    def is_decided(row: Row) -> bool:
        return any(verdict.label in OPPOSITE for verdict in of_post[row["id"]])

    def has_its_fact_check(row: Row) -> bool:
        shown = (id_ for verdict in of_post[row["id"]] for id_ in verdict.evidence_ids[:EVIDENCE_COUNTED])
        return any(id_ in row["matches"] for id_ in shown)

    def is_opposite(row: Row) -> bool:
        rated = {labels.get(id_) for id_ in row["matches"]}
        given = {verdict.label for verdict in of_post[row["id"]]}
        return any(OPPOSITE[label] in rated for label in (given & OPPOSITE.keys()) - rated)

    return Quality(
        reached=mean(map(is_flagged, mix.planted)),
        with_fact_check=mean(map(has_its_fact_check, mix.planted)),
        decided=mean(map(is_decided, mix.planted)),
        opposite_count=sum(map(is_opposite, mix.planted)),
        chatter_flagged=_chatter_share(mix.chatter, is_flagged),
        chatter_decided=_chatter_share(mix.chatter, is_decided),
        chatter_decided_count=sum(map(is_decided, mix.chatter)),
    )


def _chatter_share(chatter: Sequence[Row], holds: Callable[[Row], bool]) -> float:
    """The `emoji` rows are many and easy, so they count for half."""
    kinds = ([row for row in chatter if row["id"].startswith("emoji") == easy] for easy in (True, False))
    return mean(mean(map(holds, kind)) for kind in kinds if kind)
