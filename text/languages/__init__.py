"""Languages. Each is one TOML file in this folder, named by its ISO 639-1 code."""

from .identification import language_of, languages_of_sentences
from .registry import ENGLISH, Language, available, language, may_decide, require

__all__ = [
    "ENGLISH",
    "Language",
    "available",
    "language",
    "language_of",
    "languages_of_sentences",
    "may_decide",
    "require",
]
