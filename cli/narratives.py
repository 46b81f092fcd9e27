"""`claimstream narratives`."""

from collections.abc import Sequence
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .alert_options import Languages, language_codes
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
    languages: Languages = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="Rows in each list.")] = 20,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the most repeated claims and the rising ones. All wordings of a claim are one row."""
    from ..store.narratives import Narratives
    from ..streams.resources import Resources
    from ..streams.settings import load_settings
    from ..text.languages.display import name_of

    earliest = moment(since, "--since")
    wanted: list[Label] = [label.value for label in labels or ()]
    codes = language_codes(languages)
    orders: list[Literal["top", "rising"]] = ["rising"] if rising or (rising is None and not as_json) else []
    if not rising:
        orders.append("top")
    with Resources(load_settings(home=home)) as resources:
        stored = Narratives(resources.repository)
        lists = {
            order.capitalize(): stored.ranked(
                resources.store, order, since=earliest, labels=wanted, languages=codes, limit=limit
            )
            for order in orders
        }
        total = stored.count()
    scope = ["in " + " or ".join(map(name_of, codes))] * bool(codes) + ["in this period"] * bool(earliest)
    for title, rows in lists.items():
        if as_json:
            for row, _ in rows:
                print_json(row.model_dump(mode="json"))
        elif rows:
            _show(console(), title, rows, " ".join(scope))
    if not total:
        note("There are no narratives yet. They come from: claimstream watch INPUT")
    elif not any(lists.values()):
        note(f"Of {counted(total, 'narrative')}, none {'is rising' if rising else 'matches'}.")


def _show(out: "Console", title: str, rows: "Sequence[tuple[Narrative, int | None]]", scope: str) -> None:
    from rich.text import Text

    from .display import COLOURS

    out.print(title, style="bold underline")
    for row, posts in rows:
        out.print(Text.assemble((row.verdict.upper(), f"bold {COLOURS[row.verdict]}"), "  ", safe(row.text)))
        if posts is not None:
            out.print(f"  {counted(posts, 'post')} {scope}", style="dim")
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
