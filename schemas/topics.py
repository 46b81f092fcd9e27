"""The topics between the stages."""

from enum import StrEnum


class Topic(StrEnum):
    POSTS = "posts"
    SENTENCES = "sentences"
    CHECKWORTHY = "checkworthy"
    OBJECTIVE = "objective"
    QUANTITATIVE = "quantitative"
    QUALITATIVE = "qualitative"
    URGENT_QUANTITATIVE = "urgent-quantitative"
    URGENT_QUALITATIVE = "urgent-qualitative"
    VERDICTS = "verdicts"
    GROUPED = "grouped-verdicts"  # the same records, each verdict with its narrative
    STORED = "stored-verdicts"  # as the store holds them: with their revision, and none of a deleted post
    TURNS = "turns"  # the whole text of transcripts, and word of each edit and deletion
    RECEIPTS = "receipts"
    DEAD_LETTERS = "dead-letters"
