"""Claims that can be computed from a table."""
