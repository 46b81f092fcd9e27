"""Superseded by `text.languages`."""

from .languages import language_of


def is_english(text: str, declared: str | None = None) -> bool:
    return language_of(text, declared) is not None
