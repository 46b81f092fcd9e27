"""Repositories: small records of one kind, such as subscriptions or rulings, on either back end."""

from .base import Query, RecordKind, Repository, T

__all__ = ["Query", "RecordKind", "Repository", "T"]
