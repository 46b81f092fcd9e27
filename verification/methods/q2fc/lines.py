"""The sentences of evidence that may hold an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....claims.figures import are_the_same, overlaps
from ....claims.statements import Statement, StatementReader, day_of, words_of
from ....schemas import Evidence, Quantity
from ....text.sentences import split_sentences
from ..entailment.excerpts import premise
from .books import Book

_MOST_LINES = 8
_LONGEST_LINE = 700


@dataclass(frozen=True)
class Line:
    shown: Evidence  # what the verdict cites
    sentence: str
    book: Book
    statement: Statement  # of the sentence, after its title
    answers: tuple[Quantity, ...]  # the quantities that the source itself vouches for


def lines_of(said: Statement, found: Sequence[Evidence], book: Book, reader: StatementReader) -> list[Line]:
    """Those that share most words with the claim, in the order in which they were found."""
    pieces = [(document, piece) for document in found for piece in _sentences(document)]
    shared = [len(words_of(premise(piece)) & said.words) for _, piece in pieces]
    best = sorted(range(len(pieces)), key=lambda number: -shared[number])[:_MOST_LINES]
    kept = [pieces[number] for number in sorted(best) if shared[number]]
    statements = reader.read([(premise(piece), day_of(piece.date)) for _, piece in kept])
    lines = []
    for (document, piece), statement in zip(kept, statements, strict=True):
        after_title = len(statement.text) - len(piece.text)
        own = [quantity for quantity in statement.quantities if quantity.start >= after_title]
        if document.is_fact_check:
            [checked] = reader.read([(document.text, day_of(document.date))])
            own = [quantity for quantity in own if not _repeats(quantity, checked)]
        shown = document if document.is_fact_check else piece
        lines.append(Line(shown, piece.text, book, statement, tuple(own)))
    return lines


def _sentences(document: Evidence) -> Iterator[Evidence]:
    """Of a fact-check, only the checker's headline: its text is the claim that was checked."""
    if document.is_fact_check:
        document = document.model_copy(update={"title": "", "text": document.title})
    for start, end in split_sentences(document.text):
        if end - start <= _LONGEST_LINE:
            yield document.model_copy(update={"text": document.text[start:end]})


def _repeats(quantity: Quantity, checked: Statement) -> bool:
    if quantity.kind == "date":
        return any(overlaps(quantity, other) for other in checked.dates)
    return any(are_the_same(quantity, other) for other in checked.figures)
