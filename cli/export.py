"""`claimstream export`: stored verdicts for a spreadsheet, a script or a web page."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from .alert_options import AlreadyChecked, Languages, language_codes
from .options import Home, moment
from .terminal import counted, note

if TYPE_CHECKING:
    from ..schemas import Verdict


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    CLAIMREVIEW = "claimreview"


class LabelChoice(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    DISPUTED = "disputed"
    UNVERIFIED = "unverified"


class StanceChoice(StrEnum):
    ASSERTS = "asserts"
    DENIES = "denies"
    DISCUSSES = "discusses"


Labels = Annotated[
    list[LabelChoice] | None,
    typer.Option("--verdict", case_sensitive=False, help="Only this verdict. May be repeated."),
]


def export(
    file_format: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Default: csv, or jsonl for an output so named."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
    ] = None,
    labels: Labels = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only those decided from this date or time on.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="0..1", help="Leave out less confident automatic verdicts.")
    ] = 0,
    stances: Annotated[
        list[StanceChoice] | None,
        typer.Option("--stance", case_sensitive=False, help="Only posts with this stance. May be repeated."),
    ] = None,
    already_checked: AlreadyChecked = None,
    languages: Languages = None,
    include_automatic: Annotated[
        bool, typer.Option("--include-automatic", help="In ClaimReview, add what no reviewer has confirmed.")
    ] = False,
    publisher: Annotated[
        str | None, typer.Option(metavar="NAME", help="In ClaimReview, the organisation that publishes it.")
    ] = None,
    home: Home = None,
) -> None:
    """Write the stored verdicts as CSV, JSON lines or ClaimReview."""
    from ..services.export import exported, is_publishable
    from ..store.search import Search
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    if file_format is None:
        is_json = output is not None and output.suffix.lower() in (".jsonl", ".ndjson", ".json")
        file_format = Format.JSONL if is_json else Format.CSV
    reviewed_only = file_format is Format.CLAIMREVIEW and not include_automatic
    earliest = moment(since, "--since")
    search = Search(
        labels=[each.value for each in labels or ()],
        stances=[each.value for each in stances or ()],
        already_checked=already_checked,
        languages=language_codes(languages),
    )
    tally: Counter[str] = Counter()

    def chosen(verdicts: Iterable["Verdict"]) -> Iterator["Verdict"]:
        for verdict in verdicts:
            if verdict.review and file_format is Format.CLAIMREVIEW and not is_publishable(verdict):
                tally["of a post" if verdict.review.about == "post" else "unsigned"] += 1
            elif verdict.review:
                tally["reviewed"] += 1
                yield verdict
            elif verdict.confidence >= min_confidence:
                tally["withheld" if reviewed_only else "automatic"] += 1
                if not reviewed_only:
                    yield verdict

    with Resources(load_settings(home=home)) as resources:
        stored = iter(resources.store.matching(search, decided_since=earliest))
        first = list(islice(stored, 1))  # a store that is down must not cost the user their last export
        verdicts = chosen(chain(first, stored))
        with _opened(output, file_format) as out:
            out.writelines(exported(verdicts, file_format.value, publisher))
    _summarise(tally)


@contextmanager
def _opened(output: Path | None, file_format: Format) -> Iterator[TextIO]:
    if output is None or str(output) == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    # Excel reads a CSV file as UTF-8 only after a byte-order mark.
    encoding = "utf-8-sig" if file_format is Format.CSV else "utf-8"
    with output.open("w", encoding=encoding, newline="") as out:
        yield out


def _summarise(tally: Counter[str]) -> None:
    exported = counted(tally["reviewed"] + tally["automatic"], "verdict")
    if tally["automatic"]:
        note(f"Exported {exported}, of which {tally['automatic']:,} automatic: not reviewed by a person.")
    else:
        note(f"Exported {exported}.")
    if tally["unsigned"]:
        note(f"Held back {counted(tally['unsigned'], 'ruling')} until an editor signs off.")
    if tally["of a post"]:
        note(f"Left out {counted(tally['of a post'], 'ruling')} about a post, and not about its claim.")
    if tally["withheld"]:
        note(
            f"Left out {counted(tally['withheld'], 'automatic verdict')}: ClaimReview is for publishing, "
            "so it holds only what a reviewer confirmed. --include-automatic adds them, marked as such."
        )
