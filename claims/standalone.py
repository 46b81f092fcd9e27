"""Rewrites a claim so that it can be read with no knowledge of who said it, where or when."""

import re

from ..schemas import Claim
from . import wording

_HERE = re.compile(r"\bhere\b", re.IGNORECASE)
_THIS_PLACE = re.compile(
    r"\b(?:this|our|my) (?:country|nation|state|city|town|county|region)\b", re.IGNORECASE
)
_PRONOUN_I = (
    r"(?<!War )(?<!ype )(?<!hase )(?<!lass )(?<!roup )I(?! of\b)"  # not "World War I", "Francis I of"
)
_SPEAKER = re.compile(rf"^I\b(?!')|(?<=[a-z,] ){_PRONOUN_I}(?= [a-z])")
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


def standalone(claim: Claim) -> str:
    """The claim with its place, speaker and "last year" spelt out, as far as they are known."""
    text = wording.claimed(claim.text, claim.day)
    if place := claim.place:
        text = _THIS_PLACE.sub(lambda _: place, _HERE.sub(lambda _: f"in {place}", text))
    if speaker := claim.speaker:
        text = _SPEAKER.sub(lambda _: speaker.title() if speaker.isupper() else speaker, text)
    return text[:1].upper() + text[1:]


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
