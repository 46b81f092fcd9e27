"""All that differs between Elasticsearch and OpenSearch. Neither side needs a paid licence."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# Set in full, because Elasticsearch would otherwise quantise the vectors to one bit a dimension.
_GRAPH = {"m": 24, "ef_construction": 128}
_MIN_CANDIDATES = 300


@dataclass(frozen=True)
class Dialect:
    name: str
    version: str  # empty if the credentials may not ask

    @property
    def is_elasticsearch(self) -> bool:
        return self.name == "Elasticsearch"

    @property
    def bm25_scale(self) -> float:
        """OpenSearch 3 leaves out BM25's constant factor of k1 + 1."""
        return 1.0 if self.is_elasticsearch or self.version.startswith("2.") else 2.2

    def vector_settings(self) -> Json:
        return {} if self.is_elasticsearch else {"knn": True}

    def vector_field(self, dimensions: int) -> Json:
        if self.is_elasticsearch:
            options = {"type": "hnsw", **_GRAPH}
            return {
                "type": "dense_vector",
                "dims": dimensions,
                "similarity": "cosine",
                "index_options": options,
            }
        method = {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil", "parameters": _GRAPH}
        return {"type": "knn_vector", "dimension": dimensions, "method": method}

    def nearest(self, field: str, vector: list[float], k: int) -> Json:
        candidates = max(_MIN_CANDIDATES, k)
        if self.is_elasticsearch:
            return {
                "size": k,
                "knn": {"field": field, "query_vector": vector, "k": k, "num_candidates": candidates},
            }
        return {"size": k, "query": {"knn": {field: {"vector": vector, "k": candidates}}}}
