"""spaCy's tagger, loaded once for a process."""

import threading
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from ..spacy_models import import_spacy, load_pipeline
from .tokens import OPAQUE, Tokens

if TYPE_CHECKING:
    from spacy.language import Language

_UNUSED = ("parser", "senter", "attribute_ruler", "lemmatizer", "ner")
_LONGEST_WORD = 40
_lock = threading.Lock()


@cache
def _pipeline() -> "Language":
    return load_pipeline(exclude=_UNUSED)


def tag(windows: Iterable[tuple[Tokens, range]]) -> list[list[str]]:
    """The Penn Treebank tags of each run of tokens."""
    document = import_spacy().tokens.Doc
    # Outside a memory zone spaCy keeps every word it has seen, and a stream never ends.
    with _lock, _pipeline().memory_zone():
        vocab = _pipeline().vocab
        docs = (document(vocab, [_for_tagger(tokens, at) for at in window]) for tokens, window in windows)
        return [[token.tag_ for token in doc] for doc in _pipeline().pipe(docs, batch_size=64)]


def _for_tagger(tokens: Tokens, at: int) -> str:
    if tokens[at] == OPAQUE:
        return "X"
    word = tokens.written(at) if tokens.capitals_mark_names else tokens[at]
    return word[:_LONGEST_WORD].encode(errors="replace").decode()  # spaCy refuses lone surrogates
