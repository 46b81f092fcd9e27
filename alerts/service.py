"""Everything that the cascade, the command line and the desk ask of alerts."""

import base64
import secrets
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime, timedelta

from ..schemas import BadRecordError, Verdict
from ..schemas.alerts import Alert, Entry, Preview, Rule, Subscription, Terms
from ..schemas.base import now
from ..store.repositories import Query
from . import channels, queueing
from .digests import next_alert
from .dispatch import Dispatcher
from .messages import Message
from .preview import preview
from .records import OUTCOME_COUNTS, QUEUED, AlertStore, AlertThread, Dependencies, Subscriber, threads_of
from .settings import AlertSettings
from .targets import WEBHOOK, service_of

MAX_SUBSCRIPTIONS = 100
CHAT_MESSAGES_AN_HOUR = 30


class NoSuchSubscriptionError(BadRecordError):
    pass


class Alerts:
    """All state is in repositories, so any number of these, in any threads or processes, act as one."""

    tally = OUTCOME_COUNTS

    def __init__(
        self, dependencies: Dependencies, settings: AlertSettings, clock: Callable[[], datetime] = now
    ) -> None:
        self._alert_store = AlertStore(dependencies, clock)
        self._settings = settings

    def subscribe(self, terms: Terms, target: str, *, from_http: bool) -> tuple[Subscription, str | None]:
        """Also gives a webhook's signing secret, which is never shown again."""
        target = target.strip()
        service = service_of(target, self._settings, from_http=from_http)
        if self._alert_store.subscribers.count() >= MAX_SUBSCRIPTIONS:
            raise BadRecordError(f"There may be {MAX_SUBSCRIPTIONS} subscriptions. Remove one first.")
        is_webhook = service == WEBHOOK
        new = Subscriber(
            id=secrets.token_hex(6),
            name=terms.name,
            rule=terms.rule,
            digest_minutes=terms.digest_minutes,
            max_per_hour=terms.max_per_hour or (None if is_webhook else CHAT_MESSAGES_AN_HOUR),
            service=service,
            target=target,
            secret=f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}" if is_webhook else None,
            from_http=from_http,
            created_at=self._alert_store.clock(),
        )
        if not self._alert_store.subscribers.update([new.key], lambda held: {} if held else {new.key: new}):
            raise BadRecordError(f"There is already a subscription named {terms.name!r}.")
        return self._shown(new), new.secret

    def subscriptions(self) -> list[Subscription]:
        return [self._shown(each) for each in self._alert_store.subscribers.find(by="created_at")]

    def unsubscribe(self, id_or_name: str) -> Subscription:
        """Returns it as it last stood: what it had queued is dropped."""
        subscriber = self._find(id_or_name)
        shown = self._shown(subscriber)
        self._alert_store.subscribers.put({subscriber.key: None})
        self._alert_store.threads.remove(threads_of(subscriber))
        return shown

    def retry(self, id_or_name: str) -> None:
        """Ends a back-off, or the stop that a 410 caused."""
        self._alert_store.amend(self._find(id_or_name), on_turn=False, next_attempt_at=None, is_stopped=False)

    def send_test(self, id_or_name: str) -> str | None:
        """Why it did not arrive, or None if it did. It bypasses the queue and the cap."""
        subscriber = self._find(id_or_name)
        failure = channels.send(
            subscriber, Message(f"msg_{secrets.token_hex(12)}", subscriber), self._settings
        )
        return failure.reason if failure else None

    def entries(
        self, id_or_name: str | None = None, queued_only: bool = False, limit: int = 100
    ) -> list[Entry]:
        """The latest about each narrative, newest first."""
        chosen = [self._find(id_or_name)] if id_or_name else self._alert_store.subscribers.find()
        rules = {each.id: each.rule for each in chosen}
        query = Query(among={"subscription_id": list(rules), **({"state": QUEUED} if queued_only else {})})
        threads = self._alert_store.threads.find(query, by="changed_at", descending=True, limit=limit)
        alerts = [_latest(thread, rules[thread.subscription_id]) for thread in threads]
        stored = self._alert_store.dependencies.store.get_verdicts([alert.verdict_id for alert in alerts])
        return [
            Entry(
                subscription_id=thread.subscription_id,
                state="queued" if thread.is_queued else "sent" if thread.told else "withdrawn",
                alert=alert.model_copy(update={"verdict": stored.get(alert.verdict_id)}),
            )
            for thread, alert in zip(threads, alerts, strict=True)
        ]

    def preview(self, rule: Rule, since: datetime | None = None, until: datetime | None = None) -> Preview:
        """What a new subscription would have been told of the verdicts first given in this period."""
        until = until or self._alert_store.clock()
        return preview(self._alert_store.dependencies, rule, since or until - timedelta(days=1), until)

    def consider(self, stored_verdicts: Sequence[Verdict]) -> None:
        """Queues what these call for. Safe to repeat, in any order."""
        queueing.consider(self._alert_store, stored_verdicts)

    def waiting(self) -> int:
        return self._alert_store.threads.count(Query(among={"state": QUEUED}))

    def deliver_due(self, *, flush: bool = False) -> int:
        """Returns how many alerts arrived. `flush` sends digests without waiting for their time."""
        return Dispatcher(self._alert_store, self._settings).deliver_due(flush=flush)

    def delivering(self) -> AbstractContextManager[None]:
        return Dispatcher(self._alert_store, self._settings).in_background()

    def _find(self, id_or_name: str) -> Subscriber:
        subscribers = self._alert_store.subscribers.find()
        by_id = {each.id: each for each in subscribers}
        by_name = {each.name.casefold(): each for each in subscribers}
        if found := by_id.get(id_or_name) or by_name.get(id_or_name.casefold()):
            return found
        # It is not repeated, in case a target was given by mistake.
        raise NoSuchSubscriptionError("No subscription has that name or id. See: claimstream alerts list")

    def _shown(self, subscriber: Subscriber) -> Subscription:
        copied = Subscription.model_fields.keys() & Subscriber.model_fields.keys()
        return Subscription(
            state="stopped" if subscriber.is_stopped else "failing" if subscriber.failures else "ok",
            queued=self._alert_store.threads.count(threads_of(subscriber, *QUEUED)),
            **{name: getattr(subscriber, name) for name in copied},
        )


def _latest(thread: AlertThread, rule: Rule) -> Alert:
    alert = next_alert(thread, rule) or thread.told
    assert alert is not None  # a thread that has told nothing always has a next alert
    return alert
