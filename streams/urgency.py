"""Which claims are verified first when there is a queue: the most check-worthy, and those that spread."""

import re
from collections import OrderedDict
from collections.abc import Sequence
from datetime import datetime, timedelta

from ..agents.stage import Routed, Stage, cache_hits_of
from ..schemas import Claim, Topic
from ..schemas.base import now
from ..text.normalise import HANDLE, normalise

URGENT_TOPICS = {Topic.QUANTITATIVE: Topic.URGENT_QUANTITATIVE, Topic.QUALITATIVE: Topic.URGENT_QUALITATIVE}
SPREAD_WINDOW = timedelta(minutes=10)
MAX_WORDINGS = 20_000

_WORD = re.compile(r"\w+")
_CLOSING_TAGS = re.compile(r"(?:\s#\w+)+\s*$")


class SpreadTracker:
    """Remembers who said each wording lately. The wordings that were seen longest ago make room."""

    def __init__(self, authors: int, capacity: int = MAX_WORDINGS) -> None:
        self._authors, self._capacity = authors, capacity
        # Only hashes: a deleted post leaves no text here, and a long one takes no more room.
        self._sightings: OrderedDict[int, dict[int, datetime]] = OrderedDict()

    def is_spreading(self, claim: Claim) -> bool:
        """Notes the claim. Seeing it again, as after a retry, adds no author."""
        wording, at = _wording(claim.text), claim.received_at or now()
        author = hash((claim.source, claim.author_id or claim.author or claim.speaker or claim.post_key))
        earlier = self._sightings.pop(wording, {})
        others = [
            (who, when) for who, when in earlier.items() if who != author and abs(at - when) <= SPREAD_WINDOW
        ]
        self._sightings[wording] = recent = dict([*others, (author, at)][-self._authors :])
        if len(self._sightings) > self._capacity:
            self._sightings.popitem(last=False)
        return len(recent) == self._authors


def _wording(text: str) -> int:
    words = normalise(_CLOSING_TAGS.sub("", text)).replace(HANDLE, " ")
    return hash(tuple(_WORD.findall(words.casefold())))


class SendingAhead:
    """Wraps the stage that feeds the verifiers, and sends each urgent claim to an urgent topic too.

    The normal topic keeps a marked copy, so that whoever reads only that topic still sees every claim.
    """

    def __init__(self, stage: Stage[Claim], checkworthiness: float, spread: SpreadTracker) -> None:
        self._stage, self._checkworthiness, self._spread = stage, checkworthiness, spread

    @property
    def cache_hits(self) -> int:
        return cache_hits_of(self._stage)

    def process(self, records: Sequence[Claim]) -> list[Routed]:
        outputs = []
        for topic, record in self._stage.process(records):
            if topic in URGENT_TOPICS and isinstance(record, Claim) and self._is_urgent(record):
                outputs += [
                    Routed(URGENT_TOPICS[topic], record),
                    Routed(topic, record.model_copy(update={"sent_ahead": True})),
                ]
            else:
                outputs.append(Routed(topic, record))
        return outputs

    def _is_urgent(self, claim: Claim) -> bool:
        return self._spread.is_spreading(claim) or (claim.checkworthiness or 0) >= self._checkworthiness
