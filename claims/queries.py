"""A post's text as it is searched for."""

import re

from ..schemas import Claim
from ..text.normalise import normalise

# How an embedded tweet ends when it is copied from a page: "— Name (@handle) January 6, 2020".
SIGNATURE = re.compile(r"—\s*([^—]{0,80}?)\s*\(@\w+\)\s+(\w+ \d{1,2}, \d{2,4})\W*$")
_NAMED_HANDLE = re.compile(r"(?<![\w/])@(?!user\b)(?=\w)")


def searchable(text: str) -> str:
    """Without a signature, and with handles as words: one is often a post's only name for a person."""
    return normalise(_NAMED_HANDLE.sub(" #", SIGNATURE.sub("", text)))


def queries_of(claim: Claim) -> list[str]:
    """A fact-check is often about a whole post, so the sentence and its context both search for one."""
    return [searchable(text) for text in (claim.resolved or claim.text, claim.context) if text]


def is_a_question(sentence: str) -> bool:
    return sentence.endswith(("?", "؟"))
