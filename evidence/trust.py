"""Whose evidence it is. Anyone can publish ClaimReview under any name, so only the link's host counts."""

import tomllib
from enum import IntEnum
from functools import cache
from pathlib import Path

from .index import Entry
from .settings import SHIPPED, EvidenceSettings, FactChecker
from .sites import is_on

# The collections that claimstream fills by itself. Stored evidence is known by these names: never change one.
CLAIM_REVIEW = "claim-review"
FACT_CHECKERS = "fact-checkers"
LOOKED_FURTHER = "looked-further"
WIKIPEDIA = "wikipedia"
WORLD_BANK = "world-bank"
FETCHED = frozenset({CLAIM_REVIEW, FACT_CHECKERS, LOOKED_FURTHER, WIKIPEDIA, WORLD_BANK})


class Trust(IntEnum):
    UNRECOGNISED = 0
    RECOGNISED = 1
    OWN = 2  # the desk added it


def trust_in(entry: Entry, settings: EvidenceSettings) -> Trust:
    if entry.collection not in FETCHED:
        return Trust.OWN
    return Trust.RECOGNISED if is_recognised(entry.evidence.url, settings) else Trust.UNRECOGNISED


def is_recognised(url: str | None, settings: EvidenceSettings) -> bool:
    if any(change is False and is_on(url, site) for site, change in settings.fact_checkers.items()):
        return False
    return any(is_on(url, site) for site in fact_checkers(settings))


def fact_checkers(settings: EvidenceSettings) -> dict[str, FactChecker]:
    """By site: the shipped list, with the user's changes."""
    changes = dict(settings.fact_checkers)
    listed = {} if changes.pop(SHIPPED, True) is False else dict(_shipped())
    for site, change in changes.items():
        known = _shipped().get(site, FactChecker())
        if change is False:
            listed.pop(site, None)
        else:
            stated = {} if change is True else change.model_dump(exclude_unset=True)
            listed[site] = known.model_copy(update=stated)
    return listed


@cache
def _shipped() -> dict[str, FactChecker]:
    listed = tomllib.loads(Path(__file__).with_name("fact_checkers.toml").read_text(encoding="utf-8"))
    return {site: FactChecker(**fields) for site, fields in listed.items()}
