"""A series' unit, from the words of its title."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from ....claims.figures import in_unit_of
from ....evidence.statistics.search import number
from ....schemas import Quantity
from ....text.quantities.tokens import Tokens
from ....text.quantities.units import UNITS
from .names import Topic

_SCALES = {
    10.0: "tens",
    100.0: "hundreds",
    1e3: r"thousands?|'?000s|[$£€] ?'?000|kt",
    1e6: r"millions?|mn|[$£€]m|mt",
    1e9: r"billions?|bn|gt",
    1e12: r"trillions?|tn",
}
_CURRENCIES = {
    "other": r"lcu|international[ -](?:\$|dollars?)|(?:local|national|domestic) currency|pps",
    "CAD": r"ca?\$|cad",
    "AUD": r"au?\$|aud",
    "GBP": "£|gbp|pounds",
    "EUR": "€|eur|euros?",
    "INR": "₹|inr|rupees",
    "JPY": "¥|jpy|yen",
    "USD": r"(?:us)?\$|usd|dollars?",
}
_SIGNS = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹", "JPY": "¥"}
_TONNES = {"tonne": 1.0, "ton": 1.0, "kilogram": 1e-3, "kilotonne": 1e3, "megatonne": 1e6, "gigatonne": 1e9}


class Unit(NamedTuple):
    kind: Literal["percent", "money", "duration", "measure", "index", "count"]
    name: str | None = None  # a currency's code, or "year", "tonne"
    scale: float = 1.0

    def worth(self, figure: Quantity) -> float | None:
        """What one of the figure's units is in this unit. None if it measures another kind of thing."""
        if self.kind == "percent":
            return {"percent": 1.0, "percentage_points": 1.0, "fraction": 100.0, "count": 1.0}.get(
                figure.kind
            )
        if figure.kind == "count" or (
            self.kind == "count" and figure.kind in ("money", "measure", "duration")
        ):
            return 1.0
        if figure.kind != self.kind:
            return None
        if self.name == "tonne":
            return _TONNES.get(figure.unit or "")
        if self.name == "year":
            return {"year": 1.0, "month": 1 / 12, "decade": 10.0}.get(figure.unit or "")
        is_own_dollar = (
            self.name in ("CAD", "AUD") and figure.currency == "USD" and "us" not in figure.text.lower()
        )
        if self.name == figure.currency or is_own_dollar:
            return 1.0
        one = figure.model_copy(update={"value": 1.0})
        converted = in_unit_of(one.model_copy(update={"unit": self.name}), one)
        return converted.value if converted.unit == self.name else None

    def is_stated_by(self, figure: Quantity) -> bool:
        """A bare number, or one for a table without a unit, could be of anything."""
        if self.kind in ("count", "index"):
            return figure.kind == "count"
        return figure.kind != "count" or self.name == "year"

    def show(self, value: float) -> str:
        if self.kind == "percent":
            return f"{number(value)}%"
        if self.kind == "money":
            return f"{'-' * (value < 0)}{_SIGNS.get(self.name or '', '')}{number(abs(value))}"
        return f"{number(value)} {self.name}s" if self.name else number(value)


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", text))


def unit_of(title: str, topic: Topic | None, largest: Callable[[], float]) -> Unit:
    text = re.sub(r"\bper (?:1 |one |100 )?(?:thousand|million)", "per 1000", title.lower())
    scale = next((scale for scale, pattern in _SCALES.items() if _has(pattern, text)), 1.0)
    if "%" in text or _has("per ?cent|percentage|pct", text):
        return Unit("percent")
    if re.search(r"= ?100\b", text) or _has("index", text) or topic == "prices":
        return Unit("index")
    if currency := next((code for code, pattern in _CURRENCIES.items() if _has(pattern, text)), None):
        return Unit("money", currency, scale)
    if topic == "life expectancy" or "(years)" in text:
        return Unit("duration", "year")
    if _has("tonnes?|tons?|kt|mt|gt", text) or topic == "carbon":
        return Unit("measure", "tonne", scale)
    is_share = _has("rate|share|inflation", text) and not _has("per|fertility|exchange", text)
    is_share = is_share and not _has("deaths?|mortality|homicides?|murders?|births?|crimes?", text)
    if topic == "inflation":
        return Unit("percent")
    if is_share and largest() <= 100:
        return Unit("percent", scale=100.0 if largest() <= 1 else 1.0)
    tokens = Tokens(text.partition("(")[2].partition(" per ")[0])
    for at in range(len(tokens)):
        found = UNITS.starting(tokens, at)
        if found and found[0].kind in ("measure", "duration") and len(tokens[at]) > 1:
            return Unit("measure" if found[0].kind == "measure" else "duration", found[0].name, scale)
    return Unit("count", scale=scale)
