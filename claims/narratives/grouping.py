"""Finds each claim's narrative: by its words, else by its spelling, else by its meaning, else a new one."""

import time
from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from tenacity import Retrying, retry_if_result, stop_after_delay, wait_fixed

from ...evidence.index import TextEncoder
from ...models.lexicon import load_lexicon
from ...schemas import Claim, UnavailableError, Verdict
from ...schemas.matches import Stance
from ...store.leases import LEASES, Lease
from ...store.narratives.records import Wording
from ...text.languages import ENGLISH
from ..comparison import KnownClaim
from ..copies import contents_of
from .dependencies import Dependencies
from .known import KnownWordings
from .neighbours import CAPACITY, Meanings, Vector, packed
from .spelling import are_the_same_words, misspelt, respelt
from .wordings import Said, rewritten, said_in

LEASE_SECONDS = 15
_TURN_SECONDS = 2  # of work under the lease, before other workers get their turn
_PAUSE_SECONDS = 0.05
_NEAR = 0.65  # the cosine from which two wordings are compared
_TWIN = 0.8  # and from which one reading of the two is enough
_NEAR_IN_ANY_LANGUAGE, _TWIN_IN_ANY_LANGUAGE = 0.75, 0.88  # the multilingual encoder's cosines run higher
_COMPARISONS = 3  # by the matcher, for one claim
_MOST_STEPS = 2  # a chain of rewordings drifts, so a wording this far from the first draws no others


@dataclass
class _Claim:
    """A wording that is not in the repository."""

    id: str
    said: Said
    verdict_id: str
    narrative_id: str | None
    meanings: Meanings
    has_stance: bool  # from the method that judged it
    compared_up_to: int = 0  # a mark of the known wordings
    stance: Stance | None = None  # to the narrative that it has joined, if it does not assert it


class Placed(NamedTuple):
    narrative_id: str
    stance: Stance | None


class _Near(NamedTuple):
    wording: Wording
    is_twin: bool


class _OvertakenError(Exception):
    """The lease ran out, as when a model was slow to load, and another worker has had it since."""


