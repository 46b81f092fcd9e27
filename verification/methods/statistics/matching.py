"""Which series a claim's own words mean, when they are not the series' name.

The encoder finds the nearest names. The entailment model must then find that the phrase and the name each
imply the other: "youth unemployment" implies "unemployment", but not the reverse.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....evidence.statistics.places import known_places, place_key
from ....evidence.statistics.series import Heading
from ...dependencies import Dependencies
from .names import BASES, Name, names_of, subject_of
from .parsing.items import Clause, Item
from .parsing.tagging import words_of

# "Loose" is a name that says more than the phrase, but means it by its definition. It never refutes.
Likeness = Literal["same", "loose"]

_ON_THE_SUBJECT = 0.35  # the cosine to a name of all a sentence's own words
_NEAR = 0.42  # of a phrase to a name
_SURE, _SAME_GROUP, _SAME, _LOOSE = 0.98, 0.9, 0.8, 0.7  # probabilities of entailment
_NEAR_FOR_ONE_WORD = 0.55  # the entailment model takes "jobs" for the labour force
_SHORTLIST = 8
_PHRASES_TRIED = 3
_MAX_CHUNKS = 5  # a clause with more is not a statistic
_MAX_DEFINITION_CHARS = 240
_FRAME = "The figure for {} is 12."  # the same for every claim, so that answers can be remembered
_CONTENT = ("NARROW", "TERM")
_MAY_BE_CONTENT = ("AGENT", "NEUTRAL", "LIVE", "PEOPLE", "RATE", "UNREAL", "HOLDS", "RHETORIC")


class Match(NamedTuple):
    heading: Heading
    name: Name
    phrase: str
    tokens: frozenset[int]  # of the phrase's words in the sentence
    cosine: float


class SeriesMatcher:
    def __init__(self, names: Sequence[tuple[Heading, Name]], dependencies: Dependencies) -> None:
        self._names, self._dependencies = names, dependencies
        self._implies = lru_cache(20_000)(self._infer)

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return self._dependencies.encoder.encode([name.phrase for _, name in self._names])

    @cached_property
    def _namesakes(self) -> list[list[int]]:
        """Names with the same main words, as "unemployment" and "unemployment rate", are found together."""
        rows: dict[frozenset[str], list[int]] = defaultdict(list)
        for row, (_, name) in enumerate(self._names):
            rows[name.subject].append(row)
        return [each for each in rows.values() if len({self._names[row][1].phrase for row in each}) > 1]

    def is_on_the_subject(self, text: str) -> bool:
        """One pass of the encoder, over the words that are neither grammar, names nor numbers."""
        own = [
            item
            for item in words_of(text)
            if not item.roles or item.has("LIVE", "AGENT", *_CONTENT) or "outof" in item.terms
        ]
        said = [item.text for item in own if item.text[0].isalpha() and not _is_proper_name(item)]
        if not said:
            return False
        vector = self._dependencies.encoder.encode([" ".join(said)])[0]
        return float((self._vectors @ vector).max()) >= _ON_THE_SUBJECT

    def nearest(self, clause: Clause, bases: set[str]) -> list[Match]:
        """The names nearest to any phrase of the clause, best first. `bases` are those that it may state."""
        # A phrase that leaves out more than one of these could not be all that the clause is about.
        nominal = {item.at for item in clause if _is_nominal(item)}
        whole = (words for words in _phrases(clause) if len(nominal - {item.at for item in words}) < 2)
        phrases = {_written(words): words for words in whole}
        if not phrases:
            return []
        texts = list(phrases)
        cosines = self._vectors @ self._dependencies.encoder.encode(texts).T
        for rows in self._namesakes:
            cosines[rows] = cosines[rows].max(axis=0)
        best, is_of_everyone = (
            cosines.max(axis=1),
            not any(item.has("NARROW") or (item.is_name and not item.roles) for item in clause),
        )
        matches: dict[tuple[tuple[str, str], str, str], Match] = {}
        for row in np.argsort(-best, kind="stable"):
            heading, name = self._names[row]
            if best[row] < _NEAR or len({key for key, _, _ in matches}) == _SHORTLIST:
                break
            if not name.required & BASES.keys() <= bases or (is_of_everyone and _groups(name.phrase)):
                continue
            for column in np.argsort(-cosines[row], kind="stable")[:_PHRASES_TRIED]:
                text, cosine = texts[column], float(cosines[row, column])
                tokens = frozenset(item.at for item in phrases[text])
                # The name itself with more words is another measure.
                if cosine >= _NEAR and not _has_name_of(heading, name, text):
                    key = heading.key, name.derivation
                    matches[key, text, name.phrase] = Match(heading, name, text, tokens, cosine)
        return sorted(matches.values(), key=lambda match: -match.cosine)

    def likeness(self, match: Match) -> Likeness | None:
        phrase, name = _FRAME.format(match.phrase), _FRAME.format(match.name.phrase)
        own = subject_of(match.phrase)
        if self._names_another(own, match.name) or (backwards := self._implies(name, phrase)) < _LOOSE:
            return None
        both = min(backwards, self._implies(phrase, name))
        is_one_word = len(own) == 1 and match.cosine < _NEAR_FOR_ONE_WORD
        said, named = _groups(match.phrase), _groups(match.name.phrase)
        if (is_one_word and both < _SURE) or (named - said and both < _SAME_GROUP):
            return None
        if len(own) == 1 and own < match.name.subject:
            # "Crime" is not violent crime, but to "have electricity" is to have access to it.
            return "same" if both >= _SAME and " " in match.phrase else None
        if both >= _SAME:
            return "same"
        if both < _LOOSE and (definition := match.heading.definition):
            first = definition.partition(". ")[0][:_MAX_DEFINITION_CHARS].rstrip(".")
            both = self._implies(f"{first}. {phrase}", name)
        return "loose" if both >= _LOOSE else None

    def _names_another(self, own: frozenset[str], name: Name) -> bool:
        """Where other series' names say "employment", it is a term of art, and not the labour force."""
        if len(own) > 1 or own & name.subject:
            return False
        others = {each.subject for _, each in self._names if each.subject.isdisjoint(name.subject)}
        return sum(own <= other for other in others) > 1

    def _infer(self, premise: str, hypothesis: str) -> float:
        return self._dependencies.entailment.infer([(premise, hypothesis)])[0].entailment


