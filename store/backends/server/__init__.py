"""Elasticsearch or OpenSearch."""

from .connection import Connection

__all__ = ["Connection"]
