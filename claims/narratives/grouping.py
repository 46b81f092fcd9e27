"""Finds each claim's narrative: by its words, else by its spelling, else by its meaning, else a new one."""

import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from tenacity import Retrying, retry_if_result, stop_after_delay, wait_fixed

from ...models.lexicon import Lexicon, load_lexicon
from ...schemas import UnavailableError, Verdict
from ...schemas.base import digest
from ...store.leases import LEASES, Lease
from ...store.narratives.records import Wording
from .dependencies import Dependencies
from .known import KnownWordings
from .main_claim import Gist, gist_of
from .neighbours import CAPACITY, Vector, packed
from .remarks import main_clauses
from .sameness import NEAR, Sameness
from .spelling import are_the_same_words, misspelt, respelt, words_in
from .word_lists import FILLERS

LEASE_SECONDS = 15
_TURN_SECONDS = 2  # of work under the lease, before other workers get their turn
_PAUSE_SECONDS = 0.05
_COMPARISONS = 3  # by entailment, for one claim
_MOST_STEPS = 2  # a chain of rewordings drifts, so a wording this far from the first draws no others


@dataclass
class _Claim:
    """A wording that is not in the repository."""

    id: str
    gist: Gist
    verdict_id: str
    narrative_id: str | None
    meaning: Vector
    compared_up_to: int = 0  # a mark of the known wordings


class _OvertakenError(Exception):
    """The lease ran out, as when a model was slow to load, and another worker has had it since."""


class Grouper:
    def __init__(self, dependencies: Dependencies, capacity: int = CAPACITY) -> None:
        self._dependencies = dependencies
        self._lexicon = load_lexicon()
        self._known = KnownWordings(dependencies, capacity)
        self._lease = Lease(dependencies.repository(LEASES), "narratives")
        self._sameness = Sameness(dependencies, self._lexicon)

    def narratives_of(self, verdicts: Sequence[Verdict]) -> list[str]:
        """A verdict that has a narrative keeps it, and its wording is learnt as one of that narrative's."""
        while True:
            with suppress(_OvertakenError), self._known.for_one_batch():
                return self._narratives_of(verdicts)

    def _narratives_of(self, verdicts: Sequence[Verdict]) -> list[str]:
        gists = [gist_of(verdict, self._lexicon) for verdict in verdicts]
        ids = [digest(scope, *(w for w in words_in(text) if w not in FILLERS)) for text, scope in gists]
        found = {id_: self._known.used(each).narrative_id for id_, each in self._known.get(ids).items()}
        new: dict[str, tuple[Gist, Verdict]] = {}
        for id_, gist, verdict in zip(ids, gists, verdicts, strict=True):
            if id_ not in found:
                new.setdefault(id_, (gist, verdict))
        claims = self._claims(new)
        if claims:
            self._place(claims)
        found |= {claim.id: claim.narrative_id or claim.id for claim in claims}
        return [verdict.narrative_id or found[id_] for id_, verdict in zip(ids, verdicts, strict=True)]

    def _claims(self, new: dict[str, tuple[Gist, Verdict]]) -> list[_Claim]:
        # With no full stop it is mostly the text that retrieval had encoded.
        texts = [respelt(gist.text, self._lexicon).rstrip(".") for gist, _ in new.values()]
        meanings = self._dependencies.encoder.encode(texts) if texts else ()
        return [
            _Claim(id_, gist, verdict.id, verdict.narrative_id, meaning)
            for (id_, (gist, verdict)), meaning in zip(new.items(), meanings, strict=True)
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
        (text, scope), lexicon = claim.gist, self._lexicon
        if claim.narrative_id:
            self._learn(claim, steps=0)
            return True
        after, claim.compared_up_to = claim.compared_up_to, self._known.mark
        if wording := self._in_the_same_words(claim.gist, after):
            claim.narrative_id = self._known.used(wording).narrative_id
            if _untidiness(text, lexicon) < _untidiness(wording.text, lexicon):
                self._learn(claim, wording.steps)
            return True
        near = self._known.meant_like(claim.meaning, scope, NEAR, after)
        possible = [each for each in near if self._sameness.could_be_one(text, each[0].text)]
        possible.sort(key=lambda each: self._sameness.seem_opposed(text, each[0].text))
        for wording, cosine in possible[:_COMPARISONS]:
            if self._sameness.are_one(text, wording.text, cosine):
                claim.narrative_id = self._known.used(wording).narrative_id
                self._learn(claim, wording.steps + 1)
                return True
        return False

    def _in_the_same_words(self, gist: Gist, after: int) -> Wording | None:
        """Or with one more clause on either side: the other has shown that the rest is a claim."""
        lexicon, alike = self._lexicon, self._known.spelt_like(*gist, after)
        pairs = chain(
            ((gist.text, each.text, each) for each in alike),
            ((main, each.text, each) for main in main_clauses(gist.text, lexicon) for each in alike),
            ((gist.text, main, each) for each in alike for main in main_clauses(each.text, lexicon)),
        )
        return next((each for ours, theirs, each in pairs if are_the_same_words(ours, theirs, lexicon)), None)

    def _learn(self, claim: _Claim, steps: int) -> None:
        self._known.draft(
            Wording(
                id=claim.id,
                narrative_id=claim.narrative_id or claim.id,
                verdict_id=claim.verdict_id,
                text=claim.gist.text,
                scope=claim.gist.scope,
                vector=packed(claim.meaning) if steps < _MOST_STEPS else None,
                encoder=self._dependencies.encoder.name,
                steps=steps,
            )
        )


def _untidiness(text: str, lexicon: Lexicon) -> tuple[int, int]:
    return len(main_clauses(text, lexicon)), len(misspelt(text, lexicon))
