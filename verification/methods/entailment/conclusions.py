"""Turns the judgements of a claim's premises into a finding, with its explanation."""

from collections.abc import Sequence
from textwrap import shorten

from ....claims.figures import listed
from ....claims.statements import words_of
from ....schemas import Evidence
from ....text.sentences import split_sentences
from ...finding import MAX_EVIDENCE, Finding
from .excerpts import coverage, excerpt
from .judgements import LIKELY, Judgement

_BEARING_CHANCE = 0.2
_BEARING_COVERAGE = 0.7
_LONGEST_QUOTE = 240


def conclude(judgements: Sequence[Judgement], method: str) -> Finding | None:
    """Nothing, if none of the premises bears on the claim."""
    ranked = sorted(judgements, key=lambda each: (not each.decides, -each.confidence))
    if not ranked or not ranked[0].decides:
        return _unverified([each for each in ranked if _bears_on_it(each)], method)
    best = ranked[0]
    for other in ranked:
        if other.label != best.label and not other.obstacle and other.confidence >= LIKELY:
            both = (*shown(best)[:3], *shown(other)[:2])
            if not other.decides:
                return Finding("unverified", 0.5, method, "The evidence points both ways.", both)
            explanation = f"The evidence disagrees. {explained(best)} {explained(other)}"
            return Finding("disputed", other.confidence, method, explanation, both)
    return Finding(best.label, best.confidence, method, explained(best), shown(best))


def _bears_on_it(judgement: Judgement) -> bool:
    premise = judgement.premise
    is_on_it = coverage(words_of(premise.hypothesis), premise.text) >= _BEARING_COVERAGE
    return is_on_it or judgement.confidence >= _BEARING_CHANCE


def _unverified(bearing: Sequence[Judgement], method: str) -> Finding | None:
    if not bearing:
        return None
    evidence = tuple(shown(each)[0] for each in bearing)
    if obstacle := bearing[0].obstacle:
        explanation = f"The closest passage does not settle this: {obstacle}."
        return Finding("unverified", 0.0, method, explanation, evidence)
    explanation = "The closest evidence does not settle this claim."
    if bearing[0].compared and bearing[0].label == "refuted":
        explanation = f"{explained(bearing[0])} It is not certain that both are about the same thing."
    return Finding("unverified", bearing[0].confidence, method, explanation, evidence)


def shown(judgement: Judgement) -> tuple[Evidence, ...]:
    """The passages that were read, cut to their sentences on the claim or with the figure that decided."""
    words = _telling_words(judgement)
    return tuple(excerpt(each, words) for each in judgement.premise.passages[:MAX_EVIDENCE])


def explained(judgement: Judgement) -> str:
    passages, compared = judgement.premise.passages, judgement.compared
    sources = [f'"{each.title}"' if each.title else each.publisher or "the passage" for each in passages]
    *others, last = dict.fromkeys(sources)
    source = f"Read together, {', '.join(others)} and {last}" if others else last[0].upper() + last[1:]
    ending = "" if others else "s"
    if compared and judgement.label == "refuted":
        return f"{source} give{ending} {compared[0].given.text}, not {compared[0].stated.text}."
    if compared:
        given = listed([each.given for each in compared])
        return f"{source} confirm{ending} the claim, and give{ending} {given}."
    verb = "confirm" if judgement.label == "supported" else "contradict"
    return f"{source} {verb}{ending} the claim: “{_quote(judgement)}”"


def _telling_words(judgement: Judgement) -> frozenset[str]:
    given = (each.given.text for each in judgement.compared)
    return words_of(" ".join([judgement.premise.hypothesis, *given]))


def _quote(judgement: Judgement) -> str:
    """The sentence with most of the claim's words. Those of the title, which all are about, count least."""
    passages, words = judgement.premise.passages, _telling_words(judgement)
    own = words - words_of(passages[0].title)
    sentences = [each.text[start:end] for each in passages for start, end in split_sentences(each.text)]
    best = max(sentences, key=lambda text: (coverage(own, text), coverage(words, text)), default="")
    return shorten(best, _LONGEST_QUOTE, placeholder=" …")
