"""Narratives, and the wordings that they are known by, on either back end."""

from .rows import NARRATIVES, Narratives, RepositoryOf

__all__ = ["NARRATIVES", "Narratives", "RepositoryOf"]
