"""Groups the wordings of one claim into a narrative, and keeps each narrative's row true to its verdicts."""
