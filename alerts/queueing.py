"""Turns stored verdicts into queued threads. It is on the verdicts' path, so it sends nothing."""

from collections.abc import Sequence
from datetime import datetime

from ..schemas import Verdict
from ..schemas.base import digest
from ..store.repositories import Query
from ..store.search import awaits_sign_off, stance_of
from ..store.times import MICROSECOND
from .matching import RuleMatcher, fits
from .records import OUTCOME_COUNTS, AlertStore, AlertThread, Subscriber, narrative_of, verdict_fields


def consider(alert_store: AlertStore, verdicts: Sequence[Verdict]) -> None:
    subscribers = alert_store.subscribers.find() if verdicts else []
    if not subscribers:
        return
    followed = _follow_changes(alert_store, [each for each in verdicts if _may_have_changed(each)])
    surging = _with_rates(alert_store, verdicts) if any(each.rule.surge for each in subscribers) else []
    matcher = RuleMatcher(alert_store.dependencies)
    for subscriber in subscribers:
        rule = subscriber.rule
        found = [verdict for verdict, rate in surging if rate >= rule.surge] if rule.surge else verdicts
        if found := [each for each in found if fits(rule, each) and (subscriber.id, each.id) not in followed]:
            _open_threads(alert_store, subscriber, found, matcher)


def _may_have_changed(verdict: Verdict) -> bool:
    return verdict.revision > 1 or verdict.post_version > 1 or verdict.review is not None


