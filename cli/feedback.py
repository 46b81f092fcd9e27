"""`claimstream feedback`."""

import re
from typing import Annotated, Literal

import typer

from .accounts import login_name
from .options import Home, Json
from .terminal import counted, note, print_json

_VERDICT_ID = re.compile(r"[0-9a-f]{24}")


def feedback(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", help="A stored verdict's id, or the claim's text in quotes.")
    ],
    verdict: Annotated[
        Literal["supported", "refuted", "disputed", "unverified"] | None,
        typer.Option("--verdict", help="What the reviewer found."),
    ] = None,
    rating: Annotated[
        str | None, typer.Option(metavar="WORDS", help="One of desk_ratings, in place of --verdict.")
    ] = None,
    not_asserted: Annotated[
        bool,
        typer.Option("--not-asserted", help="This post alone doesn't assert the claim."),
    ] = False,
    signs_off: Annotated[bool, typer.Option("--sign-off", help="Let its ruling go out.")] = False,
    withdraws: Annotated[bool, typer.Option("--withdraw", help="Take its ruling back.")] = False,
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who found it. Default: your login name.")
    ] = None,
    remark: Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Why.")] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--source", metavar="URL", help="An address to cite, or its evidence's id. Repeatable."),
    ] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Record a reviewer's verdict on a claim and its repeats, or on one post."""
    from ..desk.people.accounts import Accounts
    from ..schemas.verdicts import Citation
    from ..services import rulings
    from ..services.audit import record_action
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    verdict_id = claim.strip() if _VERDICT_ID.fullmatch(claim.strip()) else None
    if [bool(verdict or rating), not_asserted, signs_off, withdraws].count(True) != 1:
        raise typer.BadParameter("give one of --verdict, --rating, --not-asserted, --sign-off and --withdraw")
    if (signs_off or withdraws) and (remark is not None or sources):
        raise typer.BadParameter("--note and --source go with a new ruling")
    if (name := login_name() if reviewer is None else reviewer) is None:
        raise typer.BadParameter("say who the reviewer is", param_hint="--reviewer")
    with Resources(load_settings(home=home)) as resources:
        account = Accounts(resources).get(name)
        name, role = (account.name, account.role) if account else (name, None)
        if withdraws:
            changed = rulings.withdraw(resources, verdict_id=verdict_id, text=claim, role=role)
        elif signs_off:
            changed = rulings.sign_off(resources, verdict_id=verdict_id, text=claim, editor=name, role=role)
        else:
            changed = rulings.record_feedback(
                resources,
                verdict_id=verdict_id,
                text=claim,
                label=verdict,
                reviewer=name,
                note=remark,
                about="post" if not_asserted else "claim",
                rating=rating,
                sources=[Citation(url=each, evidence_id=each) for each in sources] if sources else None,
                role=role,
            )
        action = "claim.withdraw" if withdraws else "claim.sign-off" if signs_off else "claim.rule"
        outcome = rulings.outcome_in_words(changed[0]) if changed else verdict or rating
        record_action(resources, name, "terminal", action, verdict_id, outcome)
        waits = action == "claim.rule" and rulings.needs_sign_off(resources, role)
        missed = (
            rulings.left_alone(resources, claim, changed) if (verdict or rating) and not verdict_id else []
        )
    if as_json:
        for each in changed:
            print_json(each.model_dump(mode="json"))
    stored = counted(len(changed), "stored claim")
    if withdraws:
        note(f"Withdrawn, and {stored} verified afresh.")
    elif not_asserted:
        note("Recorded for this post alone: it does not assert the claim.")
    else:
        done = "Signed off" if signs_off else f"Recorded as {verdict or rating}"
        note(f"{done}. It holds for {stored}, and for repeats to come.")
    if missed:
        note(
            "It does not reach these, whose speaker, place or date may make the same words another claim. "
            f"Rule on one by its id: {', '.join(each.id for each in missed)}"
        )
    if waits:
        note("Its corrections and ClaimReview wait for an editor's sign-off.")
