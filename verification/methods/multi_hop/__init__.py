"""Claims whose evidence is spread over several documents."""
