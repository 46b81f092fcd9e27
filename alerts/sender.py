"""Delivers one subscriber's queue, a message at a time. Any number of processes may try at once."""

import logging
import random
import threading
from datetime import timedelta

from ..schemas.alerts import Alert
from ..schemas.base import digest
from ..store.search import awaits_sign_off
from .channels import Failure, send
from .digests import due_threads, parts_for, within_the_hour
from .messages import Message
from .records import OUTCOME_COUNTS, AlertStore, AlertThread, MessagePart, Subscriber
from .settings import AlertSettings
from .targets import WEBHOOK

RETRY_SECONDS = (5, 15, 60, 300, 900, 1_800, 3_600)  # the last repeats: nothing is given up
CHAT_PAUSE_SECONDS = 1.0  # Slack takes about one message a second

log = logging.getLogger(__name__)


class Sender:
    def __init__(self, alert_store: AlertStore, settings: AlertSettings, stop: threading.Event) -> None:
        self._alert_store = alert_store
        self._settings = settings
        self._stop = stop

    def drain(self, key: str, *, flush: bool = False) -> int:
        """Sends until nothing is due or an attempt fails. Returns how many alerts arrived."""
        delivered = last = 0
        while not self._stop.is_set():
            # Read before the threads: if the turn is still this one when it is taken, so are they.
            subscriber = self._alert_store.subscribers.get([key]).get(key)
            if subscriber is None or not subscriber.is_free(self._alert_store.clock()):
                break
            if not (items := subscriber.under_way):
                if not (threads := due_threads(self._alert_store, subscriber, flush=flush)):
                    break
                if last and subscriber.service != WEBHOOK:
                    last = 0
                    self._stop.wait(CHAT_PAUSE_SECONDS)
                    continue
                if not (items := parts_for(self._alert_store, subscriber.rule, threads)):
                    continue
            lease = self._alert_store.clock() + timedelta(seconds=2 * self._settings.alert_timeout_seconds)
            turn = {"turn": subscriber.turn + 1, "under_way": items, "leased_until": lease}
            if (taken := self._alert_store.amend(subscriber, on_turn=True, **turn)) is None:
                break
            last = self._take_turn(taken)
            delivered += last
        return delivered

    def _take_turn(self, subscriber: Subscriber) -> int:
        planned = [item.alert for item in subscriber.under_way if item.alert]
        stored = self._alert_store.dependencies.store.get_verdicts([alert.verdict_id for alert in planned])
        alerts: list[Alert] = []
        settled: list[MessagePart] = []
        overtaken: set[str] = set()
        for item in subscriber.under_way:
            alert, verdict = item.alert, stored.get(item.thread.verdict_id)
            if alert and verdict is None and item.thread.told is None:
                continue  # deleted since the last attempt: the next turn finds another post, or withdraws it
            if alert and verdict and verdict.verdict == alert.label and awaits_sign_off(verdict):
                continue  # ruled on since the last attempt: the next turn holds it back
            settled.append(item)
            if alert and verdict and verdict.verdict != alert.label:
                overtaken.add(item.thread.id)  # not repeated; but it may have arrived, so it is corrected
            elif alert:
                alerts.append(alert.model_copy(update={"verdict": verdict}))
        if alerts:
            ids = [alert.id for alert in planned]
            message = Message(
                id=ids[0] if len(ids) == 1 else f"msg_{digest(*ids)}",
                subscription=subscriber,
                alerts=tuple(alerts),
                is_digest=len(ids) > 1,
                desk_url=self._settings.alert_desk_url,
            )
            if failure := send(subscriber, message, self._settings):
                self._back_off(subscriber, failure)
                return 0
        self._settle(subscriber, settled, overtaken, alerts)
        return len(alerts)

    def _settle(
        self, subscriber: Subscriber, items: list[MessagePart], overtaken: set[str], sent: list[Alert]
    ) -> None:
        at = self._alert_store.clock()
        by_thread = {item.thread.id: item for item in items}

        def settled(held: AlertThread, item: MessagePart) -> AlertThread:
            is_unchanged = held.nudges == item.thread.nudges and held.id not in overtaken
            changes = {"serial": held.serial + 1, "told": item.alert or held.told, "changed_at": at}
            return (item.thread if is_unchanged else held).model_copy(
                update={**changes, "is_queued": not is_unchanged}
            )

        def change(held: dict[str, AlertThread]) -> dict[str, AlertThread]:
            return {
                id_: settled(thread, by_thread[id_])
                for id_, thread in held.items()
                if thread.serial == by_thread[id_].thread.serial
            }

        self._alert_store.threads.update(list(by_thread), change)
        withdrawn = sum(item.alert is None and item.thread.told is None for item in items)
        is_capped = subscriber.max_per_hour and any(alert.kind != "correction" for alert in sent)
        self._alert_store.amend(
            subscriber,
            on_turn=True,
            turn=subscriber.turn + 1,
            under_way=(),
            leased_until=None,
            sent=subscriber.sent + len(sent),
            withdrawn=subscriber.withdrawn + withdrawn,
            recently_sent=(*within_the_hour(subscriber, at), *([at] if is_capped else [])),
            **(
                {"failures": 0, "last_error": None, "next_attempt_at": None, "last_sent_at": at}
                if sent
                else {}
            ),
        )
        OUTCOME_COUNTS.update(delivered=len(sent), withdrawn=withdrawn)

    def _back_off(self, subscriber: Subscriber, failure: Failure) -> None:
        usual = RETRY_SECONDS[min(subscriber.failures, len(RETRY_SECONDS) - 1)] * random.uniform(0.8, 1)
        wait = max(usual, failure.retry_after)
        self._alert_store.amend(
            subscriber,
            on_turn=True,
            turn=subscriber.turn + 1,
            leased_until=None,
            next_attempt_at=None if failure.is_gone else self._alert_store.clock() + timedelta(seconds=wait),
            is_stopped=failure.is_gone,
            failures=subscriber.failures + 1,
            last_error=failure.reason,
        )
        OUTCOME_COUNTS["failed"] += 1
        then = "Stopped until `claimstream alerts retry`" if failure.is_gone else f"Next try in {wait:.0f} s"
        log.warning("Alerts for %r were not delivered: %s. %s.", subscriber.name, failure.reason, then)
