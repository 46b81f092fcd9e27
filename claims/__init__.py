"""A claim parsed once, with its context; the comparison of two claims; and narratives."""
