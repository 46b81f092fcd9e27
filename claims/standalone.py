"""Rewrites a claim so that it can be read with no knowledge of who said it, where or when."""

import re
from datetime import date

from ..schemas import Claim
from ..text.languages import ENGLISH
from ..text.normalise import normalise

_HERE = re.compile(r"\bhere\b", re.IGNORECASE)
_THIS_PLACE = re.compile(
    r"\b(?:this|our|my) (?:country|nation|state|city|town|county|region)\b", re.IGNORECASE
)
_PRONOUN_I = (
    r"(?<!War )(?<!ype )(?<!hase )(?<!lass )(?<!roup )I(?! of\b)"  # not "World War I", "Francis I of"
)
_SPEAKER = re.compile(rf"^I\b(?!['’])|(?<=[a-z,] ){_PRONOUN_I}(?= [a-z])")
_NEEDS_SPEAKER = re.compile(
    rf"^(?:I|My|We|Our|You|Your)\b|\b(?:my|we|our|your|me)\b|(?<=[a-z,] ){_PRONOUN_I}\b"
)
_NEEDS_ANTECEDENT = re.compile(
    r"^(?:He|She|They|His|Her|Their|Its|It(?! (?:is|was) \w+ (?:that|to)\b)|Th(?:is|at|ese|ose))\b"
)
_RELATIVE_DATE = re.compile(
    r"\b(?:(?:last|this|next) (?:year|month|week|night|morning)|yesterday|tomorrow|tonight"
    r"|(?<!\d{3} years )(?<!illion years )ago)\b",
    re.IGNORECASE,
)
_RELATIVE_YEAR = re.compile(r"(?<!the )\b(?:in |during )?(?:last|this) year\b(?!'s)", re.IGNORECASE)


def standalone(claim: Claim) -> str:
    """The claim as a plain sentence, with who, where and when spelt out as far as they are known."""
    return as_sentence(claim.resolved or with_setting(claim.text, claim), claim.day)


def with_setting(text: str, claim: Claim) -> str:
    """With the claim's place for "here", and its speaker for "I"."""
    if claim.lang != ENGLISH:  # the Italian "I" is an article
        return text
    if place := claim.place:
        text = _THIS_PLACE.sub(lambda _: place, _HERE.sub(lambda _: f"in {place}", text))
    if speaker := claim.speaker:
        text = _SPEAKER.sub(
            lambda word: word[0] if is_quoted(word.string, word.start()) else as_written(speaker), text
        )
    return text


def is_quoted(text: str, at: int) -> bool:
    """There "I" is somebody else."""
    return sum(map(text[:at].count, '"“”')) % 2 == 1


def as_sentence(text: str, said_on: date | None) -> str:
    """All of its words, without links and emoji, and with "last year" as a year."""
    text = normalise(text)
    if text.isupper():
        text = text.capitalize()
    text = with_years(text, said_on)
    if text.count('"') % 2 or (text.startswith('"') and text.endswith('"')):
        text = text.replace('"', "")
    text = text.strip(" .!?,")
    return f"{text[:1].upper()}{text[1:]}."


def with_years(text: str, said_on: date | None, beside: str = "") -> str:
    """With "last year" as a year, unless the text that it is read `beside` speaks in that way too."""
    if not said_on or _RELATIVE_YEAR.search(beside):
        return text
    return _RELATIVE_YEAR.sub(lambda words: f"in {said_on.year - ('last' in words[0].lower())}", text)


def as_written(speaker: str) -> str:
    return speaker.title() if speaker.isupper() else speaker


def needs_speaker(text: str) -> bool:
    return bool(_NEEDS_SPEAKER.search(text) or _HERE.search(text) or _THIS_PLACE.search(text))


def needs_antecedent(text: str) -> bool:
    return bool(_NEEDS_ANTECEDENT.match(text))


def missing_context(text: str, subject: str = "") -> str | None:
    """Why this text still cannot be checked alone, if it cannot. `subject` may be a title, as "I, Robot"."""
    if " " in subject:
        text = text.replace(subject, "Subject")
    if words := _HERE.search(text) or _THIS_PLACE.search(text):
        return f'The claim needs a place, to say where "{words[0]}" is.'
    if words := _RELATIVE_DATE.search(text):
        return f'The claim needs a date, to say when "{words[0]}" was.'
    if words := _NEEDS_SPEAKER.search(text) or _NEEDS_ANTECEDENT.match(text):
        return f'The claim does not say who or what "{words[0]}" is.'
    return None
