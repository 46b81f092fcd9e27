"""The jobs that a runner does between batches: re-checks, retention and narratives' counts."""
