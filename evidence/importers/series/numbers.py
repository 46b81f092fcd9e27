"""Figures as spreadsheets write them."""

import math
import re
from collections.abc import Iterable

from ....schemas import BadRecordError

_MISSING = re.compile(r"[-–—.:…*x]*|#?n\.?/?a\.?|nan|null|none|no data|\[\w\]|: ?[a-z]+", re.IGNORECASE)
_FIGURE = re.compile(
    r"(?P<open>\()?(?P<sign>[-+−–])?(?P<currency>[$£€¥₹])? ?(?P<late_sign>-)?"
    r"(?P<digits>\d[\d.,'’ ]*?|[.,]\d+)(?P<power>e[-+]?\d{1,3})? ?(?P<unit>[%$£€])?"
    r"(?(open)\))(?: [bdefpsu]+|\*)?",
    re.IGNORECASE,
)
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?")
_WITH_COMMA = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d*)?")
_SPACES = str.maketrans("\xa0\u202f\u2009", "   ")


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def _parts(cell: str) -> re.Match[str] | None:
    return _FIGURE.fullmatch(cell.translate(_SPACES)) if len(cell) < 50 else None


def is_figure(cell: str) -> bool:
    return bool(_parts(cell))


def symbol_of(cell: str) -> str:
    parts = _parts(cell)
    return (parts["currency"] or parts["unit"] or "") if parts else ""


def has_decimal_commas(cells: Iterable[str], delimiter: str) -> bool:
    """The first figure that can be read only one way tells. Raises BadRecordError if none does."""
    doubtful = None
    for cell in cells:
        if ("," in cell or "." in cell) and (parts := _parts(cell)):
            point, comma = (bool(style.fullmatch(parts["digits"])) for style in (_WITH_POINT, _WITH_COMMA))
            if point != comma:
                return comma
            doubtful = doubtful or (cell if point else None)
    if doubtful and delimiter == ";":
        raise BadRecordError(
            f"cannot tell whether the mark in {doubtful!r} is a decimal mark; "
            "save the table with commas between cells, and no thousands separators"
        )
    return False


def read_figure(cell: str, decimal_commas: bool) -> float | None:
    """None for a mark of a missing figure. Raises BadRecordError."""
    if is_missing(cell):
        return None
    parts = _parts(cell)
    if parts and (_WITH_COMMA if decimal_commas else _WITH_POINT).fullmatch(parts["digits"]):
        digits = re.sub(r"[^\d,]" if decimal_commas else r"[^\d.]", "", parts["digits"]).replace(",", ".")
        value = float(digits + (parts["power"] or ""))
        is_negative = parts["open"] or parts["late_sign"] or parts["sign"] not in (None, "+")
        if math.isfinite(value):
            return -value if is_negative else value
    raise BadRecordError(f"cannot read the figure {cell[:40]!r}")
