"""Finds each claim's narrative: by its words, else by its spelling, else by its meaning, else a new one."""

import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from tenacity import Retrying, retry_if_result, stop_after_delay, wait_fixed

from ...models.lexicon import load_lexicon
from ...schemas import Claim, UnavailableError, Verdict
from ...schemas.matches import Stance
from ...store.leases import LEASES, Lease
from ...store.narratives.records import Wording
from ..comparison import KnownClaim
from .dependencies import Dependencies
from .known import KnownWordings
from .neighbours import CAPACITY, Vector, packed
from .spelling import are_the_same_words, misspelt, respelt
from .wordings import Said, said_in

LEASE_SECONDS = 15
_TURN_SECONDS = 2  # of work under the lease, before other workers get their turn
_PAUSE_SECONDS = 0.05
_NEAR = 0.65  # the cosine from which two wordings are compared
_TWIN = 0.8  # and from which one reading of the two is enough
_COMPARISONS = 3  # by the matcher, for one claim
_MOST_STEPS = 2  # a chain of rewordings drifts, so a wording this far from the first draws no others


@dataclass
class _Claim:
    """A wording that is not in the repository."""

    id: str
    said: Said
    verdict_id: str
    narrative_id: str | None
    meaning: Vector
    has_stance: bool  # from the method that judged it
    compared_up_to: int = 0  # a mark of the known wordings
    stance: Stance | None = None  # to the narrative that it has joined, if it does not assert it


class Placed(NamedTuple):
    narrative_id: str
    stance: Stance | None


class _OvertakenError(Exception):
    """The lease ran out, as when a model was slow to load, and another worker has had it since."""


