"""How much a claim is worth checking. The feed and the report of a speech rank by it."""

from ..schemas import Verdict

_UNSCORED = 0.5


def worth_of(verdict: Verdict) -> float:
    """From 0 to 1."""
    return _UNSCORED if verdict.checkworthiness is None else min(max(verdict.checkworthiness, 0), 1)
