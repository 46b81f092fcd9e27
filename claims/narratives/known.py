"""The wordings that every worker has learnt: in a repository, and those in recent use in memory too."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from ...store.narratives import NARRATIVES
from ...store.narratives.records import WORDINGS, Wording
from ...store.repositories import Query
from ...text.languages import ENGLISH
from .dependencies import Dependencies
from .neighbours import Meanings, Neighbours, Vector, packed, unpacked
from .wordings import said_in

_SPELT_ALIKE = 0.55
_SPELT_ALIKE_ELSEWHERE = 0.8  # there it finds no slips, only a denial in nearly the claim's words
_CANDIDATES = 24
_AT_ONCE = 500


class KnownWordings:
    def __init__(self, dependencies: Dependencies, capacity: int) -> None:
        self._dependencies = dependencies
        self._repository, self._rows = dependencies.repository(WORDINGS), dependencies.repository(NARRATIVES)
        self._capacity, self._is_multilingual = capacity, dependencies.settings.is_multilingual
        self._turn: int | None = None
        self._at_hand: dict[str, Wording] = {}
        self._drafts: dict[str, Wording] = {}

    @cached_property
    def _neighbours(self) -> Neighbours:
        use = self._dependencies
        multilingual = use.multilingual_encoder.dimensions if self._is_multilingual else 0
        return Neighbours(use.encoder.dimensions, self._capacity, multilingual)

    @contextmanager
    def for_one_batch(self) -> Iterator[None]:
        """Texts are read anew for each batch, so that a deleted one is never used."""
        try:
            yield
        finally:
            self._at_hand.clear()
            self._drafts.clear()

    def get(self, ids: Iterable[str]) -> dict[str, Wording]:
        ids = list(ids)
        if missing := [id_ for id_ in dict.fromkeys(ids) if id_ not in self._at_hand]:
            self._at_hand |= self._repository.get(missing)
        return {id_: self._at_hand[id_] for id_ in ids if id_ in self._at_hand}

    @property
    def mark(self) -> int:
        """A search `after` it finds only the wordings that have come into use since."""
        return self._neighbours.added

    def spelt_like(self, text: str, lang: str, scope: str, after: int) -> list[Wording]:
        least = _SPELT_ALIKE if lang == ENGLISH else _SPELT_ALIKE_ELSEWHERE
        found = self._still_there(self._neighbours.spelt_like(text, least, _CANDIDATES, after), scope)
        return [each for each in found if each.lang == lang]

    def meant_like(
        self, meaning: Vector, scope: str, least: float, after: int
    ) -> list[tuple[Wording, float]]:
        cosines = self._neighbours.meant_like(meaning, least, _CANDIDATES, after)
        return [(wording, cosines[wording.id]) for wording in self._still_there(cosines, scope)]

    def meant_in_any_language(
        self, meaning: Vector, scope: str, least: float, after: int, *, but_english: bool
    ) -> list[tuple[Wording, float]]:
        cosines = self._neighbours.meant_in_any_language(
            meaning, least, _CANDIDATES, after, but_english=but_english
        )
        return [(wording, cosines[wording.id]) for wording in self._still_there(cosines, scope)]

    def used(self, wording: Wording) -> Wording:
        self._remember([wording])
        self._neighbours.mark_used(wording.id)
        return wording

    def draft(self, wording: Wording) -> None:
        self._drafts[wording.id] = self._at_hand[wording.id] = wording
        self._remember([wording])

    @property
    def has_drafts(self) -> bool:
        return bool(self._drafts)

    def save_drafts(self, turn: int) -> None:
        new = {id_: draft.model_copy(update={"turn": turn}) for id_, draft in self._drafts.items()}
        self._repository.update(list(new), lambda held: {id_: new[id_] for id_ in new if id_ not in held})
        self._drafts.clear()

    def catch_up(self) -> None:
        """The last turn is read again, as only a part of it may have been written then."""
        turn = self._recall() if self._turn is None else self._turn
        latest = self._repository.find(Query(at_least={"turn": turn}), by="turn", descending=True)
        self._remember(latest)
        self._turn = latest[0].turn if latest else turn

    def restore_whole_words(self) -> None:
        """Finishes the migration from format 1, with each wording's own verdict. The vector stays."""
        while trimmed := self._repository.find(Query(at_least={"is_trimmed": 1}), limit=500):
            verdicts = self._dependencies.store.get_verdicts([each.verdict_id for each in trimmed])
            whole = {}
            for old in trimmed:
                said = said_in(verdicts[old.verdict_id]) if old.verdict_id in verdicts else None
                words = {"id": said.id, "text": said.text, "scope": said.scope} if said else {}
                new = old.model_copy(update={**words, "is_trimmed": 0})
                whole[new.id] = new
            self._repository.put(whole)
            self._repository.put(dict.fromkeys({each.id for each in trimmed} - whole.keys()))

    def _recall(self) -> int:
        """After a start: the latest wordings, and those of the narratives that were last repeated."""
        half = self._capacity // 2
        latest = self._repository.find(by="turn", descending=True, limit=half)
        self._remember(latest[::-1])
        if len(latest) == half:
            repeated = self._rows.find(
                Query(at_least={"count": 2}), by="counted_at", descending=True, limit=half // 4
            )
            of_those = Query(among={"narrative_id": [narrative.id for narrative in repeated]})
            for wording in self._repository.find(of_those, by="turn", limit=half):
                self.used(wording)
        return latest[0].turn if latest else 0

    def _still_there(self, near: dict[str, float], scope: str) -> list[Wording]:
        found = self.get(near)
        for id_ in near.keys() - found.keys():
            self._neighbours.drop(id_)
        return [wording for wording in found.values() if wording.scope == scope]

    def _remember(self, wordings: Sequence[Wording]) -> None:
        new = [each for each in wordings if each.id not in self._neighbours]
        for start in range(0, len(new), _AT_ONCE):
            vectors = self._multilingual_vectors(some := new[start : start + _AT_ONCE])
            for each in some:
                multilingual = unpacked(vectors[each.id]) if each.id in vectors else None
                self._neighbours.add(each.id, each.text, Meanings(self._meaning(each), multilingual))

    def _multilingual_vectors(self, wordings: Sequence[Wording]) -> dict[str, str]:
        """A wording that was learnt with English alone gets its own now, and keeps it."""
        if not self._is_multilingual:
            return {}
        vectors = {each.id: each.multilingual_vector for each in wordings if each.multilingual_vector}
        if lacking := {each.id: each.text for each in wordings if each.vector and each.id not in vectors}:
            made = self._dependencies.multilingual_encoder.encode(
                [text.rstrip(".") for text in lacking.values()]
            )
            vectors |= zip(lacking, map(packed, made), strict=True)
            self._repository.update(
                list(lacking),
                lambda held: {
                    id_: held[id_].model_copy(update={"multilingual_vector": vectors[id_]}) for id_ in held
                },
            )
        return vectors

    def _meaning(self, wording: Wording) -> Vector | None:
        """Another encoder's vector cannot be compared with this one's, so the text is encoded again."""
        if not wording.vector:
            return None
        if wording.encoder == self._dependencies.encoder.name:
            return unpacked(wording.vector)
        meaning: Vector = self._dependencies.encoder.encode([wording.text])[0]
        return meaning
