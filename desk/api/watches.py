"""Saved watches of keywords, accounts and feeds."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints

from ...services.intake.records import Activity, SavedWatch, WatchState
from ...services.intake.watch_sources import shown
from ...services.intake.watches import Health, health_of
from ..errors import DeskError
from ..roles import Actor, Editor, Reviewer
from ..state import Desk, DeskState
from .inputs import Input, Name

router = APIRouter(prefix="/watches", tags=["watches"])

_STATES: dict[str, WatchState] = {"start": "running", "pause": "paused", "stop": "stopped"}


Address = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)]


class NewWatch(Input):
    name: Name
    source: Address = Field(
        "bluesky", description="`bluesky`, `mastodon:SERVER`, `mastodon:SERVER#tag`, or a feed's address"
    )
    keywords: list[Name] = Field([], max_length=200)
    accounts: list[Name] = Field([], max_length=200)
    languages: list[Name] = Field([], max_length=20)
    state: Literal["running", "stopped"] = "running"


class WatchChanges(Input):
    """What is left out, or null, stays as it is. An empty list clears one."""

    name: Name | None = None
    source: Address | None = None
    keywords: list[Name] | None = Field(None, max_length=200)
    accounts: list[Name] | None = Field(None, max_length=200)
    languages: list[Name] | None = Field(None, max_length=20)


class Watch(BaseModel):
    id: str
    name: str
    source: str = Field(description="Without any login or query, which may be secret")
    keywords: list[str]
    accounts: list[str]
    languages: list[str]
    state: WatchState
    health: Health
    activity: Activity
    by: str | None
    created_at: datetime


class WatchList(BaseModel):
    watches: list[Watch]
    mastodon_server: str | None = Field(description="The one for which the desk has a token")


def _described(watch: SavedWatch | None) -> Watch:
    if watch is None:
        raise DeskError(404, "There is no such watch.")
    return Watch(**dict(watch) | {"source": shown(watch.source), "health": health_of(watch)})


def _act(desk: DeskState, who: Actor, watch_id: str, action: str) -> Watch:
    watch = _described(desk.watches.set_state(watch_id, _STATES[action]))
    who.did(f"watch.{action}", watch.id, watch.name)
    return watch


@router.get("")
def list_watches(desk: Desk, who: Reviewer) -> WatchList:
    server = desk.settings.mastodon_server
    return WatchList(
        watches=[_described(each) for each in desk.watches.saved()], mastodon_server=server and shown(server)
    )


@router.post("", status_code=201)
def add_watch(desk: Desk, who: Editor, asked: NewWatch) -> Watch:
    """A source at a private address is refused, unless `alert_allow_private_targets` is set."""
    watch = _described(desk.watches.add(**dict(asked), by=who.name))
    who.did("watch.add", watch.id, watch.name)
    return watch


@router.get("/{watch_id}")
def get_watch(desk: Desk, who: Reviewer, watch_id: str) -> Watch:
    return _described(desk.watches.get(watch_id))


@router.patch("/{watch_id}")
def edit_watch(desk: Desk, who: Editor, watch_id: str, asked: WatchChanges) -> Watch:
    """It goes on from where it had got to. With another source, it starts as a new watch does."""
    changes = asked.model_dump(exclude_none=True)
    watch = _described(desk.watches.edit(watch_id, **changes))
    who.did("watch.edit", watch.id, f"{watch.name}: {', '.join(changes)}")
    return watch


@router.post("/{watch_id}/start")
def start_watch(desk: Desk, who: Editor, watch_id: str) -> Watch:
    """After a pause it catches up, and after a stop it starts from now. A failing one is tried at once."""
    return _act(desk, who, watch_id, "start")


@router.post("/{watch_id}/pause")
def pause_watch(desk: Desk, who: Editor, watch_id: str) -> Watch:
    return _act(desk, who, watch_id, "pause")


@router.post("/{watch_id}/stop")
def stop_watch(desk: Desk, who: Editor, watch_id: str) -> Watch:
    return _act(desk, who, watch_id, "stop")


@router.delete("/{watch_id}", status_code=204)
def remove_watch(desk: Desk, who: Editor, watch_id: str) -> None:
    """The claims that it flagged stay."""
    watch = get_watch(desk, who, watch_id)
    desk.watches.remove(watch_id)
    who.did("watch.remove", watch.id, watch.name)
