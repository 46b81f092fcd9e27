"""Narratives, and the wordings that they are known by, on either back end."""

from .rows import NARRATIVES, Narratives, Ranked, RepositoryOf

__all__ = ["NARRATIVES", "Narratives", "Ranked", "RepositoryOf"]
