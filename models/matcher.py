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


def asked_later(claim: str) -> Asked:
    """The matcher is also taught this question, where `asserts` means that a rating would still hold."""
    return Asked(Utterance("The same again, years later."), claim)


class Matcher:
    """A small model screens each pair, and the large one reads those that may assert or deny the claim."""

    def __init__(self, name: str = "default", threads: int | None = None, device: str = "cpu") -> None:
        folder = adapter_folder("matcher", name)
        self._model = PairClassifier(folder, threads, device)
        if self._model.manifest.task != "matcher":
            raise SetupError(f"{folder} holds a {self._model.manifest.task} model, not a matcher.")
        self._screen = PairClassifier(adapter_folder("screen"), threads, device)

    def read(self, asked: Sequence[Asked], *, near: Sequence[bool] = (), sure: float = inf) -> list[Chances]:
        """The screen cannot turn away a pair marked `near`. Its `asserts` stands from the chance `sure`."""
        pairs = [each.as_pair() for each in asked]
        chances = _chances(self._screen, pairs)
        marked = zip(pairs, near or [False] * len(pairs), strict=True)
        close = [pair for pair, is_near in marked if is_near or _is_open(chances[pair], sure)]
        for pair, large in _chances(self._model, close).items():
            # To miss a debunk is the worst mistake, so where only the screen sees one, the two are averaged.
            is_disputed = chances[pair].denies >= _A_DENIAL > large.denies
            mean = Chances(
                *((first + second) / 2 for first, second in zip(chances[pair], large, strict=True))
            )
            chances[pair] = mean if is_disputed else large
        return [chances[pair] for pair in pairs]

    def read_closely(self, asked: Sequence[Asked]) -> list[Chances]:
        """By the large model alone."""
        return [Chances(**each) for each in self._model.chances([each.as_pair() for each in asked])]

    def is_passing(self, claim: str) -> bool:
        """Whether the claim is about how things stand, as a rate or a death is, and a cure is not."""
        return self.read_closely([asked_later(claim)])[0].asserts < _LASTING


def _is_open(screened: Chances, sure: float) -> bool:
    return screened.asserts + screened.denies >= WORTH_READING and screened.asserts < sure


def _chances(model: PairClassifier, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Chances]:
    return {pair: Chances(**each) for pair, each in zip(pairs, model.chances(pairs), strict=True)}


def _tidied(text: str) -> str:
    return " ".join(_LINK.sub(" ", html.unescape(text)).translate(_MARKS).split())


def _named(speaker: str) -> str:
    return (speaker.title() if speaker.isupper() else speaker)[:60]
