"""Whether a sentence, read in its post, asserts a claim, denies it, discusses it, or is about another."""

import html
import re
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from ..schemas import SetupError
from .adapters import PairClassifier, adapter_folder

MAX_TOKENS = 224
WORTH_READING = 0.25  # the screen's chance of `asserts` or `denies`; below it, it never gives a verdict
_A_DENIAL = 0.6
_LASTING = 0.7
_AROUND_CHARS, _SENTENCE_CHARS, _CLAIM_CHARS = 260, 420, 320
_LINK = re.compile(r"(?:https?://|\bpic\.twitter\.com/)\S*")
_MARKS = str.maketrans("«»‘’“”", '""\'\'""')  # the first two mark the sentence, so no post may hold them

_Pair = tuple[str, str]


class Utterance(NamedTuple):
    sentence: str
    before: str = ""
    after: str = ""
    speaker: str | None = None
    parent: str | None = None  # what it replies to


class Chances(NamedTuple):
    asserts: float
    denies: float
    discusses: float
    unrelated: float


class Asked(NamedTuple):
    utterance: Utterance
    claim: str
    claimant: str | None = None
    is_english: bool = True  # both the sentence and the claim

    def as_pair(self) -> tuple[str, str]:
        """The two texts that the model reads. Emoji, case and punctuation stay, as they carry the tone."""
        sentence, before, after, speaker, parent = (_tidied(part or "") for part in self.utterance)
        parts = [
            parent and f"(In reply to: {parent[:_AROUND_CHARS]})",
            speaker and f"{_named(speaker)}:",
            before[-_AROUND_CHARS:],
            f"« {sentence[:_SENTENCE_CHARS]} »",
            after[:_AROUND_CHARS],
        ]
        claimant = f"{_named(_tidied(self.claimant))}: " if self.claimant else ""
        return " ".join(filter(None, parts)), claimant + _tidied(self.claim)[:_CLAIM_CHARS]


LABELS = Chances._fields


def asked_later(claim: str, *, is_english: bool = True) -> Asked:
    """The matcher is also taught this question, where `asserts` means that a rating would still hold."""
    return Asked(Utterance("The same again, years later."), claim, is_english=is_english)


class Matcher:
    """A small model screens each pair, and the large one reads those that may assert or deny the claim."""

    def __init__(
        self,
        name: str = "default",
        threads: int | None = None,
        device: str = "cpu",
        multilingual: str | None = None,
    ) -> None:
        """`multilingual` names the model for pairs that are not all English. It has no screen."""
        self._model = _loaded("matcher", name, threads, device)
        self._multilingual = (
            _loaded("multilingual_matcher", multilingual, threads, device) if multilingual else None
        )
        self._screen = PairClassifier(adapter_folder("screen"), threads, device)

    def read(self, asked: Sequence[Asked], *, near: Sequence[bool] = (), sure: float = inf) -> list[Chances]:
        """The screen cannot turn away a pair marked `near`. Its `asserts` stands from the chance `sure`."""
        marked = zip(asked, near or [False] * len(asked), strict=True)
        screened = self._screened(
            [(each.as_pair(), is_near) for each, is_near in marked if not self._is_foreign(each)], sure
        )
        others = iter(self.read_closely([each for each in asked if self._is_foreign(each)]))
        return [next(others) if self._is_foreign(each) else screened[each.as_pair()] for each in asked]

    def _screened(self, marked: Sequence[tuple[_Pair, bool]], sure: float) -> dict[_Pair, Chances]:
        chances = _chances(self._screen, [pair for pair, _ in marked])
        close = [pair for pair, is_near in marked if is_near or _is_open(chances[pair], sure)]
        for pair, large in _chances(self._model, close).items():
            # To miss a debunk is the worst mistake, so where only the screen sees one, the two are averaged.
            is_disputed = chances[pair].denies >= _A_DENIAL > large.denies
            mean = Chances(
                *((first + second) / 2 for first, second in zip(chances[pair], large, strict=True))
            )
            chances[pair] = mean if is_disputed else large
        return chances

    def read_closely(self, asked: Sequence[Asked]) -> list[Chances]:
        """By the large model alone."""
        english = _chances(self._model, [each.as_pair() for each in asked if not self._is_foreign(each)])
        foreign = [each.as_pair() for each in asked if self._is_foreign(each)]
        others = _chances(self._multilingual, foreign) if self._multilingual else {}
        return [(others if self._is_foreign(each) else english)[each.as_pair()] for each in asked]

    def is_passing(self, claim: str, *, is_english: bool = True) -> bool:
        """Whether the claim is about how things stand, as a rate or a death is, and a cure is not."""
        return self.read_closely([asked_later(claim, is_english=is_english)])[0].asserts < _LASTING

    def _is_foreign(self, asked: Asked) -> bool:
        return self._multilingual is not None and not asked.is_english


def _loaded(task: str, name: str, threads: int | None, device: str) -> PairClassifier:
    folder = adapter_folder(task, name)
    model = PairClassifier(folder, threads, device)
    if model.manifest.task != task:
        raise SetupError(f"{folder} holds a {model.manifest.task} model, not a {task}.")
    return model


def _is_open(screened: Chances, sure: float) -> bool:
    return screened.asserts + screened.denies >= WORTH_READING and screened.asserts < sure


def _chances(model: PairClassifier, pairs: Sequence[_Pair]) -> dict[_Pair, Chances]:
    return {pair: Chances(**each) for pair, each in zip(pairs, model.chances(pairs), strict=True)}


def _tidied(text: str) -> str:
    return " ".join(_LINK.sub(" ", html.unescape(text)).translate(_MARKS).split())


def _named(speaker: str) -> str:
    return (speaker.title() if speaker.isupper() else speaker)[:60]
