"""`claimstream look-further`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from .options import EXIT_REJECTED, Home, Json
from .terminal import console, counted, note, print_json, safe

if TYPE_CHECKING:
    from ..evidence.looking_further import Found


def look_further(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", help="A stored verdict's id, or the claim's text in quotes.")
    ],
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Search outside services for evidence on a claim, and check it again. It is off until you allow it."""
    from ..evidence.looking_further import Searcher
    from ..services import looking_further
    from ..streams.monitor import Monitor
    from .display import show_verdict
    from .rechecking import recheck_and_report

    with Monitor(home) as monitor:
        if re.fullmatch("[0-9a-f]{24}", claim.strip()):
            found, verdict = looking_further.look_further(monitor.resources, claim.strip())
        else:
            found = Searcher(monitor.resources).search(claim)
            verdict = monitor.check(claim)
        _report(found)
        if as_json:
            print_json(verdict.model_dump(mode="json"))
        else:
            show_verdict(console(), verdict, in_full=True)
        if found.kept:
            recheck_and_report(monitor.resources)
    raise typer.Exit(EXIT_REJECTED if found.failures else 0)


def _report(found: "Found") -> None:
    kept = counted(len(found.kept), "result")
    note(f"Searched for “{safe(found.query)}” and kept {kept}. Left in today's budget: {found.left_today:,}.")
    for failure in found.failures:
        note(f"Error: {safe(failure)}")
    if found.passed_over:
        note("Not kept, as they are fact-checkers' articles or not on look_further_sites:")
    for page in found.passed_over:
        note(f"  {safe(page.url)}  {safe(page.title)}")