def _has_name_of(heading: Heading, name: Name, phrase: str) -> bool:
    others = (each for each in names_of(heading) if each.derivation == name.derivation)
    return any(subject_of(phrase) >= each.subject for each in others)


def _is_proper_name(item: Item) -> bool:
    return item.is_name and ((item.at > 0 and not item.written) or place_key(item.text) in known_places())


def _groups(phrase: str) -> set[str]:
    return {item.text for item in words_of(phrase) if item.has("SUBGROUP")}


def _is_content(item: Item) -> bool:
    return bool(item.tag and item.terms) or (item.has(*_CONTENT) and not item.has("BASIS"))


def _phrases(clause: Clause) -> Iterator[list[Item]]:
    """Each run of the clause's own words, without its figures, places and dates. Compounds are kept whole."""
    words = [
        item
        for item in clause
        if _is_content(item) or item.has("PLAIN", *_MAY_BE_CONTENT) or item.text == "without"
    ]
    chunks: list[list[int]] = []
    for number, item in enumerate(words):
        if item.has("PLAIN"):
            continue
        last = words[number - 1] if chunks and chunks[-1][-1] == number - 1 else None
        if last and last.at + 1 == item.at and _is_nominal(last) and _is_nominal(item):
            chunks[-1].append(number)
        else:
            chunks.append([number])
    has_content = [any(_is_content(words[n]) for n in chunk) for chunk in chunks]
    if sum(has_content) <= _MAX_CHUNKS:
        for first, last_chunk in combinations_with_replacement(range(len(chunks)), 2):
            is_cut = first > 0 and words[chunks[first - 1][-1]].text in ("out of", "without")
            if last_chunk - first < _MAX_CHUNKS and any(has_content[first : last_chunk + 1]) and not is_cut:
                yield words[chunks[first][0] : chunks[last_chunk][-1] + 1]


def _is_nominal(item: Item) -> bool:
    return item.has("NARROW") or (not item.roles and not item.is_name)


def _written(words: Sequence[Item]) -> str:
    """Without the prepositions that a figure or a place has left hanging."""
    kept = [
        item
        for item, following in zip(words, [*words[1:], None], strict=True)
        if not item.has("PLAIN") or (following and following.at == item.at + 1 and item.text.isalpha())
    ]
    return " ".join(item.written or item.text for item in kept).replace(" '", "'")