def _as_stored_now(alert_store: AlertStore, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """A record on the topic may be a replay of one that has since been revised or deleted."""
    ids = list(dict.fromkeys(each.id for each in verdicts))
    stored = alert_store.dependencies.store.get_verdicts(ids) if ids else {}
    return [stored[id_] for id_ in ids if id_ in stored]


def _with_rates(alert_store: AlertStore, verdicts: Sequence[Verdict]) -> list[tuple[Verdict, int]]:
    narratives = alert_store.narratives.get(list({narrative_of(each) for each in verdicts}))
    decided = [each.verdict_id for each in narratives.values() if each.verdict != "unverified"]
    stored = alert_store.dependencies.store.get_verdicts(decided) if decided else {}
    leading = {id_: each for id_, each in stored.items() if stance_of(each) == "asserts"}
    found = []
    for verdict in verdicts:
        narrative = narratives.get(narrative_of(verdict))
        # A revision is no new sighting, so the rate may be that of long ago.
        if narrative and (verdict.revision == 1 or narrative.is_spreading(alert_store.clock())):
            # If another wording has been checked, it is wrong to say that nobody has checked the claim.
            shown = leading.get(narrative.verdict_id, verdict) if verdict.verdict == "unverified" else verdict
            found.append((shown, narrative.rate))
    return found


def _open_threads(
    alert_store: AlertStore, subscriber: Subscriber, found: list[Verdict], matcher: RuleMatcher
) -> None:
    ids, held = _current_threads(alert_store, subscriber, {narrative_of(each) for each in found})

    def thread_id(verdict: Verdict) -> str:
        return ids.get(narrative_of(verdict)) or digest(subscriber.id, narrative_of(verdict))

    stored = _as_stored_now(
        alert_store, [each for each in found if _is_open_to(held.get(thread_id(each)), each)]
    )
    matched = matcher.on_topic(subscriber.rule, [each for each in stored if fits(subscriber.rule, each)])
    first = {thread_id(each): each for each in reversed(matched)}
    # The queue is read in order of time, and two readings of the clock may be equal.
    at, in_order = alert_store.clock(), dict.fromkeys(map(thread_id, matched))
    moments = {id_: at + place * MICROSECOND for place, id_ in enumerate(in_order)}

    def opened(id_: str, verdict: Verdict, withdrawn: AlertThread | None) -> AlertThread:
        if withdrawn:
            return withdrawn.following(verdict, moments[id_])
        owner = {"subscription_id": subscriber.id, "narrative_id": narrative_of(verdict)}
        return AlertThread(id=id_, changed_at=moments[id_], **owner, **verdict_fields(verdict))

    def change(held: dict[str, AlertThread]) -> dict[str, AlertThread]:
        return {
            id_: opened(id_, verdict, held.get(id_))
            for id_, verdict in first.items()
            if _is_open_to(held.get(id_), verdict)
        }

    OUTCOME_COUNTS["queued"] += len(alert_store.threads.update(list(first), change))


def _current_threads(
    alert_store: AlertStore, subscriber: Subscriber, narratives: set[str]
) -> tuple[dict[str, str], dict[str, AlertThread]]:
    """The id of the thread that speaks for each narrative, and those threads that exist."""
    ids = {narrative: digest(subscriber.id, narrative) for narrative in narratives}
    held = alert_store.threads.get(list(ids.values()))
    while cleared := [each for each, id_ in ids.items() if id_ in held and held[id_].is_cleared]:
        ids |= {narrative: digest(ids[narrative], "next") for narrative in cleared}
        held |= alert_store.threads.get([ids[narrative] for narrative in cleared])
    return ids, held


def _is_open_to(thread: AlertThread | None, verdict: Verdict) -> bool:
    """Once a person has stopped an alert, only a later ruling, or its withdrawal, can raise it."""
    if thread is None:
        return True
    if thread.state != "withdrawn":
        return False
    if thread.reviewed_at is None or _is_later_review(thread, verdict):
        return True
    return verdict.withdrawn_at is not None and verdict.withdrawn_at >= thread.reviewed_at


def _is_later_review(thread: AlertThread, verdict: Verdict) -> bool:
    review = verdict.review
    return review is not None and (thread.reviewed_at is None or review.reviewed_at > thread.reviewed_at)


def _follow_changes(alert_store: AlertStore, changed: list[Verdict]) -> set[tuple[str, str]]:
    """Queues the threads that these bear on, whatever the rule. Returns (subscription, verdict) of each."""
    if not changed:
        return set()
    queries = (
        Query(among={"narrative_id": list({narrative_of(each) for each in changed})}),
        Query(among={"verdict_id": [each.id for each in changed]}),
    )
    threads = {
        id_: thread
        for query in queries
        for id_, thread in alert_store.threads.items(query)
        if thread.state != "withdrawn"
    }
    if not threads:
        return set()
    verdicts = _as_stored_now(alert_store, changed)
    anchors = list({each.verdict_id for each in threads.values()})
    gone = set(anchors) - set(alert_store.dependencies.store.get_verdicts(anchors))
    at = alert_store.clock()

    def change(held: dict[str, AlertThread]) -> dict[str, AlertThread]:
        new = {id_: _followed(thread, verdicts, gone, at) for id_, thread in held.items()}
        return {id_: thread for id_, thread in new.items() if thread is not held[id_]}

    OUTCOME_COUNTS["queued"] += len(alert_store.threads.update(list(threads), change))
    return {(thread.subscription_id, thread.verdict_id) for thread in threads.values()}


def _speaks_for(thread: AlertThread, verdict: Verdict) -> bool:
    """That a denial of the claim is right, or that some post never made it, does not correct an alert."""
    is_alike = narrative_of(verdict) == thread.narrative_id and stance_of(verdict) == "asserts"
    return is_alike and not thread.is_cleared


def _followed(thread: AlertThread, verdicts: list[Verdict], gone: set[str], at: datetime) -> AlertThread:
    for verdict in verdicts:
        if awaits_sign_off(verdict):
            continue
        if verdict.id == thread.verdict_id:
            is_news = any(getattr(thread, name) != value for name, value in verdict_fields(verdict).items())
        elif _speaks_for(thread, verdict):
            # With the alerted post deleted, one that had the same verdict speaks for the narrative.
            is_heir = (
                thread.verdict_id in gone
                and thread.reviewed_at is None
                and any(earlier.verdict == thread.label for earlier in verdict.history)
            )
            is_news = is_heir or _is_later_review(thread, verdict)
        else:
            is_news = False
        if is_news:
            thread = thread.following(verdict, at)
    return thread
