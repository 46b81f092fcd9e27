"""The `quantities` task: each row's quantities, scored against labelled spans and values."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from difflib import SequenceMatcher
from typing import Any

from ..files import parse_date
from ..schemas import BadRecordError, SetupError
from ..streams.settings import Settings
from ..text.quantities import load_quantity_finder
from .examples import Example
from .metrics import Figure, mean_figure
from .task import Prediction, Predictor, Task

Span = Mapping[str, Any]
"""A quantity as JSON. A labelled one has `text`, `start` and `end`, and perhaps its meaning."""

_COMPARED_IF_LABELLED = ("unit", "currency", "per", "bound", "direction", "role", "counted")


class Quantities(Task):
    """A row's label is 1 if it has a quantity. The methods are rules, so the score is 0 or 1 as well."""

    @contextmanager
    def predictor(self, method: str, settings: Settings) -> Iterator[Predictor]:
        finder = load_quantity_finder(method)

        def predict(examples: Sequence[Example]) -> list[Prediction]:
            found = finder.find(
                [example.text for example in examples], [_date(example) for example in examples]
            )
            return [
                {
                    "label": int(bool(quantities)),
                    "score": float(bool(quantities)),
                    "quantities": [quantity.model_dump(mode="json") for quantity in quantities],
                }
                for quantities in found
            ]

        yield predict

    def answer(self, example: Example) -> list[Span]:
        labelled = example.fields.get("quantities")
        if not isinstance(labelled, list):
            raise BadRecordError('it needs "quantities", a list such as [{"text": "40%", "value": 40}]')
        spans: list[Span] = []
        for item in labelled:
            spans.append(_located(item, example.text, after=spans[-1]["end"] if spans else 0))
        return spans

    def figures(self, answers: Sequence[Any], predictions: Sequence[Prediction]) -> list[Figure]:
        rows = [
            (labelled, prediction["quantities"])
            for labelled, prediction in zip(answers, predictions, strict=True)
            if labelled or prediction["quantities"]  # agreeing on nothing earns nothing
        ]
        if not rows:
            raise SetupError("There is nothing to score: no row has a quantity, labelled or found.")
        figures = [
            mean_figure("fuzzy_match", [fuzzy_match(*row) for row in rows]),
            mean_figure("jaccard", [jaccard(*row) for row in rows]),
        ]
        valued = [row for row in rows if any(map(_has_meaning, row[0]))]
        if valued:
            figures.append(mean_figure("value_accuracy", [value_accuracy(*row) for row in valued]))
        return figures


def fuzzy_match(labelled: Sequence[Span], found: Sequence[Span]) -> float:
    """The mean likeness of paired spans' texts, where a missed or spurious span scores 0."""
    pairs = _paired(labelled, found)
    likeness = sum(SequenceMatcher(None, right["text"], given["text"]).ratio() for right, given in pairs)
    return likeness / (len(labelled) + len(found) - len(pairs))


def jaccard(labelled: Sequence[Span], found: Sequence[Span]) -> float:
    """The words and marks inside both sets of spans, as a share of those inside either."""
    right, given = _word_places(labelled), _word_places(found)
    return len(right & given) / max(1, len(right | given))


def value_accuracy(labelled: Sequence[Span], found: Sequence[Span]) -> float:
    """The share of the labelled quantities that were found and read rightly."""
    pairs = _paired(labelled, found)
    agreed = sum(_has_meaning(right) and _agrees(right, given) for right, given in pairs)
    return agreed / sum(map(_has_meaning, labelled))


def _paired(labelled: Sequence[Span], found: Sequence[Span]) -> list[tuple[Span, Span]]:
    """Overlapping spans, one to one, the largest overlap first."""
    overlaps = [
        (-overlap, i, j)
        for i, right in enumerate(labelled)
        for j, given in enumerate(found)
        if (overlap := min(right["end"], given["end"]) - max(right["start"], given["start"])) > 0
    ]
    partners: dict[int, int] = {}
    for _, i, j in sorted(overlaps):
        if i not in partners and j not in partners.values():
            partners[i] = j
    return [(labelled[i], found[j]) for i, j in partners.items()]


def _word_places(spans: Sequence[Span]) -> set[int]:
    return {span["start"] + word.start() for span in spans for word in re.finditer(r"\w+|\S", span["text"])}


def _has_meaning(span: Span) -> bool:
    return "kind" in span or "value" in span


def _agrees(right: Span, given: Span) -> bool:
    for field in ("value", "upper"):
        wanted, read = right.get(field), given[field]
        if (wanted is None) != (read is None) or (wanted is not None and not _close(wanted, read)):
            return False
    days = right.get("period") or {}
    return all(
        right[field] == given[field] for field in ("kind", *_COMPARED_IF_LABELLED) if field in right
    ) and all(days[end] == (given["period"] or {}).get(end) for end in ("start", "end") if end in days)


def _close(wanted: float, read: float) -> bool:
    return math.isclose(wanted, read, rel_tol=1e-5)


def _located(item: object, text: str, after: int) -> Span:
    """A labelled quantity with its offsets and text, of which it may have brought only one."""
    span = {"text": item} if isinstance(item, str) else item
    if not isinstance(span, dict):
        raise BadRecordError("each quantity must be a string or an object")
    for field in ("value", "upper"):
        number = span.get(field)
        if number is not None and not (isinstance(number, int | float) and abs(number) < 1e300):
            raise BadRecordError(f"a quantity's {field} must be a number")
    if not isinstance(span.get("period") or {}, dict):
        raise BadRecordError('a quantity\'s period must be an object such as {"start": "2020-01-01"}')
    start, end, written = span.get("start"), span.get("end"), span.get("text")
    if start is None and isinstance(written, str):
        start = text.find(written, after) if written in text[after:] else text.find(written)
        end = start + len(written)
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
        raise BadRecordError("a quantity is not in the text; give its exact text, or its start and end")
    return {**span, "start": start, "end": end, "text": text[start:end]}


def _date(example: Example) -> date | None:
    moment = parse_date(example.fields.get("date"))
    return moment.date() if moment else None
