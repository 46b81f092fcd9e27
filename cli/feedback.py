"""`claimstream feedback`."""

import getpass
import re
from typing import Annotated, Literal

import typer

from .options import Home, Json
from .terminal import counted, note, print_json

_VERDICT_ID = re.compile(r"[0-9a-f]{24}")


def feedback(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", help="A stored verdict's id, or the claim's text in quotes.")
    ],
    verdict: Annotated[
        Literal["supported", "refuted", "disputed", "unverified"],
        typer.Option("--verdict", help="What the reviewer found."),
    ],
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who found it. Default: your login name.")
    ] = None,
    remark: Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Why, or a source.")] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Record a reviewer's verdict on a claim and its repeats."""
    from ..services.rulings import record_feedback
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    verdict_id = claim.strip() if _VERDICT_ID.fullmatch(claim.strip()) else None
    with Resources(load_settings(home=home)) as resources:
        changed = record_feedback(
            resources,
            verdict_id=verdict_id,
            text=claim,
            label=verdict,
            reviewer=_login_name() if reviewer is None else reviewer,
            note=remark,
        )
    if as_json:
        for each in changed:
            print_json(each.model_dump(mode="json"))
    stored = counted(len(changed), "stored claim")
    note(f"Recorded as {verdict}. It holds for {stored}, and for repeats to come.")


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        raise typer.BadParameter("say who the reviewer is", param_hint="--reviewer") from None
