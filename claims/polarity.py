"""Whether one sentence negates what another affirms."""

import re

from ..text.words import terms

_NOT = re.compile(
    r"n['’]t\b|\b(?:not(?! only)|no(?!\.? ?\d)|never|none|nobody|nothing|neither|nor|cannot"
    r"|(?:do|does|did|is|was|are|were|has|have|ca|wo)nt)\b",
    re.IGNORECASE,
)
# "May not own" and "is banned from owning" agree, though only one has a "not".
_IMPLIED = re.compile(
    r"\b(?:ban(?:s|ned|ning)?|prohibit\w*|prevent\w*|refus\w+|den(?:y|ies|ied)|fail(?:s|ed)?|block\w*|forbid\w*"
    r"|impossible|illegal|without|unable|stop(?:s|ped)?|zero|barred|oppos\w+)\b",
    re.IGNORECASE,
)
_SCOPE_END = re.compile(r"[.!?;:,] | - | (?:and|but|so|because) ", re.IGNORECASE)


def are_opposite(first: str, second: str) -> bool:
    return _negates(first, second) or _negates(second, first)


def _negates(text: str, other: str) -> bool:
    """A negation counts if it governs the other's words, and none that the other negates too."""
    words = set(terms(other))
    negated_there = set().union(*_scopes(_NOT, other), *_scopes(_IMPLIED, other))
    return any(
        (scope[0] in words or 2 * len(words.intersection(scope)) > len(scope))
        and negated_there.isdisjoint(scope)
        for scope in _scopes(_NOT, text)
        if scope
    )


def _scopes(cues: re.Pattern[str], text: str) -> list[list[str]]:
    return [terms(_SCOPE_END.split(text[cue.end() :], maxsplit=1)[0]) for cue in cues.finditer(text)]
