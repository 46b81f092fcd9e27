"""`claimstream evidence fetch`."""

from collections.abc import Sequence

from ..evidence.fetching.sources import fetch_sources
from ..streams.resources import Resources
from .importing import Shown, exit_code, summarise
from .progress import progress_bar
from .terminal import note, safe


def fetch_and_report(resources: Resources, sources: Sequence[str]) -> int:
    """Returns the exit code."""
    note("Fetching. If this is stopped, fetch again to finish it.")
    tallies = []
    with progress_bar([], endless=True) as bar:
        for name, tally in fetch_sources(resources, sources, Shown(bar)):
            tallies.append(tally)
            summarise(tally, name)
            if not (tally.read or tally.rejected):
                note(f"{safe(name)}: nothing new")
    return exit_code(tallies)
