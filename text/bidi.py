"""Keeps right-to-left text from reordering the left-to-right words around it."""

import re

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"
_RIGHT_TO_LEFT_ISOLATE, _FIRST_STRONG_ISOLATE, _END = "\u2067", "\u2068", "\u2069"
_QUOTATION_OR_RUN = re.compile(
    rf"(?<=“)[^“”{_LETTERS}]*[{_LETTERS}][^“”]*(?=”)|[{_LETTERS}](?:[^A-Za-z“”\"()]*[{_LETTERS}])?"
)


def isolated(text: str, *, is_right_to_left: bool = False) -> str:
    """Somebody else's text, for use within ours. It must hold no directional controls of its own."""
    if not RIGHT_TO_LEFT.search(text):
        return text
    return f"{_RIGHT_TO_LEFT_ISOLATE if is_right_to_left else _FIRST_STRONG_ISOLATE}{text}{_END}"


def with_runs_isolated(sentence: str) -> str:
    """An English sentence that may already have other people's names and words in it."""
    return _QUOTATION_OR_RUN.sub(lambda run: isolated(run[0]), sentence)
