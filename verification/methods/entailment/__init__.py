"""Claims that a passage confirms or contradicts."""
