"""How subscriptions and alerts look in a terminal."""

from datetime import datetime

import typer

from ..alerts.messages import headline
from ..schemas.alerts import Alert, Rule, Subscription
from .terminal import safe


def show_subscription(subscription: Subscription) -> None:
    pace = [
        subscription.digest_minutes and f"a digest after {subscription.digest_minutes:g} min",
        subscription.max_per_hour and f"at most {subscription.max_per_hour:,} messages an hour",
    ]
    counts = (
        f"{subscription.sent:,} sent, {subscription.queued:,} queued, {subscription.withdrawn:,} withdrawn"
    )
    last = f"; last sent {_time(subscription.last_sent_at)}" if subscription.last_sent_at else ""
    typer.echo(
        f"{safe(subscription.name)}  ({subscription.id}, {safe(subscription.service)})  {subscription.state}"
    )
    typer.echo(f"  rule:   {_in_words(subscription.rule)}")
    if any(pace):
        typer.echo(f"  pace:   {'; '.join(each for each in pace if each)}")
    typer.echo(f"  alerts: {counts}{last}")
    if subscription.last_error:
        then = "due now" if subscription.queued else "nothing is queued"
        if subscription.next_attempt_at:
            then = f"next try {_time(subscription.next_attempt_at)}"
        if subscription.state == "stopped":
            then = "start it again with: claimstream alerts retry"
        typer.echo(f"  error:  {safe(subscription.last_error)} (attempt {subscription.failures:,}); {then}")


def show_alert(alert: Alert, *context: str) -> None:
    spread = [f"{alert.spread.rate:,} an hour"] if alert.spread and alert.kind == "surge" else []
    typer.echo("  ".join([_time(alert.at), *map(safe, context), headline(alert), *spread]))
    typer.echo(f"  {safe(alert.verdict.text) if alert.verdict else '(the post is gone)'}")


def _in_words(rule: Rule) -> str:
    lists = {
        "keyword": rule.keywords,
        "topic": rule.topics,
        "speaker": rule.speakers,
        "source": rule.sources,
        "stance": rule.stances,
        "language": rule.languages,
    }
    checked = {True: ["already checked"], False: ["not already checked"], None: []}[rule.already_checked]
    numbers = {
        "confidence from {:g}": rule.min_confidence,
        "topic threshold {:g}": rule.topic_threshold,
        "from {:,} posts an hour": rule.surge,
    }
    return "; ".join(
        [
            " or ".join(rule.verdicts),
            *(f"{name} " + " or ".join(f"“{safe(each)}”" for each in of) for name, of in lists.items() if of),
            *checked,
            *(words.format(number) for words, number in numbers.items() if number is not None),
        ]
    )


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
