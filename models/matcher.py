"""Whether a sentence, read in its post, asserts a claim, denies it, discusses it, or is about another."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..schemas import SetupError
from .adapters import PairClassifier, adapter_folder

MAX_TOKENS = 224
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


class Matcher:
    def __init__(self, name: str = "default", threads: int | None = None, device: str = "cpu") -> None:
        folder = adapter_folder("matcher", name)
        self._model = PairClassifier(folder, threads, device)
        if self._model.manifest.labels != LABELS:
            raise SetupError(f"{folder} holds a {self._model.manifest.task} model, not a matcher.")

    def read(self, asked: Sequence[Asked]) -> list[Chances]:
        pairs = [each.as_pair() for each in asked]
        distinct = list(dict.fromkeys(pairs))
        chances = dict(zip(distinct, self._model.chances(distinct), strict=True))
        return [Chances(**chances[pair]) for pair in pairs]


def _tidied(text: str) -> str:
    return " ".join(_LINK.sub(" ", html.unescape(text)).translate(_MARKS).split())


def _named(speaker: str) -> str:
    return (speaker.title() if speaker.isupper() else speaker)[:60]