def _all_that_places(verdict: Verdict) -> Hashable:
    """Copies of a post are placed once a batch."""
    check = verdict.already_checked and (verdict.matches[:1], verdict.evidence)
    return contents_of(verdict), verdict.stance, verdict.narrative_id, check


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
        keys = list(map(_all_that_places, verdicts))
        firsts: dict[Hashable, Verdict] = {}
        for key, verdict in zip(keys, verdicts, strict=True):
            firsts.setdefault(key, verdict)
        while True:
            with suppress(_OvertakenError), self._known.for_one_batch():
                placed = dict(zip(firsts, self._narratives_of(list(firsts.values())), strict=True))
                return [placed[key] for key in keys]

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
        sightings = Counter(found[id_] for id_ in ids)
        alone = {id_ for id_ in claims if found[id_] == id_ and sightings[id_] == 1}
        stances = self._stances(verdicts, saids, [claims.get(id_) for id_ in ids], alone)
        return [
            Placed(verdict.narrative_id or found[id_], stance)
            for id_, verdict, stance in zip(ids, verdicts, stances, strict=True)
        ]

    def _stances(
        self,
        verdicts: Sequence[Verdict],
        saids: Sequence[Said],
        claims: Sequence[_Claim | None],
        alone: set[str],
    ) -> list[Stance | None]:
        """A post is read only if there is more to it than the sentence, and may take the words back.

        The multilingual matcher is dear, and most claims are never repeated. So it does not read a post
        whose sentence is `alone` in a new narrative.
        """
        stances = [verdict.stance for verdict in verdicts]
        unread: dict[int, Claim] = {}
        for number, (verdict, said, claim) in enumerate(zip(verdicts, saids, claims, strict=True)):
            if verdict.stance or verdict.narrative_id or said.is_checked:
                continue
            if claim and claim.stance:
                stances[number] = claim.stance
            elif claim and claim.id in alone and said.claim.lang != ENGLISH:
                continue
            elif (verdict.context or verdict.parent) and self._can_read(said):
                unread[number] = said.claim
        if unread:  # together, so that the matcher's threads share them
            read = self._dependencies.comparer.stances(list(unread.values()), screened=True)
            for number, stance in zip(unread, read, strict=True):
                stances[number] = stance
        return stances

    def _claims(self, new: dict[str, tuple[Said, Verdict]]) -> list[_Claim]:
        use, saids = self._dependencies, [said for said, _ in new.values()]
        in_english = [said for said in saids if said.claim.lang == ENGLISH]
        english = _encoded(in_english, use.encoder) if in_english else {}
        multilingual = (
            _encoded(saids, use.multilingual_encoder) if saids and use.settings.is_multilingual else {}
        )
        return [
            _Claim(
                id_,
                said,
                verdict.id,
                verdict.narrative_id,
                Meanings(english.get(id_), multilingual.get(id_)),
                verdict.stance is not None,
            )
            for id_, (said, verdict) in new.items()
        ]

    def _can_read(self, said: Said) -> bool:
        """A stored claim may be in a language that has since been turned off."""
        return said.claim.lang == ENGLISH or self._dependencies.settings.is_multilingual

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
        lang = claim.said.claim.lang
        alike = self._known.spelt_like(text, lang, scope, after) if self._can_read(claim.said) else []
        # Only in English can a slip be told from another word.
        same = (each for each in alike if lang == ENGLISH and are_the_same_words(text, each.text, lexicon))
        if wording := next(same, None):
            claim.narrative_id = self._known.used(wording).narrative_id
            if len(misspelt(text, lexicon)) < len(misspelt(wording.text, lexicon)):
                self._learn(claim, wording.steps)
            return True
        comparer = self._dependencies.comparer
        taken_up: tuple[Wording, Stance] | None = None
        # Claims that differ in a figure alone are the nearest of all, and must not use up the comparisons.
        near = self._near(claim, after)
        near += [
            _Near(each, False)
            for each in alike[:1]
            if (each.vector or each.multilingual_vector) and all(each != other for other, _ in near)
        ]
        pairs = self._respelt(claim.said, near)
        rivals = ((each, said, known) for each, said, known in pairs if not comparer.conflicts(said, known))
        for (wording, is_twin), said, known in islice(rivals, _COMPARISONS):
            stance = comparer.stance_to_a_repeat(said, known, is_twin=is_twin)
            if stance == "asserts":
                claim.narrative_id = self._known.used(wording).narrative_id
                self._learn(claim, wording.steps + 1)
                return True
            taken_up = taken_up or ((wording, stance) if stance else None)
        # A denial with a verdict of its own is a claim in its own right. Only assertions are learnt.
        if taken_up and not (claim.has_stance or claim.said.is_checked):
            claim.narrative_id, claim.stance = self._known.used(taken_up[0]).narrative_id, taken_up[1]
        return claim.narrative_id is not None

    def _near(self, claim: _Claim, after: int) -> list[_Near]:
        """Two English wordings are set side by side by the English encoder, and any others by the second."""
        (english, multilingual), scope = claim.meanings, claim.said.scope
        found: list[tuple[Wording, float]] = []  # with how far each is past being a twin
        if english is not None:
            found += [
                (each, cosine - _TWIN)
                for each, cosine in self._known.meant_like(english, scope, _NEAR, after)
            ]
        if multilingual is not None:
            near = self._known.meant_in_any_language(
                multilingual, scope, _NEAR_IN_ANY_LANGUAGE, after, but_english=english is not None
            )
            # The multilingual matcher is dear, so of those that are no twins only the nearest is read.
            twins = sum(cosine >= _TWIN_IN_ANY_LANGUAGE for _, cosine in near)
            found += [(each, cosine - _TWIN_IN_ANY_LANGUAGE) for each, cosine in near[: twins + 1]]
        return [_Near(each, margin >= 0) for each, margin in sorted(found, key=lambda pair: -pair[1])]

    def _respelt(self, said: Said, near: Sequence[_Near]) -> Iterator[tuple[_Near, Claim, KnownClaim]]:
        """To the matcher and the diff, a misspelt word is another word. A near wording may have it right."""
        around = " ".join([said.text, *(each.wording.text for each in near)])
        mend = partial(respelt, like=around, lexicon=self._lexicon)
        mended = rewritten(said.claim, mend) if near and said.claim.lang == ENGLISH else said.claim
        for each in near:
            text, lang = each.wording.text, each.wording.lang
            if said.claim.lang == lang == ENGLISH:
                yield each, mended, KnownClaim(mend(text))
            else:
                yield each, said.claim, KnownClaim(text, lang=lang)

    def _learn(self, claim: _Claim, steps: int) -> None:
        english, multilingual = (
            packed(each) if each is not None and steps < _MOST_STEPS else None for each in claim.meanings
        )
        self._known.draft(
            Wording(
                id=claim.id,
                narrative_id=claim.narrative_id or claim.id,
                verdict_id=claim.verdict_id,
                text=claim.said.text,
                scope=claim.said.scope,
                lang=claim.said.claim.lang,
                vector=english,
                multilingual_vector=multilingual,
                encoder=self._dependencies.encoder.name,
                steps=steps,
            )
        )


def _encoded(saids: Sequence[Said], encoder: TextEncoder) -> dict[str, Vector]:
    """With no full stop it is mostly the text that retrieval had encoded."""
    vectors = encoder.encode([said.text.rstrip(".") for said in saids])
    return {said.id: vector for said, vector in zip(saids, vectors, strict=True)}
