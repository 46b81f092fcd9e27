"""Remembers what a stage made of a post or a sentence, so that a word-for-word copy costs it no work."""

import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from ..claims.copies import HANDED_ON, contents_of
from ..schemas import Claim, Post, Receipt, Verdict
from ..schemas.accounting import address_key
from ..schemas.base import digest, now
from ..schemas.claims import claim_id
from .stage import Routed, Stage

Said = TypeVar("Said", Post, Claim)

LONGEST_SECONDS = 600  # so that a deleted post's words do not stay in a slow stream's memory


class Knowledge(NamedTuple):
    """What a stage goes by, besides the record."""

    revision: Hashable = None  # when it changes, all is forgotten
    singled_out: Collection[str] = ()  # the keys of posts that may fare otherwise than their copies


class Remembering(Generic[Said]):
    """Gives the stage's own outputs, but a copy's are those of the first, under the copy's ids and author."""

    def __init__(
        self, stage: Stage[Said], capacity: int, knowledge: Callable[[], Knowledge] = Knowledge
    ) -> None:
        self.cache_hits = 0
        self._stage: Stage[Said] = stage
        self._capacity, self._knowledge = capacity, knowledge
        self._recent: OrderedDict[Hashable, list[Routed]] = OrderedDict()
        self._revision: Hashable = None
        self._expiry = 0.0

    def process(self, records: Sequence[Said]) -> list[Routed]:
        if not self._capacity:
            return self._stage.process(records)
        revision, singled_out = self._knowledge()
        if revision != self._revision or time.monotonic() >= self._expiry:
            self._recent.clear()
            self._revision, self._expiry = revision, time.monotonic() + LONGEST_SECONDS
        keys = [contents_of(each) if _may_be_a_copy(each, singled_out) else None for each in records]
        firsts: dict[Hashable, int] = {}
        fresh = [
            number
            for number, key in enumerate(keys)
            if key is None or (key not in self._recent and firsts.setdefault(key, number) == number)
        ]
        made = dict(zip(fresh, self._outputs_of_each([records[number] for number in fresh]), strict=True))
        self._recent.update((key, made[number]) for key, number in firsts.items())
        self.cache_hits += len(records) - len(fresh)
        outputs = []
        for number, (record, key) in enumerate(zip(records, keys, strict=True)):
            outputs += made[number] if number in made else _made_over_to(record, self._recent[key])
            if key is not None:
                self._recent.move_to_end(key)
        while len(self._recent) > self._capacity:
            self._recent.popitem(last=False)
        return outputs

    def _outputs_of_each(self, records: Sequence[Said]) -> list[list[Routed]]:
        """Outputs are traced by id, so a record whose id comes again, as with an edit, starts a new batch."""
        batches: list[dict[str, Said]] = []
        for record in records:
            id_ = record.key if isinstance(record, Post) else record.id
            if not batches or id_ in batches[-1]:
                batches.append({})
            batches[-1][id_] = record
        traced: list[list[Routed]] = []
        for batch in batches:
            by_id: dict[str, list[Routed]] = {id_: [] for id_ in batch}
            field = "post_key" if isinstance(records[0], Post) else "id"
            for output in self._stage.process(list(batch.values())):
                by_id[getattr(output.record, field)].append(output)
            traced += by_id.values()
        return traced


def _may_be_a_copy(record: Post | Claim, singled_out: Collection[str]) -> bool:
    if isinstance(record, Claim):
        return record.post_key not in singled_out
    # An edit or a deletion is about one post, and a quotation's sentences have another author.
    is_new = record.event == "create" and record.version == 1
    return is_new and all(each.part != "quote" for each in record.attachments)


def _made_over_to(copy: Post | Claim, outputs: Sequence[Routed]) -> list[Routed]:
    if isinstance(copy, Post):
        ids = {"post_id": copy.id, "post_key": copy.key, "post_version": copy.version}
    else:
        ids = {"post_id": copy.post_id, "post_key": copy.post_key, "post_version": copy.post_version}
    fields = vars(copy)
    handed_on = {name: fields[name] for name in HANDED_ON}
    made = []
    for topic, record in outputs:
        own: dict[str, Any]
        if isinstance(record, Receipt):
            own = {"address": address_key(copy.url) if copy.url else None, "at": now()}
        else:
            own = handed_on | {"decided_at": now()} if isinstance(record, Verdict) else handed_on
        made.append(Routed(topic, record.model_copy(update={"id": _id_of(record, copy), **ids, **own})))
    return made


def _id_of(output: Any, copy: Post | Claim) -> str:
    if isinstance(copy, Claim):
        return copy.id
    return digest(copy.key) if output.position is None else claim_id(copy.key, output.text)