class Grouper:
    def __init__(self, dependencies: Dependencies, capacity: int = CAPACITY) -> None:
        self._dependencies = dependencies
        self._lexicon = load_lexicon()
        self._known = KnownWordings(dependencies, capacity)
        self._lease = Lease(dependencies.repository(LEASES), "narratives")
        self._is_up_to_date = False

    def narratives_of(self, verdicts: Sequence[Verdict]) -> list[Placed]:
        """A verdict that has a narrative keeps it, and its wording is learnt as one of that narrative's."""
        if not self._is_up_to_date:
            self._known.restore_whole_words()
            self._is_up_to_date = True
        while True:
            with suppress(_OvertakenError), self._known.for_one_batch():
                return self._narratives_of(verdicts)

    def _narratives_of(self, verdicts: Sequence[Verdict]) -> list[Placed]:
        saids = list(map(said_in, verdicts))
        ids = [said.id for said in saids]
        found = {id_: self._known.used(each).narrative_id for id_, each in self._known.get(ids).items()}
        new: dict[str, tuple[Said, Verdict]] = {}
        for id_, said, verdict in zip(ids, saids, verdicts, strict=True):
            if id_ not in found:
                new.setdefault(id_, (said, verdict))
        claims = {claim.id: claim for claim in self._claims(new)}
        if claims:
            self._place(list(claims.values()))
        found |= {id_: claim.narrative_id or id_ for id_, claim in claims.items()}
        return [
            Placed(verdict.narrative_id or found[id_], self._stance(verdict, said, claims.get(id_)))
            for id_, said, verdict in zip(ids, saids, verdicts, strict=True)
        ]

    def _stance(self, verdict: Verdict, said: Said, claim: _Claim | None) -> Stance | None:
        """A post is read only if there is more to it than the sentence, and may take the words back."""
        if verdict.stance or verdict.narrative_id or said.is_checked:
            return verdict.stance
        if claim and claim.stance:
            return claim.stance
        if verdict.context or verdict.parent:
            return self._dependencies.comparer.stances([said.claim], screened=True)[0]
        return None

    def _claims(self, new: dict[str, tuple[Said, Verdict]]) -> list[_Claim]:
        # With no full stop it is mostly the text that retrieval had encoded.
        texts = [said.text.rstrip(".") for said, _ in new.values()]
        meanings = self._dependencies.encoder.encode(texts) if texts else ()
        return [
            _Claim(id_, said, verdict.id, verdict.narrative_id, meaning, verdict.stance is not None)
            for (id_, (said, verdict)), meaning in zip(new.items(), meanings, strict=True)
        ]

    def _place(self, claims: Sequence[_Claim]) -> None:
        """One worker at a time starts narratives, or two would each start one for the same claim.

        The dear work comes before that. Under the lease, only what was added meanwhile is new.
        """
        if not all(claim.narrative_id for claim in claims):
            self._known.catch_up()
        strangers = deque(claim for claim in claims if not self._joins(claim))
        while strangers or self._known.has_drafts:
            turn, began = self._take_turn(), time.monotonic()
            try:
                if strangers:
                    self._known.catch_up()
                deadline = time.monotonic() + _TURN_SECONDS
                while strangers and time.monotonic() < deadline:
                    if not self._joins(claim := strangers.popleft()):
                        self._learn(claim, steps=0)
                if (
                    time.monotonic() - began > LEASE_SECONDS / 2
                    and self._lease.take(LEASE_SECONDS) != turn + 1
                ):
                    raise _OvertakenError
                self._known.save_drafts(turn)
            finally:
                self._lease.release()
            if strangers:
                time.sleep(2 * _PAUSE_SECONDS)  # lets a waiting worker in

    def _take_turn(self) -> int:
        turn = Retrying(
            retry=retry_if_result(lambda turn: turn is None),
            stop=stop_after_delay(2 * _TURN_SECONDS),
            wait=wait_fixed(_PAUSE_SECONDS),
            retry_error_callback=lambda _: None,
        )(self._lease.take, LEASE_SECONDS)
        if turn is None:
            raise UnavailableError("Another worker is adding narratives")
        return turn

    def _joins(self, claim: _Claim) -> bool:
        """Whether it belongs to a narrative that exists."""
        text, scope, lexicon = claim.said.text, claim.said.scope, self._lexicon
        if claim.narrative_id:
            self._learn(claim, steps=0)
            return True
        after, claim.compared_up_to = claim.compared_up_to, self._known.mark
        alike = self._known.spelt_like(text, scope, after)
        if wording := next((each for each in alike if are_the_same_words(text, each.text, lexicon)), None):
            claim.narrative_id = self._known.used(wording).narrative_id
            if len(misspelt(text, lexicon)) < len(misspelt(wording.text, lexicon)):
                self._learn(claim, wording.steps)
            return True
        near = self._known.meant_like(claim.meaning, scope, _NEAR, after)
        comparer = self._dependencies.comparer
        taken_up: tuple[Wording, Stance] | None = None
        # Claims that differ in a figure alone are the nearest of all, and must not use up the comparisons.
        rivals = (
            (wording, cosine)
            for wording, cosine in [*near, *((each, 0.0) for each in alike[:1] if each.vector)]
            if not comparer.conflicts(self._spelt_as(claim, wording), KnownClaim(wording.text))
        )
        for wording, cosine in islice(rivals, _COMPARISONS):
            stance = comparer.stance_to_a_repeat(
                self._spelt_as(claim, wording), KnownClaim(wording.text), is_twin=cosine >= _TWIN
            )
            if stance == "asserts":
                claim.narrative_id = self._known.used(wording).narrative_id
                self._learn(claim, wording.steps + 1)
                return True
            taken_up = taken_up or ((wording, stance) if stance else None)
        # A denial with a verdict of its own is a claim in its own right. Only assertions are learnt.
        if taken_up and not (claim.has_stance or claim.said.is_checked):
            claim.narrative_id, claim.stance = self._known.used(taken_up[0]).narrative_id, taken_up[1]
        return claim.narrative_id is not None

    def _spelt_as(self, claim: _Claim, wording: Wording) -> Claim:
        """To the matcher and the diff, a misspelt word is another word."""
        said = claim.said.claim
        texts = {"text": said.text, "context": said.context, "resolved": said.resolved}
        return said.model_copy(
            update={name: respelt(text, wording.text, self._lexicon) for name, text in texts.items() if text}
        )

    def _learn(self, claim: _Claim, steps: int) -> None:
        self._known.draft(
            Wording(
                id=claim.id,
                narrative_id=claim.narrative_id or claim.id,
                verdict_id=claim.verdict_id,
                text=claim.said.text,
                scope=claim.said.scope,
                vector=packed(claim.meaning) if steps < _MOST_STEPS else None,
                encoder=self._dependencies.encoder.name,
                steps=steps,
            )
        )
