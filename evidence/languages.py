"""Which language a piece of evidence is in."""

from functools import lru_cache

from ..schemas import Evidence
from ..text.languages import available, language_of

UNDETERMINED = "und"  # ISO 639's code, here for a language that has no file
_ENOUGH_WORDS = 6


def with_language(evidence: Evidence) -> Evidence:
    """With `lang` told from its words, unless it was declared. A very short text has its title's help."""
    if evidence.lang:
        return evidence
    is_enough = len(evidence.text.split(maxsplit=_ENOUGH_WORDS)) >= _ENOUGH_WORDS
    words = evidence.text if is_enough else f"{evidence.text}\n{evidence.title}"
    return evidence.model_copy(update={"lang": _identified(words)})


@lru_cache(4_096)
def _identified(words: str) -> str:
    return language_of(words, None, available()) or UNDETERMINED
