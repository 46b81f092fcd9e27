"""Trims a sentence to what it states, so that two wordings of one claim can be compared."""

import re
from datetime import date

from ..text.normalise import HANDLE, normalise

_LEAD_IN = re.compile(
    rf"""^\W*(?:
        {HANDLE}\W*
      | (?:did\ (?:you|u)\ know|today\ i\ learn(?:ed|t)|til|(?:friendly\ |a\ )?reminder|remember
          |the\ (?:fact|truth)\ is|everyone\ knows|(?:we|you)\ (?:all\ )?know|(?:i|we)\ (?:think|believe)
          |(?:it\ )?turns\ out
        )(?:\ that\b|[,:]|(?=\s))
      | (?:also|yes|well|now|look|honestly|actually|in\ fact|by\ the\ way|folks|people),
      | (?:and|but|so|btw|fyi|wow|omg)(?:,|(?=\s))
      | (?:breaking(?:\ news)?|just\ in|update|alert|urgent|report|exclusive|news|psa
          |(?:\w+\ ){{0,2}}(?:facts?|tip|trivia)
        )\s*[:!-]
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_ASIDE = re.compile(
    rf"""(?:
        ,?\ (?:and|but|so|which\ is\ (?:what|why))\ (?:i|we|you|don't|please|nobody|no\ one|they\ know)\b.*
      | ,\ (?:according\ to\b[^,]*|folks|people|you\ know|by\ the\ way|apparently|obviously)
      | (?:\s+(?:smh|btw|wtf|via|{HANDLE}))+
    )\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
# How fact-checkers introduce a claim: "Says Spain has…", "Claim: Spain has…".
_CHECKER_LEAD_IN = re.compile(r"^(?:says?|claims?|states|said)(?:\s+that\b|:|(?=\s))\s*", re.IGNORECASE)
_RELATIVE_YEAR = re.compile(r"(?<!the )\b(?:in |during )?(?:last|this) year\b(?!'s)", re.IGNORECASE)
_FEWEST_WORDS = 3
# How an embedded tweet ends when it is copied from a page: "— Name (@handle) January 6, 2020".
SIGNATURE = re.compile(r"—\s*([^—]{0,80}?)\s*\(@\w+\)\s+(\w+ \d{1,2}, \d{2,4})\W*$")
_NAMED_HANDLE = re.compile(r"(?<![\w/])@(?!user\b)(?=\w)")


def searchable(text: str) -> str:
    """Without a signature, and with handles as words: one is often a post's only name for a person."""
    return normalise(_NAMED_HANDLE.sub(" #", SIGNATURE.sub("", text)))


def claimed(text: str, said_on: date | None) -> str:
    """What a post's sentence states, without its lead-in or its author's closing aside."""
    core = normalise(text)
    while (shorter := _LEAD_IN.sub("", core)) != core and len(shorter.split()) >= _FEWEST_WORDS:
        core = shorter
    if len((shorter := _ASIDE.sub("", core)).split()) >= _FEWEST_WORDS:
        core = shorter
    return _as_sentence(core, said_on)


def checked(text: str, said_on: date | None) -> str:
    """A fact-check's claim as a plain sentence."""
    return _as_sentence(_CHECKER_LEAD_IN.sub("", normalise(text)), said_on)


def _as_sentence(text: str, said_on: date | None) -> str:
    if said_on:
        text = _RELATIVE_YEAR.sub(lambda words: f"in {said_on.year - ('last' in words[0].lower())}", text)
    if text.count('"') % 2 or (text.startswith('"') and text.endswith('"')):
        text = text.replace('"', "")
    text = text.strip(" .!?,")
    if text.isupper():
        text = text.capitalize()
    return f"{text[:1].upper()}{text[1:]}."
