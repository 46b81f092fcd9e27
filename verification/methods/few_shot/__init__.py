"""Claims that are like the desk's own examples."""
