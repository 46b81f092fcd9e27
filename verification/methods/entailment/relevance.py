"""Whether a passage is about the very thing that a claim is about.

An entailment model calls any two different facts a contradiction: Spain's figure and France's, this
year's and last year's. These checks keep such a passage from deciding anything.
"""

import re
from typing import NamedTuple, Self

from ....claims.figures import allows, are_comparable, are_opposed, could_both_hold, listed, overlaps
from ....claims.statements import Statement, is_named_in, words_of
from ....schemas import Quantity
from ....text.names import Name
from ....text.sentences import split_sentences
from .circumstances import other_setting, other_span

# Happens once, so another date contradicts it. Winning a cup, or raising a tax, can happen again.
_ONCE = re.compile(
    r"""\b(?:born|birth|died|death|killed|assassinated|founded|formed|established|created|built|completed|finished
    |opened|closed|shut|released|came\ out|published|premiered|debuted|launched|adopted|signed|ratified|joined
    |invented|discovered|began|started|ended|abolished|dissolved|eradicated|independen\w+|sank|fell|first|last
    |landed|reached|birthday|is\ an?\ \d{4}|was\ an?\ \d{4})\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Has one holder, so another name contradicts it. Starring in a film, or visiting a city, has many.
_ONE_HOLDER = re.compile(
    r"""\b(?:the\ capital|capital\ of|the\ (?:\w+'s\ )?(?:first|last|only|most|least|\w{3,}est)|any\ other
    |(?:directed|written|founded|invented|discovered|created|painted|composed|owned|developed)\ by
    |invented|discovered|wrote|painted|directed)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ONE_VALUE = re.compile(
    r"""\b(?:born|died|located|based|headquartered|situated|founded|formed|originated|set|only|solely|exclusively
    |(?:is|was|are|were|lies|stands)\ (?:in|on|from|an?|the))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_HAS_A_ROLE = re.compile(r"\b(?:is|was|became|works as|worked as) an? (?!only\b)[a-z]")
_NARROWING = re.compile(
    r"""\b(?:youth|young|child(?:ren)?|adults?|elderly|women|men|female|male|black|white|hispanic|asian|rural|urban
    |core|real|net|gross|median|capita|monthly|quarterly|weekly|daily|long-term|illegal|foreign|private)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(r"\b[A-Za-z]{2,}\d\w*")  # a gene, a virus or a model, which no name finder knows
_MOST_CORRECTIONS = 3


def against_support(said: Statement, passage: Statement) -> str | None:
    """Why this passage may not support the claim, whatever the model thinks."""
    for figure in said.figures:
        rivals = [other for other in passage.figures if are_comparable(figure, other)]
        if rivals and not said.is_negated and not any(allows(figure, other) for other in rivals):
            return f"it gives {listed(rivals)}, not {figure.text}"
    contrast = Contrast.between(said, passage)
    if contrast.dates and passage.dates and not said.is_negated:
        return f"it is not about {listed(contrast.dates)}"
    if missing := [name for name in contrast.names if name.kind != "other"]:
        return f"it does not mention {missing[0].text}"
    return _other_code(said, passage)


def _other_code(said: Statement, passage: Statement) -> str | None:
    written = re.sub(r"\W", "", passage.text).casefold()
    missing = (code for code in _CODE.findall(said.text) if code.casefold() not in written)
    return next((f"it does not mention {code}" for code in missing), None)


class Contrast(NamedTuple):
    """What a claim has that a passage does not."""

    names: list[Name]
    dates: list[Quantity]
    figures: list[Quantity]
    polarity: bool

    @classmethod
    def between(cls, said: Statement, passage: Statement) -> Self:
        return cls(
            said.names_missing_from(passage),
            [date for date in said.dates if not any(overlaps(date, other) for other in passage.dates)],
            [f for f in said.figures if not any(_agree(f, other) for other in passage.figures)],
            said.is_negated != passage.is_negated,
        )


def has_firm_rival(said: Statement, passage: Statement) -> bool:
    """Whether what differs can have only one right value: a figure, a date, a place, or who holds a title."""
    contrast = Contrast.between(said, passage)
    if contrast.dates or contrast.figures or any(name.kind == "place" for name in contrast.names):
        return True
    sentences = (words_of(passage.text[start:end]) for start, end in split_sentences(passage.text))
    nearest = max(sentences, key=lambda words: len(words & said.words), default=frozenset())
    return bool(_ONE_HOLDER.search(said.text)) and not all(is_named_in(name, nearest) for name in said.names)


def against_refutation(said: Statement, passage: Statement, place: str | None) -> str | None:
    """Why this passage may not refute the claim: it differs in what it is about, not in what it says."""
    if reason := _other_code(said, passage):
        return reason
    names, dates, figures, polarity = Contrast.between(said, passage)
    if names and (len(names) > 1 or figures or dates or not _excludes_others(said, names[0].start)):
        return f"it does not mention {names[0].text}"
    if dates and (figures or not passage.dates or not _dates_one_event(said, passage)):
        return f"it is not about {listed(dates)}"
    for figure in figures:
        if not any(are_comparable(figure, other) for other in passage.figures):
            return f"it has no figure to set against {figure.text}"
    if figures:
        return (
            _other_measure(said, passage, figures)
            or other_setting(said, passage, place)
            or other_span(said, passage, figures)
        )
    if names or dates or polarity:
        return None
    if any(figure.text not in passage.text for figure in said.figures):
        return "its figures agree with the claim, once rounding is allowed for"
    if said.names and said.names[0].kind == "person" and _HAS_A_ROLE.search(said.text):
        return "a person can be more than one thing"
    return None


def corrections(said: Statement, passage: Statement) -> list[str]:
    """The claim with the passage's own figure or date put in, in each way that it could be.

    If the passage confirms none of them, its figure is of something else: where water boils, not freezes.
    """
    contrast = Contrast.between(said, passage)
    wrong = sorted([*contrast.figures, *contrast.dates], key=lambda quantity: -quantity.start)
    texts = [said.text] if wrong else []
    for quantity in wrong:
        others = passage.dates if quantity.kind == "date" else passage.figures
        rivals = [other for other in others if are_comparable(quantity, other)]
        if any(are_opposed(quantity, rival) for rival in rivals):
            return []  # the fault is in the verb
        texts = [
            text[: quantity.start] + rival.text + text[quantity.end :] for text in texts for rival in rivals
        ]
        del texts[_MOST_CORRECTIONS:]
    return texts


def renamings(said: Statement, passage: Statement) -> list[str]:
    """The same for the name that the passage lacks. Its own names of that kind are tried first."""
    wrong = said.names_missing_from(passage)[0]
    rivals = sorted(passage.names_missing_from(said), key=lambda name: name.kind != wrong.kind)
    before, after = said.text[: wrong.start], said.text[wrong.start + len(wrong.text) :]
    return list(dict.fromkeys(before + rival.text + after for rival in rivals))[:_MOST_CORRECTIONS]


def _other_measure(said: Statement, passage: Statement, figures: list[Quantity]) -> str | None:
    """Youth unemployment is not unemployment, whichever of the two has the narrower word."""
    for narrow, wide in ((said, passage), (passage, said)):
        for word in _NARROWING.findall(narrow.text):
            if not words_of(word) <= wide.words:
                return (
                    f'only one of the two says "{word}", so its figure may not be that of {listed(figures)}'
                )
    return None


def _agree(figure: Quantity, other: Quantity) -> bool:
    return are_comparable(figure, other) and could_both_hold(figure, other)


def _dates_one_event(said: Statement, passage: Statement) -> bool:
    """A bridge may be completed one year and opened the next. A life's dates often stand with no verb."""
    events = _ONCE.findall(said.text)
    return any(
        event.lower() in ("born", "died", "birthday") or words_of(event) <= passage.words for event in events
    )


def _excludes_others(said: Statement, name_start: int) -> bool:
    is_subject = name_start == said.names[0].start and len(words_of(said.text[:name_start])) == 0
    return bool(
        _ONE_HOLDER.search(said.text) or (not is_subject and _ONE_VALUE.search(said.text[:name_start]))
    )
