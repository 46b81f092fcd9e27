"""`claimstream check`."""

from typing import TYPE_CHECKING, Annotated

import typer

from .options import Date, Device, Home, Json, Place, Speaker, moment
from .reindexing import index_for_languages
from .terminal import console, note, print_json

if TYPE_CHECKING:
    from ..evidence.index import EvidenceIndex


def check(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The claim, in quotes.")],
    as_json: Json = False,
    date: Date = None,
    place: Place = None,
    speaker: Speaker = None,
    device: Device = None,
    home: Home = None,
) -> None:
    """Verify one claim, and show the reasoning."""
    from ..streams.monitor import Monitor

    said_at = moment(date, "--date")
    with Monitor(home, device=device) as monitor:
        if text.strip():
            warn_if_no_evidence(monitor.resources.index)
            index_for_languages(monitor.resources)
        verdict = monitor.check(text, date=said_at, place=place, speaker=speaker)
    if as_json:
        print_json(verdict.model_dump(mode="json"))
    else:
        from .display import show_verdict

        show_verdict(console(), verdict, in_full=True)


def warn_if_no_evidence(index: "EvidenceIndex") -> bool:
    """Returns whether there is any."""
    if index.collections():
        return True
    note(
        "There is no evidence yet, so every claim will stay unverified.\n"
        "Add fact-checks, passages or a folder of documents with: claimstream evidence add PATH\n"
    )
    return False
