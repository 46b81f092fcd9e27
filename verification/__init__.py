"""How a claim gets its verdict: leads from the index, then each method in turn."""
