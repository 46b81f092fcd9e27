"""Q2FC: a claim is checked one quantity at a time."""
