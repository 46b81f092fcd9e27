"""Q2FC's quantity labelling: the union of regular expressions, spaCy's entities and words of change."""

import re
import threading
from collections.abc import Iterable, Sequence
from datetime import date

from ...schemas import Quantity
from ...schemas.quantities import Kind
from ..spacy_models import load_pipeline
from .context import add_periods
from .scanner import scan
from .tokens import Tokens

_ENTITY_KINDS: dict[str, Kind] = {
    "DATE": "date",
    "TIME": "time",
    "PERCENT": "percent",
    "MONEY": "money",
    "QUANTITY": "measure",
    "ORDINAL": "ordinal",
    "CARDINAL": "count",
}
_NUMBER = r"\d+(?:[.,]\d+)*+(?:\ (?:hundred|thousand|million|billion|trillion)\b)?"
_PATTERN = re.compile(
    rf"""(?P<money>[$€£₹]\ ?{_NUMBER})
    | (?<![\w.,-])(?: (?P<percent>{_NUMBER}\ ?(?:%|per\ ?cent\b)) | (?P<count>{_NUMBER}\b) )
    | \b(?P<multiple>twice|thrice|half|(?:doubl|tripl|quadrupl|halv)(?:e|es|ed|ing))\b
    | \b(?P<change>(?:increas|decreas|declin|reduc)(?:e|es|ed|ing)|rise[sn]?|rose|f[ae]ll|fallen|grew)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PATTERN_KINDS: tuple[Kind, ...] = ("money", "percent", "count", "multiple", "change")
_UNUSED = ("tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer")
_PIECE = 2000  # characters given to spaCy at once; its tokenizer is slow on very long words

Span = tuple[int, int, Kind]


class Q2FCFinder:
    """The published method gives spans only. Each span's value is the first that the patterns read in it."""

    def __init__(self) -> None:
        self._pipeline = load_pipeline(exclude=_UNUSED)
        self._lock = threading.Lock()

    def find(
        self, texts: Sequence[str], dates: Sequence[date | None] | None = None
    ) -> list[tuple[Quantity, ...]]:
        spans = [_matches(text) for text in texts]
        pieces = (
            (text[offset : offset + _PIECE].encode(errors="replace").decode(), (row, offset))
            for row, text in enumerate(texts)
            for offset in range(0, len(text), _PIECE)
        )
        with self._lock, self._pipeline.memory_zone():
            for doc, (row, offset) in self._pipeline.pipe(pieces, as_tuples=True, batch_size=64):
                spans[row] += [
                    (offset + entity.start_char, offset + entity.end_char, _ENTITY_KINDS[entity.label_])
                    for entity in doc.ents
                    if entity.label_ in _ENTITY_KINDS
                ]
        days = [None] * len(texts) if dates is None else dates
        return [
            tuple(_valued(text, span, day) for span in _union(found))
            for text, found, day in zip(texts, spans, days, strict=True)
        ]


def _matches(text: str) -> list[Span]:
    return [
        (match.start(), match.end(), next(kind for kind in _PATTERN_KINDS if match[kind]))
        for match in _PATTERN.finditer(text)
    ]


def _union(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1], span[2] == "count")):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, kind))
    return merged


def _valued(text: str, span: Span, day: date | None) -> Quantity:
    start, end, kind = span
    tokens = Tokens(text[start:end])
    readings = scan(tokens, date(day.year, day.month, day.day) if day else None)
    if not readings:
        return Quantity(text=tokens.text, start=start, end=end, kind=kind)
    add_periods(tokens, readings[:1])
    return readings[0].quantity(tokens).model_copy(update={"text": tokens.text, "start": start, "end": end})
