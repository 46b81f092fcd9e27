"""Everything that the cascade, the command line and the desk ask of alerts."""

import base64
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from typing import Any

from pydantic import ValidationError

from ..schemas import BadRecordError, Verdict
from ..schemas.alerts import Alert, Entry, Preview, Rule, Subscription, Terms
from ..schemas.base import describe, now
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
_WORKING = {"failures": 0, "last_error": None, "next_attempt_at": None, "is_stopped": False}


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
        self._refuse_taken(terms.name)
        new = Subscriber(
            id=secrets.token_hex(6),
            **_paced(terms, service),
            service=service,
            target=target,
            secret=_new_secret() if service == WEBHOOK else None,
            from_http=from_http,
            created_at=self._alert_store.clock(),
        )
        holder = self._alert_store.subscribers.get([new.key]).get(new.key)
        if holder and holder.fixed_key:  # it had this name once
            new = new.model_copy(update={"fixed_key": new.id})
        if not self._alert_store.subscribers.update([new.key], lambda held: {} if held else {new.key: new}):
            raise _name_taken(terms.name)
        return self._shown(new), new.secret

    def edit(
        self, id_or_name: str, changes: Mapping[str, Any], target: str | None = None, *, from_http: bool
    ) -> tuple[Subscription, str | None]:
        """Changes the named fields of `Terms`, and keeps the id, the secret, the threads and the queue.

        None gives a field its default. A `rule` that is a mapping changes only the conditions that it names.
        Also gives the secret of a subscription that has just become a webhook.
        """
        found, secret = self._find(id_or_name), _new_secret()
        target = None if target is None else target.strip()
        service = None if target is None else service_of(target, self._settings, from_http=from_http)
        self._refuse_taken(_changed(found, changes).name, but=found.id)

        def edited(held: Subscriber) -> Subscriber:
            fields = _paced(_changed(held, changes), service or held.service) | {"fixed_key": held.key}
            if service and target != held.target:
                fields |= {"target": target, "service": service, "from_http": from_http, **_WORKING}
                fields["turn"] = held.turn + 1  # so that an attempt on the old target cannot stop the new
                fields["secret"] = held.secret or (secret if service == WEBHOOK else None)
            return held.model_copy(update=fields)

        written = self._alert_store.subscribers.update(
            [found.key], lambda held: {key: edited(each) for key, each in held.items() if each.id == found.id}
        )
        if (new := written.get(found.key)) is None:
            raise NoSuchSubscriptionError("The subscription has just been removed.")
        return self._shown(new), secret if new.secret == secret else None

    def subscriptions(self) -> list[Subscription]:
        return [self._shown(each) for each in self._alert_store.subscribers.find(by="created_at")]

    def subscription(self, id_or_name: str) -> Subscription:
        return self._shown(self._find(id_or_name))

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
        """Why it did not arrive, or None if it did. It bypasses the queue and the cap, and sets the state."""
        subscriber = self._find(id_or_name)
        failure = channels.send(
            subscriber, Message(f"msg_{secrets.token_hex(12)}", subscriber), self._settings
        )

        def noted(held: Subscriber) -> Subscriber:
            if failure:
                return held.model_copy(update={"failures": held.failures + 1, "last_error": failure.reason})
            # A real alert that is still being refused says more than a test that arrived.
            return held if held.under_way else held.model_copy(update=_WORKING)

        self._alert_store.subscribers.update(
            [subscriber.key],
            lambda held: {key: noted(each) for key, each in held.items() if each.target == subscriber.target},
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

    def _refuse_taken(self, name: str, but: str | None = None) -> None:
        others = (each for each in self._alert_store.subscribers.find() if each.id != but)
        if any(each.name.casefold() == name.casefold() for each in others):
            raise _name_taken(name)

    def _shown(self, subscriber: Subscriber) -> Subscription:
        copied = Subscription.model_fields.keys() & Subscriber.model_fields.keys()
        return Subscription(
            state="stopped" if subscriber.is_stopped else "failing" if subscriber.failures else "ok",
            queued=self._alert_store.threads.count(threads_of(subscriber, *QUEUED)),
            **{name: getattr(subscriber, name) for name in copied},
        )


def _name_taken(name: str) -> BadRecordError:
    return BadRecordError(f"There is already a subscription named {name!r}.")


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def _paced(terms: Terms, service: str) -> dict[str, Any]:
    cap = terms.max_per_hour or (None if service == WEBHOOK else CHAT_MESSAGES_AN_HOUR)
    return {name: getattr(terms, name) for name in Terms.model_fields} | {"max_per_hour": cap}


def _changed(terms: Terms, changes: Mapping[str, Any]) -> Terms:
    def merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in {**old, **new}.items() if value is not None}

    if unknown := changes.keys() - Terms.model_fields.keys():
        raise BadRecordError(f"A subscription has no {min(unknown)[:40]!r} to change.")
    fields = merged(terms.model_dump(include=set(Terms.model_fields)), changes)
    if isinstance(rule := changes.get("rule"), Mapping):
        fields["rule"] = merged(terms.rule.model_dump(), rule)
    try:
        return Terms.model_validate(fields)
    except ValidationError as error:
        raise BadRecordError(f"The subscription was not changed: {describe(error)}.") from None


def _latest(thread: AlertThread, rule: Rule) -> Alert:
    alert = next_alert(thread, rule) or thread.told
    assert alert is not None  # a thread that has told nothing always has a next alert
    return alert
