"""What a subscriber's next message holds: digests, the cap, and verdicts as they stand now."""

from dataclasses import replace
from datetime import datetime, timedelta

from ..schemas.alerts import Alert, Kind, Rule, Spread
from ..schemas.base import digest
from ..store.search import awaits_sign_off, stance_of
from .matching import RuleMatcher, fits, search_for
from .records import AlertStore, AlertThread, MessagePart, Subscriber, threads_of, verdict_fields
from .targets import WEBHOOK

_DIGEST_OF_WEBHOOK = 50
_DIGEST_OF_TEXT = 500  # those that do not fit are counted
_OTHER_POSTS = 50


def due_threads(alert_store: AlertStore, subscriber: Subscriber, *, flush: bool = False) -> list[AlertThread]:
    """Those for one message. A correction goes at once and alone; `flush` ends a digest's wait."""
    if urgent := alert_store.threads.find(threads_of(subscriber, "urgent"), by="changed_at", limit=1):
        return urgent
    at, cap = alert_store.clock(), subscriber.max_per_hour
    room = cap - len(within_the_hour(subscriber, at)) if cap else None
    if room is not None and room <= 0:
        return []
    waiting = threads_of(subscriber, "waiting")
    oldest = alert_store.threads.find(waiting, by="changed_at", limit=1)
    most = _DIGEST_OF_WEBHOOK if subscriber.service == WEBHOOK else _DIGEST_OF_TEXT
    # Under a cap, alerts go singly only while the hour's last message can still take the rest.
    is_crowded = room is not None and (room == 1 or alert_store.threads.count(waiting) > room - 1 + most)
    if not oldest or not (subscriber.digest_minutes or is_crowded):
        return oldest
    if not flush and at < oldest[0].changed_at + timedelta(minutes=subscriber.digest_minutes or 0):
        return []
    return alert_store.threads.find(waiting, by="changed_at", limit=most)


def within_the_hour(subscriber: Subscriber, at: datetime) -> tuple[datetime, ...]:
    return tuple(moment for moment in subscriber.recently_sent if at - moment < timedelta(hours=1))


def parts_for(alert_store: AlertStore, rule: Rule, threads: list[AlertThread]) -> tuple[MessagePart, ...]:
    """A thread that has just been given another post is left for the next turn."""
    verdicts = alert_store.dependencies.store.get_verdicts([thread.verdict_id for thread in threads])
    narratives = alert_store.narratives.get([thread.narrative_id for thread in threads])
    items = []
    for thread in threads:
        verdict = verdicts.get(thread.verdict_id)
        if thread.told and verdict and awaits_sign_off(verdict):
            items.append(MessagePart(thread=thread, alert=None))  # the sign-off queues it again
            continue
        latest = thread.model_copy(update=verdict_fields(verdict)) if verdict else thread
        if thread.told is None and not (verdict and fits(rule, verdict)):
            if latest.reviewed_at and verdict and stance_of(verdict) == "asserts":
                items.append(MessagePart(thread=latest, alert=None))
            elif not _follow_another_post(alert_store, rule, thread):
                items.append(MessagePart(thread=latest.model_copy(update={"reviewed_at": None}), alert=None))
            continue
        alert = next_alert(latest, rule)
        if alert and (narrative := narratives.get(thread.narrative_id)):
            spread = Spread(count=narrative.count, authors=narrative.authors, rate=narrative.rate)
            alert = alert.model_copy(update={"spread": spread})
        items.append(MessagePart(thread=latest, alert=alert))
    return tuple(items)


def next_alert(thread: AlertThread, rule: Rule) -> Alert | None:
    told, is_reviewed = thread.told, thread.reviewed_at is not None
    withdraws_ruling = told is not None and told.is_reviewed and not is_reviewed
    kind: Kind
    if told is None:
        kind = "surge" if rule.surge else "alert"
    elif (told.label, told.about) != (thread.label, thread.about) or withdraws_ruling:
        kind = "correction"
    elif is_reviewed and not told.is_reviewed:
        kind = "confirmation"
    else:
        return None
    return Alert(
        id=f"msg_{digest(thread.id, str(thread.serial))}",
        kind=kind,
        label=thread.label,
        is_reviewed=is_reviewed,
        at=thread.changed_at,
        verdict_id=thread.verdict_id,
        follows=told.id if told else None,
        previous_label=told.label if told else None,
        about=thread.about,
        withdraws_ruling=withdraws_ruling,
    )


def _follow_another_post(alert_store: AlertStore, rule: Rule, thread: AlertThread) -> bool:
    """The post is gone or no longer meets the rule, but others of its narrative may."""
    search = replace(search_for(rule), narrative_id=thread.narrative_id)
    others = alert_store.dependencies.store.search(search, order="newest", limit=_OTHER_POSTS)
    # A search may lag behind a deletion; a look-up by id does not.
    stored = alert_store.dependencies.store.get_verdicts(
        [each.id for each in others if each.id != thread.verdict_id]
    )
    found = RuleMatcher(alert_store.dependencies).on_topic(
        rule, [each for each in stored.values() if fits(rule, each)]
    )

    def change(held: dict[str, AlertThread]) -> dict[str, AlertThread]:
        return {
            id_: each.following(found[0], alert_store.clock()) for id_, each in held.items() if each == thread
        }

    if found:
        alert_store.threads.update([thread.id], change)
    return bool(found)
