"""What one of `doctor`'s checks finds."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ..schemas import SetupError, UnavailableError


class Check(NamedTuple):
    name: str
    status: Literal["ok", "note", "fault"]  # a note does not stop a run
    detail: str
    fix: str | None = None


def tried(name: str, check: Callable[[str], Check], fix: str) -> Check:
    try:
        return check(name)
    except (SetupError, UnavailableError) as error:
        cause, _, advice = str(error).partition("\n")
        return Check(name, "fault", cause, advice or fix)
    except Exception as error:  # a damaged file fails in whatever way its library chooses
        return Check(name, "fault", f"{type(error).__name__}: {str(error)[:300]}", fix)
