"""Checks each proposition of a claim against every table that could speak to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from ....evidence.statistics.periods import days_of
from ....evidence.statistics.places import is_group
from ....evidence.statistics.series import Heading
from ....schemas import Claim
from .arithmetic.comparisons import check_comparison
from .arithmetic.levels import check_level
from .arithmetic.ranks import check_rank
from .arithmetic.records import check_record
from .arithmetic.streaks import check_streak
from .arithmetic.tolerance import Fit, Outcome, settled
from .assertions import Assertion, Comparison, Level, Proposition, Rank, Streak, restated
from .catalogue import Catalogue
from .matching import Likeness, Match
from .measures import Measure
from .parsing.clauses import Statement, clauses_of, find_statement, implied_bases
from .parsing.context import context_of
from .parsing.items import Clause, Item
from .parsing.offices import Dated, with_dates_of_office
from .parsing.paraphrases import with_lifespan
from .parsing.parts import Scope, parts_of
from .parsing.propositions import propositions_of
from .parsing.qualifiers import is_unexplained
from .parsing.tagging import items_of, names_a_country
from .parsing.times import NOW

MAX_CLAIM_CHARS = 600
_AGREED_GROUPS = {"WLD", "EUU", "EMU", "OED"}  # "Europe" is as often the EU
_GEORGIA = "GEO"  # also a state of the US
_MAX_ASKED = 5  # matches that the entailment model is asked about, for one clause
_TIME_TO_PUBLISH = timedelta(days=45)


class Checked(NamedTuple):
    proposition: Proposition
    outcome: Outcome | None
    measure: Measure
    to_confirm: str | None = None  # what the claim must entail, if its wording leaves any doubt

    @property
    def fit(self) -> Fit | None:
        return self.outcome.fit if self.outcome else None


class ClaimChecks(NamedTuple):
    checks: list[Checked]
    unread: list[Item]  # the words and figures that no table accounts for
    rivals: list[Heading]  # series that fit equally well, so that none was used


class _Attempt(NamedTuple):
    """A claim read as being about one measure."""

    statement: Statement
    checks: list[Checked]
    has_place: bool


def check_claim(claim: Claim, catalogue: Catalogue) -> ClaimChecks:
    if len(claim.text) > MAX_CLAIM_CHARS or not catalogue.headings:
        return ClaimChecks([], [], [])
    dated = with_dates_of_office(claim)
    is_placed = not catalogue.is_of_countries_only or dated.claim.place or names_a_country(claim.text)
    if not is_placed or not catalogue.may_speak_to(claim.text):
        return ClaimChecks([], [], [])
    attempts: list[_Attempt] = []
    rivals: list[Heading] = []
    for measures in catalogue.named_in(dated.claim.text):
        if attempt := next(filter(None, (_attempt(dated, measure) for measure in measures)), None):
            attempts.append(attempt)
    named = {item.at for each in attempts if each.has_place for core in each.statement.core for item in core}
    items = items_of(dated.claim.text, claim.day)
    for clause in clauses_of(items):
        if named.isdisjoint(item.at for item in clause):
            found, tied = _by_meaning(dated, with_lifespan(clause), implied_bases(items), catalogue)
            attempts, rivals = attempts + found, rivals + tied
    by_proposition: dict[int, list[Checked]] = defaultdict(list)
    for checked in (checked for attempt in attempts for checked in attempt.checks):
        by_proposition[checked.proposition.at].append(checked)
    unread = [_unread(attempt.statement) for attempt in attempts]
    left = [item for at, item in unread[0].items() if all(at in each for each in unread)] if unread else []
    return ClaimChecks([_across_tables(each) for _, each in sorted(by_proposition.items())], left, rivals)


def _by_meaning(
    dated: Dated, clause: Clause, bases: set[str], catalogue: Catalogue
) -> tuple[list[_Attempt], list[Heading]]:
    """The sum is tried before the entailment model, which is dearer. Most series fail at it."""
    fitting: dict[Likeness, dict[Heading, tuple[Match, list[_Attempt]]]] = {"same": {}, "loose": {}}
    found: set[tuple[Heading, str]] = set()
    asked: set[tuple[str, str]] = set()
    for match in catalogue.matcher.nearest(clause, bases):
        question, measure = (match.phrase, match.name.phrase), (match.heading, match.name.derivation)
        if measure in found or (len(asked) == _MAX_ASKED and question not in asked):
            continue
        paraphrased = replace(catalogue.measure(match.heading, match.name), is_paraphrased=True)
        attempt = _attempt(dated, paraphrased, match.tokens)
        if attempt and any(each.outcome for each in attempt.checks):
            asked.add(question)
            if likeness := catalogue.matcher.likeness(match):
                attempt = attempt if likeness == "same" else _never_refuting(attempt)
                fitting[likeness].setdefault(match.heading, (match, []))[1].append(attempt)
                found |= {measure} if likeness == "same" else set()
    best = fitting["same"] or fitting["loose"]
    if len({match.name.subject for match, _ in best.values()}) > 1:
        return [], list(best)
    return [attempt for _, attempts in best.values() for attempt in attempts], []


def _never_refuting(attempt: _Attempt) -> _Attempt:
    checks = [
        each._replace(proposition=replace(each.proposition, is_doubtful=True)) for each in attempt.checks
    ]
    return attempt._replace(checks=checks)


def _attempt(dated: Dated, measure: Measure, paraphrase: frozenset[int] = frozenset()) -> _Attempt | None:
    claim = dated.claim
    items = items_of(claim.text, claim.day, measure.local_places)
    if not (statement := find_statement(items, measure, paraphrase)):
        return None
    previous = items_of((claim.previous or "")[-MAX_CLAIM_CHARS:], claim.day, measure.local_places)
    context = context_of(claim, previous, measure)
    doubts = statement.is_doubtful, context.is_narrowed, dated.is_doubtful, measure.name.is_narrower
    statement = replace(statement, is_doubtful=any(doubts))
    parts, checks = parts_of(statement, measure, context), []
    for part in parts:
        for proposition in propositions_of(Scope(part, parts, measure, claim.day)):
            checked = _checked(proposition, measure, claim.day)
            if statement.is_freely_worded and proposition.readings:
                names_place = any(item.place == part.place for item in items)
                plain = restated(proposition.readings[0], measure, names_place=names_place)
                checked = checked._replace(to_confirm=plain)
            checks.append(checked)
    return _Attempt(statement, checks, any(part.place in measure.figures for part in parts))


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
    return bool(item.terms) and (is_unexplained(item) or item.has("LOOSE"))


def _checked(proposition: Proposition, measure: Measure, today: date | None) -> Checked:
    readings = proposition.readings
    outcomes = [_outcome(each, measure, today) for each in readings]
    places = {each.place for each in readings}
    places |= {each.other_place for each in readings if isinstance(each, Comparison)}
    is_vague = any(is_group(place) and place not in _AGREED_GROUPS for place in places)
    is_vague |= _GEORGIA in places and "USA" in measure.figures
    proposition = replace(proposition, is_doubtful=proposition.is_doubtful or is_vague or not all(outcomes))
    return Checked(proposition, settled([each for each in outcomes if each]), measure)


def _outcome(assertion: Assertion, measure: Measure, today: date | None) -> Outcome | None:
    if assertion.when != NOW:
        return _worked_out(assertion, measure, today)
    ends = [days_of(period)[1] for period in measure.figures.get(assertion.place, ())]
    if not ends:
        return None
    outcome = _worked_out(assertion, measure, today or max(ends) + _TIME_TO_PUBLISH)
    return outcome and replace(outcome, latest=min(max(ends), today or date.max))


def _worked_out(assertion: Assertion, measure: Measure, today: date | None) -> Outcome | None:
    if isinstance(assertion, Level):
        return check_level(assertion, measure, today)
    if isinstance(assertion, Comparison):
        return check_comparison(assertion, measure, today)
    if isinstance(assertion, Rank):
        return check_rank(assertion, measure, today)
    if isinstance(assertion, Streak):
        return check_streak(assertion, measure, today)
    return check_record(assertion, measure, today)


def _across_tables(checks: Sequence[Checked]) -> Checked:
    """Any table may support, and all must refute. Of a moment, a monthly table knows more than a yearly."""
    known = [each for each in checks if each.outcome]
    latest = [(each.outcome and each.outcome.latest) or date.max for each in known]
    known = [each for each, day in zip(known, latest, strict=True) if (max(latest) - day).days < 366]
    fine = [each for each in known if each.outcome and not each.outcome.is_rough] or known
    best = settled([each.outcome for each in fine if each.outcome])
    if best is None:
        return checks[0]
    chosen = next(each for each in fine if each.outcome is best)
    agreeing = next((each for each in known if each.fit == "agrees"), None)
    if agreeing is None or best.fit == "agrees":
        return chosen
    return agreeing if best.fit == "close" else chosen._replace(outcome=replace(best, fit="close"))
