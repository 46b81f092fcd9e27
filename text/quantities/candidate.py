"""A quantity while it is being read."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from ...schemas.quantities import Bound, Direction, Kind, Period, Quantity, Role
from .tokens import Tokens


@dataclass(slots=True)
class Candidate:
    """The tokens from `first` up to `stop`, and their meaning. Decimals keep 1.1 million exact."""

    first: int
    stop: int
    kind: Kind
    value: Decimal | None = None
    upper: Decimal | None = None
    precision: Decimal | None = None
    unit: str | None = None
    currency: str | None = None
    per: str | None = None
    bound: Bound | None = None
    direction: Direction | None = None
    role: Role = "level"
    counted: str | None = None
    days: tuple[date, date] | None = None
    period: Period | None = None

    def quantity(self, tokens: Tokens) -> Quantity:
        return Quantity(
            text=tokens.written(self.first, self.stop),
            start=tokens.spans[self.first][0],
            end=tokens.spans[self.stop - 1][1],
            kind=self.kind,
            value=_float(self.value),
            upper=_float(self.upper),
            precision=_float(self.precision),
            unit=self.unit,
            currency=self.currency,
            per=self.per,
            bound=self.bound,
            direction=self.direction,
            role=self.role,
            multiple=_float(self._factor()),
            period=self.period,
            counted=self.counted,
        )

    def _factor(self) -> Decimal | None:
        if self.value is None or self.upper is not None:
            return None
        if self.kind == "multiple":  # "three times smaller" is a third
            return 1 / self.value if self.direction == "down" and self.value > 1 else self.value
        if self.kind not in ("percent", "fraction"):
            return None
        share = self.value / 100 if self.kind == "percent" else self.value
        if self.role != "change":
            return share
        return 1 - abs(share) if self.direction == "down" else 1 + share


def _float(number: Decimal | None) -> float | None:
    return None if number is None else float(number)
