"""The evidence index in Elasticsearch or OpenSearch."""

from .index import ServerIndex

__all__ = ["ServerIndex"]
