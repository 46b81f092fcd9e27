"""Alert subscriptions. A target holds credentials, so it is never sent back."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from ...schemas.alerts import Preview, Rule, Subscription, Terms
from ...streams.alerting import alerts_of
from ..roles import Editor
from ..state import Desk
from .inputs import Input, Moment

router = APIRouter(prefix="/subscriptions", tags=["subscriptions"])


class Subscribing(Terms, Input):
    target: str = Field(max_length=2_000, description="A webhook's address, or an Apprise URL")


class Editing(Input):
    """What is left out stays as it is, also within `rule`."""

    name: str | None = None
    target: str | None = Field(None, max_length=2_000)
    rule: Rule | None = None
    digest_minutes: float | None = Field(None, description="Null for no digest")
    max_per_hour: int | None = Field(None, description="Null for the default")


class Subscribed(BaseModel):
    subscription: Subscription
    secret: str | None = Field(description="Signs a webhook's messages. It is given only this once")


class Subscriptions(BaseModel):
    subscriptions: list[Subscription]


class Previewing(Input):
    rule: Rule = Rule()
    since: Moment | None = Field(None, description="Default: 24 hours before `until`")
    until: Moment | None = Field(None, description="Default: now")


class Tested(BaseModel):
    failure: str | None = Field(description="Null if the message was delivered")


@router.get("")
def list_subscriptions(desk: Desk) -> Subscriptions:
    return Subscriptions(subscriptions=alerts_of(desk.resources).subscriptions())


@router.post("", status_code=201)
def subscribe(desk: Desk, who: Editor, asked: Subscribing) -> Subscribed:
    """A target at a private address is refused, unless `alert_allow_private_targets` is set."""
    terms = Terms(**{name: getattr(asked, name) for name in Terms.model_fields})
    subscription, secret = alerts_of(desk.resources).subscribe(terms, asked.target, from_http=True)
    who.did("subscription.add", subscription.id, subscription.name)
    return Subscribed(subscription=subscription, secret=secret)


@router.post("/preview")
async def preview_rule(desk: Desk, asked: Previewing) -> Preview:
    """What a rule would have sent. Nothing is sent."""
    question = asked.rule, asked.since, asked.until
    if asked.rule.topics:
        return await desk.with_models(lambda monitor: alerts_of(monitor.resources).preview(*question))
    return await run_in_threadpool(lambda: alerts_of(desk.resources).preview(*question))


@router.patch("/{subscription_id}")
def edit_subscription(desk: Desk, who: Editor, subscription_id: str, asked: Editing) -> Subscribed:
    """It keeps its secret, its queue, and what it has been told, so corrections still follow."""
    changes = asked.model_dump(exclude_unset=True, exclude={"target"})
    edited, secret = alerts_of(desk.resources).edit(subscription_id, changes, asked.target, from_http=True)
    who.did("subscription.edit", edited.id, f"{edited.name}: {', '.join(sorted(asked.model_fields_set))}")
    return Subscribed(subscription=edited, secret=secret)


@router.delete("/{subscription_id}", status_code=204)
def unsubscribe(desk: Desk, who: Editor, subscription_id: str) -> None:
    removed = alerts_of(desk.resources).unsubscribe(subscription_id)
    who.did("subscription.remove", removed.id, removed.name)


@router.post("/{subscription_id}/test")
def send_test(desk: Desk, who: Editor, subscription_id: str) -> Tested:
    failure = alerts_of(desk.resources).send_test(subscription_id)
    who.did("subscription.test", subscription_id, "failed" if failure else "delivered")
    return Tested(failure=failure)


@router.post("/{subscription_id}/retry", status_code=204)
def retry(desk: Desk, who: Editor, subscription_id: str) -> None:
    """End a back-off, or the stop after a 410."""
    alerts_of(desk.resources).retry(subscription_id)
    who.did("subscription.retry", subscription_id)
