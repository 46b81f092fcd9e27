"""`claimstream narratives`."""

from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from .export import Labels
from .options import Home, Json, moment
from .terminal import console, counted, note, print_json, safe

if TYPE_CHECKING:
    from rich.console import Console

    from ..schemas import Label
    from ..schemas.narratives import Narrative


def narratives(
    rising: Annotated[
        bool | None,
        typer.Option(
            "--rising/--top",
            help="Only those speeding up, or only the most repeated. Default: both, or with --json the top.",
        ),
    ] = None,
    labels: Labels = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Rank by the posts from then on. For the rising: an hour ago."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="Rows in each list.")] = 20,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the most repeated claims and the rising ones. All wordings of a claim are one row."""
    from ..store.narratives import Narratives
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    earliest = moment(since, "--since")
    wanted: list[Label] = [label.value for label in labels or ()]
    lists = {}
    in_period: dict[str, int] = {}
    with Resources(load_settings(home=home)) as resources:
        stored = Narratives(resources.repository)
        if rising or (rising is None and not as_json):
            lists["Rising"] = stored.rising(since=earliest, labels=wanted, limit=limit)
        if not rising and earliest:
            ranked = stored.most_seen(resources.store, since=earliest, labels=wanted, limit=limit)
            lists["Top"] = [row for row, _ in ranked]
            in_period = {row.id: posts for row, posts in ranked}
        elif not rising:
            lists["Top"] = stored.top(labels=wanted, limit=limit)
        total = stored.count()
    for title, rows in lists.items():
        if as_json:
            for row in rows:
                print_json(row.model_dump(mode="json"))
        elif rows:
            _show(console(), title, rows, in_period)
    if not total:
        note("There are no narratives yet. They come from: claimstream watch INPUT")
    elif not any(lists.values()):
        note(f"Of {counted(total, 'narrative')}, none {'is rising' if rising else 'matches'}.")


def _show(out: "Console", title: str, rows: "list[Narrative]", in_period: dict[str, int]) -> None:
    from rich.text import Text

    from .display import COLOURS

    out.print(title, style="bold underline")
    for row in rows:
        out.print(Text.assemble((row.verdict.upper(), f"bold {COLOURS[row.verdict]}"), "  ", safe(row.text)))
        if row.id in in_period:
            out.print(f"  {counted(in_period[row.id], 'post')} in this period", style="dim")
        out.print(indent(_figures(row), "  "), style="dim", end="\n\n")


def _figures(row: "Narrative") -> str:
    authors = f" by {counted(row.authors, 'author')}" if row.authors else ""
    first, last = (f"{seen:%Y-%m-%d %H:%M}" for seen in (row.first_seen, row.last_seen))
    lines = [f"{counted(row.count, 'post')}{authors}, {first if first == last else f'{first} to {last}'} UTC"]
    if set(row.stances) - {"asserts"}:
        asserting, denying, discussing = (
            row.stances.get(each, 0) for each in ("asserts", "denies", "discusses")
        )
        lines.append(f"{asserting:,} asserting it, {denying:,} denying it, {discussing:,} discussing it")
    if row.count > 1:
        lines.append(f"{row.rate:,} in its latest hour, and {row.earlier_rate:,} in the hour before")
    labels = ", ".join(f"{count:,} {label}" for label, count in row.labels.items())
    source = "Reviewed" if row.reviewed else "Automatic"
    lines.append(f"{source}{f' ({labels})' if len(row.labels) > 1 else ''}; narrative {row.id}")
    return "\n".join(lines)
