"""Whether a sentence makes a known claim. Fact-check match, rulings and narratives all ask here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import compress
from typing import NamedTuple

from ..models.matcher import Asked, Chances, Matcher, Utterance
from ..schemas import Claim, Evidence
from ..schemas.matches import Comparison, Stance
from ..text.normalise import normalise
from .diff import Sides, agrees, diff, differs
from .standalone import as_sentence, standalone, with_years
from .statements import DatedText, StatementReader, day_of, words_of
from .utterances import utterance_of

SAME_CLAIM = 0.75  # the least chance that the post asserts a claim, for it to inherit
ASSERTED = 0.5  # and that it asserts its own sentence, for any other verdict
_ASSERTED_ALONE = 0.55
_COVERED = 0.5  # the least chance that a true claim says all that the sentence does
_REPEATED = 0.6  # and that a narrative's wording does
_SURE = 0.8  # the screen's chance that a post asserts its own sentence, from which grouping takes its word
_TAKEN_UP = 0.5  # the least chance that a post is about the claim at all


class KnownClaim(NamedTuple):
    text: str
    said_on: date | None = None
    claimant: str | None = None
    about: str = ""  # more words on it, such as a fact-check's title
    lang: str = "en"

    @classmethod
    def checked_in(cls, check: Evidence) -> "KnownClaim":
        about = " ".join(filter(None, (check.title, check.summary, check.claimant)))
        return cls(
            check.text,
            day_of(check.claim_date or check.date),
            check.claimant,
            about,
            check.lang or "en",
        )


@dataclass(frozen=True)
class Compared:
    chances: Chances
    stated: tuple[Comparison, ...] = ()  # of figures, periods, places and names; none for a far claim
    adds_figures: bool = False

    @property
    def conflicts(self) -> list[Comparison]:
        return [comparison for comparison in self.stated if not comparison.agrees]

    @property
    def is_same(self) -> bool:
        return self.chances.asserts >= SAME_CLAIM and not self.conflicts

    @property
    def stance(self) -> Stance | None:
        """None if the post is about another claim, or if it is not clear that it asserts this one."""
        if self.is_same:
            return "asserts"
        stance: Stance = "denies" if self.chances.denies > self.chances.discusses else "discusses"
        is_taken_up = self.chances.denies + self.chances.discusses >= _TAKEN_UP
        return stance if is_taken_up and (stance == "denies" or not self.conflicts) else None

    @property
    def diff(self) -> tuple[Comparison, ...]:
        if self.stance == "denies":
            return (*self.stated, differs("polarity", "the post denies the claim"))
        if self.stance == "discusses":
            return (*self.stated, differs("stance", "the post speaks of the claim without asserting it"))
        if self.is_same:
            return (*self.stated, agrees("stance", "the post states it as a fact"))
        return self.stated


def stance_in(chances: Chances) -> Stance:
    """To a sentence of the post itself, which cannot be unrelated."""
    if chances.asserts >= ASSERTED * (1 - chances.unrelated):
        return "asserts"
    return "denies" if chances.denies > chances.discusses else "discusses"


def _asked(claim: Claim, known: KnownClaim) -> Asked:
    """The speaker is named only where it can matter: the claim has a claimant, or is about the speaker."""
    matters = known.claimant or words_of(claim.speaker or "") & words_of(known.text)
    utterance = utterance_of(claim)._replace(sentence=_dated(claim, known))
    said = utterance if matters else utterance._replace(speaker=None)
    return Asked(said, known.text, known.claimant, _in_english(claim, known))


def _dated(claim: Claim, known: KnownClaim) -> str:
    """The matcher cannot know which year "last year" was."""
    return with_years(claim.text, claim.day, known.text)


def _sides(claim: Claim, known: KnownClaim) -> list[tuple[DatedText, str]]:
    """The sentence, its post and the known claim, each with its language.

    Not the resolved wording: a wrong guess at "she" must not look like another person.
    """
    return [
        ((as_sentence(text, day), day), lang)
        for text, day, lang in (
            (claim.text, claim.day, claim.lang),
            (claim.context or claim.text, claim.day, claim.lang),
            (known.text, known.said_on, known.lang),
        )
    ]


def _in_english(claim: Claim, known: KnownClaim) -> bool:
    return claim.lang == known.lang == "en"


def _covers(chances: Chances, least: float = _COVERED) -> bool:
    """A checked claim is often worded as a report, as in "Says the mayor lied", so `discusses` counts too."""
    return chances.asserts + chances.discusses >= least


class ClaimComparer:
    def __init__(self, matcher: Matcher, reader: StatementReader) -> None:
        self._matcher, self._reader = matcher, reader

    def compare(
        self, pairs: Sequence[tuple[Claim, KnownClaim]], *, near: Sequence[bool] = ()
    ) -> list[Compared]:
        """Pairs marked as `near` are always read closely, and get a diff even if they are unrelated."""
        near = near or [False] * len(pairs)
        asked = [_asked(claim, known) for claim, known in pairs]
        read = self._matcher.read(asked, near=near)
        read = [self._borne_out(*pair, chances) for pair, chances in zip(pairs, read, strict=True)]
        diffed = [
            is_near or chances.unrelated < _TAKEN_UP for chances, is_near in zip(read, near, strict=True)
        ]
        # The reader remembers, and spaCy is much faster on many texts at once.
        sides = [side for pair in compress(pairs, diffed) for side in _sides(*pair)]
        self._reader.read([text for text, lang in sides if lang == "en"])
        return [
            self._with_diff(*pair, chances) if has_diff else Compared(chances)
            for pair, chances, has_diff in zip(pairs, read, diffed, strict=True)
        ]

    def stance_to_a_repeat(self, claim: Claim, known: KnownClaim, *, is_twin: bool) -> Stance | None:
        """For grouping, where no verdict is at stake: each must say all that the other does.

        The matcher takes a lead-in or a hashtag on the side of the known claim for a part of it. So of
        twins, whose meanings are nearly one, it is enough that one asserts the other.
        """
        # The screen may turn a far pair away, but joins none: it misses who does what to whom.
        [chances] = self._matcher.read([_asked(claim, known)], near=[is_twin])
        if chances.denies >= SAME_CLAIM:
            return None if self.conflicts(claim, known) else "denies"
        if not is_twin and chances.asserts < SAME_CLAIM:
            return None
        compared = self._with_diff(claim, known, chances)
        if compared.conflicts or compared.adds_figures:
            return None
        [back] = self._matcher.read_closely(
            [Asked(Utterance(known.text), _dated(claim, known), is_english=_in_english(claim, known))]
        )
        if compared.is_same and _covers(back, _REPEATED):
            return "asserts"
        if is_twin and compared.stance == "discusses" and back.asserts >= _REPEATED:
            return "discusses"
        is_one_way = max(chances.asserts, back.asserts) >= _REPEATED
        is_plain = all(each.denies + each.discusses < _TAKEN_UP for each in (chances, back))
        return "asserts" if is_twin and is_one_way and is_plain else None

    def conflicts(self, claim: Claim, known: KnownClaim) -> list[Comparison]:
        """The diff alone, for a sentence that is known to have the claim's words."""
        return self._with_diff(claim, known, Chances(1, 0, 0, 0)).conflicts

    def stances(self, claims: Sequence[Claim], *, screened: bool = False) -> list[Stance]:
        """How each post stands to its own sentence: it may quote it, or set it up to knock it down."""
        asked = [
            Asked(utterance_of(claim)._replace(speaker=None), claim.text, is_english=claim.lang == "en")
            for claim in claims
        ]
        read = self._matcher.read(asked, sure=_SURE) if screened else self._matcher.read_closely(asked)
        return list(map(stance_in, read))

    def says_no_more(self, claim: Claim, known: KnownClaim, compared: Compared) -> bool:
        """A false claim makes a longer sentence false too, but a true one does not make it true."""
        if compared.adds_figures:
            return False
        asked = Asked(
            Utterance(known.text, speaker=known.claimant),
            _dated(claim, known),
            claim.speaker,
            _in_english(claim, known),
        )
        return _covers(self._matcher.read_closely([asked])[0])

    def _borne_out(self, claim: Claim, known: KnownClaim, chances: Chances) -> Chances:
        """A speech makes claim after claim on one subject, so there the sentence must also make it alone."""
        if chances.asserts < SAME_CLAIM or not (claim.speaker or claim.recording):
            return chances
        [alone] = self._matcher.read_closely(
            [
                Asked(
                    Utterance(with_years(claim.resolved or claim.text, claim.day, known.text)),
                    known.text,
                    is_english=_in_english(claim, known),
                )
            ]
        )
        return chances if alone.asserts >= _ASSERTED_ALONE else alone

    def _with_diff(self, claim: Claim, known: KnownClaim, chances: Chances) -> Compared:
        said, post, checked = (self._reader.read([text], lang)[0] for text, lang in _sides(claim, known))
        around = " ".join(filter(None, (standalone(claim), claim.speaker, claim.place, claim.parent)))
        is_passing = partial(self._matcher.is_passing, known.text, is_english=known.lang == "en")
        words = words_of(normalise(around)), words_of(known.about)
        sides = Sides(said, post, checked, is_passing, claim.speaker, known.claimant, *words)
        return Compared(chances, tuple(diff(sides)), sides.adds_figures)
