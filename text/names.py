"""The people, places and organisations that a text names."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from .spacy_models import load_pipeline

if TYPE_CHECKING:
    from spacy.tokens import Doc

NameKind = Literal["person", "place", "other"]

_KINDS: dict[str, NameKind] = {"PERSON": "person", "GPE": "place", "LOC": "place"}
_NUMERIC = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_PROPER_NOUNS = ("NNP", "NNPS")


class Name(NamedTuple):
    text: str
    kind: NameKind
    start: int


class NameFinder:
    def __init__(self) -> None:
        self._pipeline = load_pipeline(exclude=("parser", "senter", "attribute_ruler", "lemmatizer"))
        self._lock = threading.Lock()

    def find(self, texts: Sequence[str]) -> list[tuple[Name, ...]]:
        """Named entities, and the proper nouns that the entity recogniser passed over, in order."""
        # Outside a memory zone spaCy keeps every word it has seen, and a stream never ends.
        with self._lock, self._pipeline.memory_zone():
            return [_names_in(document) for document in self._pipeline.pipe(texts, batch_size=32)]


def _names_in(document: "Doc") -> tuple[Name, ...]:
    names = [
        Name(entity.text, _KINDS.get(entity.label_, "other"), entity.start_char)
        for entity in document.ents
        if entity.label_ not in _NUMERIC
    ]
    names += [
        Name(token.text, "other", token.idx)
        for token in document
        if token.tag_ in _PROPER_NOUNS and not token.ent_type_ and token.text[0].isupper()
    ]
    return tuple(sorted(names, key=lambda name: name.start))
