"""Which column of a table holds which field: named by the user, or recognised from its heading."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ...files import column_name
from ...schemas import BadRecordError, SetupError
from ..ratings import Ratings
from .rows import CLAIM_COLUMNS, COLUMNS, has_ratings

FIELDS = (
    *("claim", "rating", "text", "title", "url", "date"),
    *("publisher", "claimant", "claim_date", "summary", "lang", "id"),
)
ADVICE = 'Name them as in --column "claim=HEADING" --column "rating=HEADING", or --column "text=HEADING"'

_CLAIM = "claims?|claimed|statements?|myths?|rumou?rs?|assertions?|misconceptions?"
_AROUND = "the|our|what|was|we|being|original|viral|false|full|fact|checked|reviewed|rated|made|text|wording"
# A heading is recognised only if all its words are, since "Claim source" and "Claims paid" hold no claim.
_HEADINGS = {
    field: re.compile(pattern)
    for field, pattern in {
        "claim": rf"(?:(?:{_AROUND})_)*(?:{_CLAIM})(?:_(?:{_AROUND}))*|what_(?:was|they)_said",
        "rating": "(?:our_|final_|fact_check_)?(?:conclusion|finding|assessment|judge?ment|result|outcome)",
        "claimant": "who_(?:said|claimed|made)(?:_it|_the_claim)?|who|(?:said|claimed|made)_by",
        "claim_date": "date_(?:of_(?:the_)?(?:claim|statement)|claimed|said)",
        "date": "date_(?:checked|reviewed|of_(?:check|publication))|(?:checked|published)_(?:on|date)",
        "url": "(?:our|article|fact_check)_(?:link|url)|(?:link|url)_to_(?:our_)?(?:article|(?:fact_)?check)",
    }.items()
}
_RATINGS = Ratings()


def parse_columns(options: Iterable[str]) -> dict[str, str]:
    """From `FIELD=HEADING`."""
    named = {}
    for option in options:
        name, _, heading = option.partition("=")
        field = {"verdict": "rating", "link": "url", "language": "lang"}.get(
            column_name(name), column_name(name)
        )
        if field not in FIELDS or not column_name(heading):
            raise SetupError(
                f"A column is named as FIELD=HEADING, not {option!r}. Fields: {', '.join(FIELDS)}."
            )
        named[field] = heading
    return named


def is_known(column: str, named: Mapping[str, str]) -> bool:
    is_named = column in map(column_name, named.values())
    return is_named or column in COLUMNS or has_ratings([column]) or _recognised(column) is not None


def fields_of(
    columns: Sequence[str], rows: Sequence[Sequence[str]], named: Mapping[str, str]
) -> dict[str, str]:
    """The name under which each column is read. `rows` is a sample."""
    chosen = {column_name(heading): field for field, heading in named.items()}
    fields = {name: chosen.get(name, "" if name in named else name) for name in columns}
    for number, name in enumerate(columns):
        field, taken = _recognised(name), list(fields.values())
        if not field or field in taken or name in chosen or name in COLUMNS:
            continue
        cells = _filled(rows, number)
        if field == "claim" and (CLAIM_COLUMNS.intersection(taken) or not _are_sentences(cells)):
            continue
        if field != "rating" or (not has_ratings(taken) and any(map(_is_rating, cells))):
            fields[name] = field
    return fields


def check_named(columns: Sequence[str], named: Mapping[str, str]) -> None:
    """With its rating's heading mistyped, a table of false claims would be read as passages."""
    if missing := [heading for heading in named.values() if column_name(heading) not in columns]:
        raise BadRecordError(f"it has no column {missing[0]!r}; its columns are {listed(columns)}")


def rating_column(rows: Sequence[Sequence[str]], *, ignoring: Sequence[str] = ()) -> int | None:
    """A column whose cells are ratings, whatever it is called."""
    for number in range(max(map(len, rows), default=0)):
        cells = _filled(rows, number)
        rated = [cell for cell in cells if _is_rating(cell)]
        if len(rated) * 4 >= len(cells) and any(cell.lower() not in ignoring for cell in rated):
            return number
    return None


def may_hold_claims(column: str, cells: Sequence[str]) -> bool:
    return bool(re.search(rf"(?:^|_)(?:{_CLAIM})(?:_|$)", column)) and _are_sentences(cells)


def listed(headings: Sequence[str]) -> str:
    return ", ".join(repr(heading[:40]) for heading in headings[:12] if heading)


def _recognised(column: str) -> str | None:
    return next((field for field, heading in _HEADINGS.items() if heading.fullmatch(column[:100])), None)


def _filled(rows: Sequence[Sequence[str]], number: int) -> list[str]:
    return [row[number] for row in rows if number < len(row) and row[number]]


def _are_sentences(cells: Sequence[str]) -> bool:
    return sum(len(cell.split()) > 2 for cell in cells) * 2 >= max(len(cells), 1)


def _is_rating(cell: str) -> bool:
    return _RATINGS.label(cell[:100]) in ("refuted", "supported")
