"""Finds each claim's narrative: by its words, else by its spelling, else by its meaning, else a new one."""

import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from tenacity import Retrying, retry_if_result, stop_after_delay, wait_fixed

from ...models.lexicon import load_lexicon
from ...schemas import UnavailableError, Verdict
from ...schemas.matches import Stance
from ...store.leases import LEASES, Lease
from ...store.narratives.records import Wording
from ..comparison import KnownClaim
from .dependencies import Dependencies
from .known import KnownWordings
from .neighbours import CAPACITY, Vector, packed
from .spelling import are_the_same_words, misspelt
from .wordings import Said, said_in

LEASE_SECONDS = 15
_TURN_SECONDS = 2  # of work under the lease, before other workers get their turn
_PAUSE_SECONDS = 0.05
_NEAR = 0.65  # the cosine from which two wordings are compared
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
    compared_up_to: int = 0  # a mark of the known wordings
    stance: Stance | None = None  # to the narrative that it has joined, if the matcher has read it
    is_first: bool = False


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
        """A repeat in the same words is read only if there is more to its post, which may take them back."""
        if verdict.stance or verdict.narrative_id or said.is_checked:
            return verdict.stance
        if claim and (
            claim.stance == "denies" or (claim.verdict_id == verdict.id and (claim.stance or claim.is_first))
        ):
            return claim.stance
        return (
            self._dependencies.comparer.stances([said.claim])[0]
            if verdict.context or verdict.parent
            else None
        )

    def _claims(self, new: dict[str, tuple[Said, Verdict]]) -> list[_Claim]:
        # With no full stop it is mostly the text that retrieval had encoded.
        texts = [said.text.rstrip(".") for said, _ in new.values()]
        meanings = self._dependencies.encoder.encode(texts) if texts else ()
        return [
            _Claim(id_, said, verdict.id, verdict.narrative_id, meaning, stance=verdict.stance)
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
                        claim.is_first = True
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
        near = [wording for wording, _ in self._known.meant_like(claim.meaning, scope, _NEAR, after)]
        rivals = {
            each.narrative_id: each
            for each in reversed([*near, *(each for each in alike[:1] if each.vector)])
        }
        denied = None
        for wording in sorted(rivals.values(), key=[*near, *alike].index)[:_COMPARISONS]:
            stance = self._dependencies.comparer.stance_to_a_repeat(
                claim.said.claim, KnownClaim(wording.text)
            )
            if stance == "asserts":
                claim.narrative_id, claim.stance = self._known.used(wording).narrative_id, stance
                self._learn(claim, wording.steps + 1)
                return True
            denied = denied or (wording if stance == "denies" else None)
        # A denial with a verdict of its own is a claim in its own right. No denial's words are learnt.
        if denied and not (claim.stance or claim.said.is_checked):
            claim.narrative_id, claim.stance = self._known.used(denied).narrative_id, "denies"
        return claim.narrative_id is not None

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
