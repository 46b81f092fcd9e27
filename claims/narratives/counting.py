"""Makes a narrative's row from its stored verdicts. Nothing is added up, so nothing can count twice."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from ...schemas import Label, Verdict
from ...schemas.base import now
from ...schemas.matches import Stance
from ...schemas.narratives import HOUR, Narrative
from ...store.base import Store
from ...store.repositories import Repository
from ...store.search import Search, Spread

_AT_ONCE = 256
_LOOKED_AT = 50
_DECIDED: tuple[Label, ...] = ("disputed", "supported", "refuted")  # a tie goes to the earlier
_CLUTTER = re.compile(r"[#@]\w+|https?://\S+|[A-Z]{5,}|^[^:]{0,40}:|[^\w\s.,'’%$€£-]")


def recount(
    store: Store, rows: Repository[Narrative], sightings: Mapping[str, Sequence[Verdict]]
) -> list[Narrative]:
    """`sightings` are each narrative's new or changed verdicts. With none, a retired row stays retired."""
    ids = list(sightings)
    written = []
    for start in range(0, len(ids), _AT_ONCE):
        some = {id_: sightings[id_] for id_ in ids[start : start + _AT_ONCE]}
        written += _recount(store, rows, some)
    return written


def _recount(
    store: Store, rows: Repository[Narrative], sightings: Mapping[str, Sequence[Verdict]]
) -> list[Narrative]:
    # The store is read after the rows, and again if another worker writes one first. So the last write
    # of a row has seen every verdict, and every deletion, that came before it.
    def counted(held: dict[str, Narrative]) -> dict[str, Narrative | None]:
        ids = [id_ for id_ in sightings if sightings[id_] or id_ in held]
        spreads = store.spreads(ids)
        known = {
            id_: ([held[id_].verdict_id] if id_ in held else []) + [each.id for each in sightings[id_]]
            for id_ in spreads
        }
        stored = store.get_verdicts([verdict_id for each in known.values() for verdict_id in each])
        return dict.fromkeys(ids) | {
            id_: _row(store, id_, spread, [stored[each] for each in known[id_] if each in stored])
            for id_, spread in spreads.items()
        }

    return [row for row in rows.update(list(sightings), counted).values() if row]


def _row(store: Store, id_: str, spread: Spread, at_hand: Sequence[Verdict]) -> Narrative | None:
    if (leading := _leading(store, id_, spread, at_hand)) is None:
        return None
    count = spread.posts
    is_young = spread.last - spread.first < HOUR
    return Narrative(
        id=id_,
        text=leading.text,
        verdict_id=leading.id,
        verdict=leading.verdict,
        confidence=leading.confidence,
        method=leading.method,
        reviewed=_rules_the_claim(leading),
        count=count,
        labels=spread.labels,
        stances=spread.stances,
        authors=spread.authors,
        first_seen=spread.first,
        last_seen=spread.last,
        rate=count if is_young else _in_hour_to(spread.last, store, id_),
        earlier_rate=0 if is_young else _in_hour_to(spread.last - HOUR, store, id_),
        counted_at=now(),
    )


def _leading(store: Store, id_: str, spread: Spread, at_hand: Sequence[Verdict]) -> Verdict | None:
    """The latest that a person ruled on, or else a plain wording with the commonest decided verdict."""
    if spread.reviewed:
        search = Search(narrative_id=id_, reviewed=True)
        found = list(filter(_rules_the_claim, at_hand)) or store.search(search, "newest", _LOOKED_AT)
        ruled = filter(_rules_the_claim, found)
        if reviews := [(each.review.reviewed_at, each) for each in ruled if each.review]:
            return max(reviews, key=lambda pair: pair[0])[1]
    stances: list[Stance] = []
    if spread.stances.get("asserts") and len(spread.stances) > 1:  # a debunker does not stand for the hoax
        stances, at_hand = ["asserts"], [each for each in at_hand if each.stance in (None, "asserts")]
        spread = store.spreads([id_], Search(stances=stances)).get(id_, spread)
    label = max(_DECIDED, key=lambda each: spread.labels.get(each, 0))
    label = label if spread.labels.get(label) else "unverified"
    found = (
        [each for each in at_hand if each.verdict == label]
        or store.search(Search(narrative_id=id_, labels=[label], stances=stances), "newest", _LOOKED_AT)
        or store.search(Search(narrative_id=id_), "newest", _LOOKED_AT)  # it has just been revised
    )
    return min(found, key=lambda each: _clutter(each.text), default=None)


def _rules_the_claim(verdict: Verdict) -> bool:
    """A ruling that one post does not assert the claim says nothing of the narrative."""
    return verdict.review is not None and verdict.review.about == "claim"


def _clutter(text: str) -> int:
    return sum(map(len, _CLUTTER.findall(text))) + text[:1].islower() + (not text.endswith("."))


def _in_hour_to(end: datetime, store: Store, id_: str) -> int:
    until = end + timedelta(microseconds=1)
    spread = store.spreads([id_], Search(clock="posted", since=until - HOUR, until=until)).get(id_)
    return spread.posts if spread else 0
