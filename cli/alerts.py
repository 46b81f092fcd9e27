"""`claimstream alerts`: subscriptions, and what has become of their alerts."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import alert_options as flag
from .accounts import log_action
from .options import EXIT_REJECTED, Home, Json, moment
from .terminal import counted, note, print_json, safe

if TYPE_CHECKING:
    from ..alerts.service import Alerts
    from ..schemas.alerts import Subscription

app = typer.Typer(no_args_is_help=True, help="Subscribe a webhook, a chat channel or a mailbox to verdicts.")


@contextmanager
def _opened(home: Path | None) -> Iterator["Alerts"]:
    with _audited(home) as (alerts, _):
        yield alerts


@contextmanager
def _audited(home: Path | None) -> Iterator[tuple["Alerts", Callable[..., None]]]:
    """Also gives the function that writes to the desk's audit log."""
    from ..streams.alerting import alerts_of
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    with Resources(load_settings(home=home)) as resources:
        yield alerts_of(resources), partial(log_action, resources)


@app.command()
def add(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    target: Annotated[
        str,
        typer.Argument(metavar="URL", help="A webhook, or an Apprise URL. With -, it is read from stdin."),
    ],
    verdicts: flag.Verdicts = None,
    min_confidence: flag.MinConfidence = None,
    keywords: flag.Keywords = None,
    topics: flag.Topics = None,
    topic_threshold: flag.TopicThreshold = None,
    speakers: flag.Speakers = None,
    sources: flag.Sources = None,
    surge: flag.Surge = None,
    stances: flag.Stances = None,
    already_checked: flag.AlreadyChecked = None,
    languages: flag.Languages = None,
    digest_minutes: flag.DigestMinutes = None,
    max_per_hour: flag.MaxPerHour = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Subscribe. A claim must meet every flag; repeat a flag to allow any of its values."""
    from ..schemas.alerts import Terms

    rule = flag.rule_of(context)
    terms = flag.from_flags(
        Terms, name=name, rule=rule, digest_minutes=digest_minutes, max_per_hour=max_per_hour
    )
    with _audited(home) as (alerts, did):
        subscription, secret = alerts.subscribe(terms, _url(target), from_http=False)
        did("subscription.add", subscription.id, subscription.name)
    _show_saved(subscription, secret, as_json)


@app.command()
def edit(
    context: typer.Context,
    name: flag.Name,
    new_name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Rename it.")] = None,
    target: Annotated[
        str | None, typer.Option(metavar="URL", help="Send to this instead. With -, it is read from stdin.")
    ] = None,
    verdicts: flag.Verdicts = None,
    min_confidence: flag.MinConfidence = None,
    keywords: flag.Keywords = None,
    topics: flag.Topics = None,
    topic_threshold: flag.TopicThreshold = None,
    speakers: flag.Speakers = None,
    sources: flag.Sources = None,
    surge: flag.Surge = None,
    stances: flag.Stances = None,
    already_checked: flag.AlreadyChecked = None,
    languages: flag.Languages = None,
    digest_minutes: flag.DigestMinutes = None,
    max_per_hour: flag.MaxPerHour = None,
    clear: Annotated[
        list[str] | None,
        typer.Option(metavar="FLAG", help="Give this flag its default again, as in: --clear keyword"),
    ] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Change a subscription. Each flag replaces its old values; the rest, the secret and the queue stay."""
    from ..schemas.alerts import Rule, Terms

    rule = flag.rule_of(context)
    pace = {"digest_minutes": digest_minutes, "max_per_hour": max_per_hour}
    flag.from_flags(Terms, name="any" if new_name is None else new_name, **pace)  # names a bad one
    changes = {
        **flag.cleared(clear or (), [*Rule.model_fields, *pace]),
        **rule.model_dump(include=rule.model_fields_set),
        **{field: value for field, value in {"name": new_name, **pace}.items() if value is not None},
    }
    if not changes and target is None:
        raise typer.BadParameter("Give a flag to say what should change.")
    conditions = {field: changes.pop(field) for field in Rule.model_fields if field in changes}
    with _audited(home) as (alerts, did):
        url = None if target is None else _url(target)
        subscription, secret = alerts.edit(name, changes | {"rule": conditions}, url, from_http=False)
        did("subscription.edit", subscription.id, subscription.name)
    _show_saved(subscription, secret, as_json)


def _url(target: str) -> str:
    return sys.stdin.readline(10_000) if target == "-" else target


def _show_saved(subscription: "Subscription", secret: str | None, as_json: bool) -> None:
    from .alert_display import show_subscription

    if as_json:
        print_json({**subscription.model_dump(mode="json"), "secret": secret})
        return
    show_subscription(subscription)
    if secret:
        typer.echo(f"  secret: {secret}")
        note("The receiver checks signatures with this secret. It will not be shown again.")
    note(f"Try it with: claimstream alerts test {subscription.id}")


@app.command("list")
def list_subscriptions(as_json: Json = False, home: Home = None) -> None:
    """Show each subscription's rule, its queue and its last error. Targets and secrets are never shown."""
    from .alert_display import show_subscription

    with _opened(home) as alerts:
        subscriptions = alerts.subscriptions()
    for each in subscriptions:
        print_json(each.model_dump(mode="json")) if as_json else show_subscription(each)
    note(f"{counted(len(subscriptions), 'subscription')}.")


@app.command()
def remove(name: flag.Name, home: Home = None) -> None:
    """Unsubscribe, and drop what is queued."""
    with _audited(home) as (alerts, did):
        removed = alerts.unsubscribe(name)
        did("subscription.remove", removed.id, removed.name)
    note(f"Removed {safe(removed.name)}, with {counted(removed.queued, 'queued alert')}.")


@app.command()
def test(name: flag.Name, home: Home = None) -> None:
    """Send a test message now."""
    with _audited(home) as (alerts, did):
        id_ = alerts.subscription(name).id
        error = alerts.send_test(id_)
        did("subscription.test", id_, "failed" if error else "delivered")
    note(f"Not delivered: {error}." if error else "Delivered.")
    if error:
        raise typer.Exit(EXIT_REJECTED)


@app.command()
def preview(
    context: typer.Context,
    verdicts: flag.Verdicts = None,
    min_confidence: flag.MinConfidence = None,
    keywords: flag.Keywords = None,
    topics: flag.Topics = None,
    topic_threshold: flag.TopicThreshold = None,
    speakers: flag.Speakers = None,
    sources: flag.Sources = None,
    surge: flag.Surge = None,
    stances: flag.Stances = None,
    already_checked: flag.AlreadyChecked = None,
    languages: flag.Languages = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Default: 24 hours before the end.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Default: now.")] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Show what a rule would have sent over the past day. Nothing is sent."""
    from .alert_display import show_alert

    rule = flag.rule_of(context)
    with _opened(home) as alerts:
        found = alerts.preview(rule, moment(since, "--since"), moment(until, "--until"))
    for alert in found.alerts:
        print_json(alert.model_dump(mode="json")) if as_json else show_alert(alert)
    period = f"{found.since:%Y-%m-%d %H:%M} to {found.until:%Y-%m-%d %H:%M} UTC"
    note(f"{counted(len(found.alerts), 'alert')} from {counted(found.examined, 'verdict')}, {period}.")
    if not found.is_complete:
        note("The period holds more than a preview examines. Shorten it, or narrow the rule.")


@app.command()
def log(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Only this subscription.")] = None,
    queued: Annotated[bool, typer.Option("--queued", help="Only those not yet sent.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="At most so many.")] = 100,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Show the latest alert about each narrative. It is queued, sent or withdrawn; the newest come first."""
    from .alert_display import show_alert

    with _opened(home) as alerts:
        entries = alerts.entries(name, queued, limit)
        names = {each.id: each.name for each in alerts.subscriptions()}
    for entry in entries:
        if as_json:
            print_json(entry.model_dump(mode="json"))
        else:
            show_alert(entry.alert, names.get(entry.subscription_id, ""), entry.state)
    note(f"{counted(len(entries), 'alert')}{'; --limit may show more' if len(entries) == limit else ''}.")


@app.command()
def deliver(
    flush: Annotated[
        bool, typer.Option("--flush", help="Send digests without waiting for their time.")
    ] = False,
    home: Home = None,
) -> None:
    """Send what is due, and exit. `watch`, `worker` and `serve` do this by themselves while they run."""
    with _opened(home) as alerts:
        _deliver(alerts, flush=flush)


@app.command()
def retry(name: flag.Name, home: Home = None) -> None:
    """Try a failing or stopped subscription again now."""
    with _audited(home) as (alerts, did):
        alerts.retry(name)
        did("subscription.retry", alerts.subscription(name).id)
        _deliver(alerts, flush=False)


def _deliver(alerts: "Alerts", *, flush: bool) -> None:
    delivered = alerts.deliver_due(flush=flush)
    note(f"Delivered {counted(delivered, 'alert')}; {alerts.waiting():,} still queued.")
    if failing := [each.name for each in alerts.subscriptions() if each.state != "ok" and each.queued]:
        note(f"Failing: {safe(', '.join(failing))}. See: claimstream alerts list")
        raise typer.Exit(EXIT_REJECTED)
