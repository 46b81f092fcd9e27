"""Whether two differently worded sentences make one claim."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...models.lexicon import Lexicon
from ...schemas import Quantity
from ...text.quantities.movement import MOVES
from ...text.words import terms
from .dependencies import Dependencies
from .naming import Names, names_in
from .spelling import needs_a_guess, respelt
from .word_lists import NEGATION

NEAR = 0.65  # the cosine from which two wordings are compared
CLOSE = 0.75  # and from which one of them may fail to entail the other
ENTAILED = 0.8
ALSO_ENTAILED = 0.5
MOST_CONTRADICTED = 0.1
_LENGTH_RATIO = 1.6  # beyond it, one says more than the other can entail


class _Parsed(NamedTuple):
    text: str
    stems: frozenset[str]
    figures: frozenset[Hashable]
    per: frozenset[str]
    names: Names
    is_negated: bool
    directions: frozenset[str]


class Sameness:
    """Rules turn away another figure or name. What is left has to be entailed, which is dear."""

    def __init__(self, dependencies: Dependencies, lexicon: Lexicon) -> None:
        self._dependencies, self._lexicon = dependencies, lexicon
        self._read = lru_cache(4_096)(self._reading)
        self._infer = lru_cache(8_192)(lambda *pair: dependencies.entailment.infer([pair])[0])

    def could_be_one(self, first: str, second: str) -> bool:
        ours, theirs = self._both(first, second)
        fewest, most = sorted((len(ours.stems), len(theirs.stems)))
        return (
            ours.figures == theirs.figures
            and not (ours.per and theirs.per and ours.per.isdisjoint(theirs.per))
            and most <= _LENGTH_RATIO * (fewest + 1)
            and first.endswith("?") == second.endswith("?")
            and not (self._other_names(ours, theirs) and self._other_names(theirs, ours))
        )

    def seem_opposed(self, first: str, second: str) -> bool:
        """Such a pair is seldom one claim, though "not safe" is "unsafe"."""
        ours, theirs = self._both(first, second)
        moves = ours.directions and theirs.directions and ours.directions != theirs.directions
        return ours.is_negated != theirs.is_negated or bool(moves)

    def are_one(self, first: str, second: str, cosine: float) -> bool:
        """For those that could be."""
        shorter, longer = sorted(self._both(first, second), key=lambda each: (len(each.stems), each.text))
        is_rewording = (
            cosine >= CLOSE
            and not needs_a_guess(first, second, self._lexicon)
            and not needs_a_guess(second, first, self._lexicon)
            and not self.seem_opposed(first, second)
            and len(longer.stems) <= len(shorter.stems) + 1
            and not shorter.stems < longer.stems
            and self._other_names(shorter, longer) <= shorter.names.first_names
            and self._other_names(longer, shorter) <= longer.names.first_names
        )
        forth = self._infer(longer.text, shorter.text)
        if forth.contradiction > MOST_CONTRADICTED or (forth.entailment < ALSO_ENTAILED and not is_rewording):
            return False
        back = self._infer(shorter.text, longer.text)
        least, most = sorted((forth.entailment, back.entailment))
        if most < ENTAILED or back.contradiction > MOST_CONTRADICTED:
            return False
        return least >= ALSO_ENTAILED or is_rewording

    def _both(self, first: str, second: str) -> tuple[_Parsed, _Parsed]:
        lexicon = self._lexicon
        return self._read(respelt(first, lexicon, second)), self._read(respelt(second, lexicon, first))

    def _reading(self, text: str) -> _Parsed:
        (quantities,) = self._dependencies.quantity_finder.find([text])
        names = names_in(text, self._lexicon)
        return _Parsed(
            text,
            stems=frozenset(terms(" ".join(names.words))),
            figures=frozenset(filter(None, map(_figure, quantities))),
            per=frozenset(word for before, word in pairwise(names.words) if before == "per"),
            names=names,
            is_negated=len(NEGATION.findall(text)) % 2 == 1,
            directions=frozenset(MOVES[word] for word in names.words if word in MOVES),
        )

    def _other_names(self, reading: _Parsed, other: _Parsed) -> set[str]:
        return reading.names.missing_from(other.names, self._lexicon)


def _figure(quantity: Quantity) -> Hashable:
    """What has to be equal. Hedges, units and words such as "last year" are left to entailment."""
    if quantity.kind == "date":
        period = quantity.period
        return (period.start or period.end) if period else None
    if quantity.value is None or quantity.text.lower() in ("one", "first") or not quantity.value:
        return None
    if quantity.kind in ("duration", "measure") and quantity.text.lower().startswith(("a ", "an ", "one ")):
        return None
    scale = 100 if quantity.kind == "fraction" else 1
    values = (quantity.value, quantity.upper or quantity.value)
    return tuple(f"{value * scale:.10g}" for value in values)
