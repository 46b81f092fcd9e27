"""Claims that were checked already."""
