"""Checks each proposition of a claim against every table that could speak to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from ....evidence.statistics.places import is_group
from ....schemas import Claim
from .assertions import Assertion, Gap, Level, Proposition, Rank
from .catalogue import Catalogue
from .clauses import Statement, find_statement
from .doubts import is_strange
from .gaps import check_gap
from .item import Clause, Item
from .levels import check_level
from .measures import Measure
from .parsing import propositions_of
from .parts import parts_of
from .ranks import check_rank
from .records import check_record
from .restating import restated
from .scope import Scope
from .sentence import items_of
from .setting import setting_of
from .tolerance import Fit, Outcome, settled

MAX_CLAIM_CHARS = 600
_AGREED_GROUPS = {"WLD", "EUU", "EMU", "OED"}  # "Europe" is as often the EU
_GEORGIA = "GEO"  # also a state of the US


class Checked(NamedTuple):
    proposition: Proposition
    outcome: Outcome | None
    measure: Measure
    to_confirm: str | None = None  # what the claim must entail, if its wording leaves any doubt

    @property
    def fit(self) -> Fit | None:
        return self.outcome.fit if self.outcome else None


def check_claim(claim: Claim, catalogue: Catalogue) -> tuple[list[Checked], list[Item]]:
    """Its propositions, and the words and figures that no table accounts for."""
    by_proposition: dict[int, list[Checked]] = defaultdict(list)
    unread: list[dict[int, Item]] = []
    for loaded in catalogue.named_in(claim.text) if len(claim.text) <= MAX_CLAIM_CHARS else ():
        items = items_of(claim.text, claim.day, loaded.places)
        for measure in loaded.measures:
            if not (statement := find_statement(items, measure)):
                continue
            previous = items_of((claim.previous or "")[-MAX_CLAIM_CHARS:], claim.day, loaded.places)
            setting = setting_of(claim, previous, measure)
            statement = replace(statement, is_doubtful=statement.is_doubtful or setting.is_narrowed)
            parts = parts_of(statement, measure, setting)
            for part in parts:
                for proposition in propositions_of(Scope(part, parts, measure, claim.day)):
                    checked = _checked(proposition, measure, claim.day)
                    if statement.is_freely_worded and proposition.ways:
                        names_place = any(item.place == part.place for item in items)
                        plain = restated(proposition.ways[0], measure, names_place=names_place)
                        checked = checked._replace(to_confirm=plain)
                    by_proposition[proposition.at].append(checked)
            unread.append(_unread(statement))
    left = [item for at, item in unread[0].items() if all(at in each for each in unread)] if unread else []
    return [_across_tables(checks) for _, checks in sorted(by_proposition.items())], left


def _unread(statement: Statement) -> dict[int, Item]:
    return {
        item.at: item
        for clause in statement.asides
        for item in clause
        if item.has("FIGURE") or (_is_content(item) and not _is_label(clause))
    }


def _is_label(clause: Clause) -> bool:
    """A source, a time or a hashtag, which claims nothing."""
    return clause[0].has("SOURCE", "ANCHOR") or clause[0].text == "|"


def _is_content(item: Item) -> bool:
    return bool(item.terms) and (is_strange(item) or item.has("LOOSE"))


def _checked(proposition: Proposition, measure: Measure, today: date | None) -> Checked:
    outcomes = [_outcome(way, measure, today) for way in proposition.ways]
    places = {way.place for way in proposition.ways} | {
        way.other_place for way in proposition.ways if isinstance(way, Gap)
    }
    is_vague = any(is_group(place) and place not in _AGREED_GROUPS for place in places)
    is_vague |= _GEORGIA in places and "USA" in measure.figures
    proposition = replace(proposition, is_doubtful=proposition.is_doubtful or is_vague or not all(outcomes))
    return Checked(proposition, settled([each for each in outcomes if each]), measure)


def _outcome(assertion: Assertion, measure: Measure, today: date | None) -> Outcome | None:
    if isinstance(assertion, Level):
        return check_level(assertion, measure, today)
    if isinstance(assertion, Gap):
        return check_gap(assertion, measure, today)
    if isinstance(assertion, Rank):
        return check_rank(assertion, measure, today)
    return check_record(assertion, measure, today)


def _across_tables(checks: Sequence[Checked]) -> Checked:
    """Any table may support, and all must refute. Of a moment, a monthly table knows more than a yearly."""
    known = [each for each in checks if each.outcome]
    fine = [each for each in known if each.outcome and not each.outcome.is_rough] or known
    best = settled([each.outcome for each in fine if each.outcome])
    if best is None:
        return checks[0]
    chosen = next(each for each in fine if each.outcome is best)
    agreeing = next((each for each in known if each.fit == "agrees"), None)
    if agreeing is None or best.fit == "agrees":
        return chosen
    return agreeing if best.fit == "close" else chosen._replace(outcome=replace(best, fit="close"))
