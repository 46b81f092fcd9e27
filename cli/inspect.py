"""`claimstream inspect`."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from .options import EXIT_REJECTED, Columns, Date, Home, Place, Speaker, moment
from .terminal import console, counted, print_json, safe

if TYPE_CHECKING:
    from ..inputs.inspection import Inspection
    from ..schemas import Post

_MOST_FIELDS_SHOWN = 40


def inspect(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Posts, a transcript or captions; - for stdin.")
    ],
    columns: Columns = None,
    posts: Annotated[int, typer.Option("--posts", "-n", min=0, help="How many posts to show.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    date: Date = None,
    place: Place = None,
    speaker: Speaker = None,
    home: Home = None,
) -> None:
    """Show how a file is read: its format, its fields and its first posts. Loads no model."""
    from ..inputs.inspection import inspect_input
    from ..inputs.readers import Defaults, parse_columns

    defaults = Defaults(moment(date, "--date"), place, speaker, parse_columns(columns or ()))
    found = inspect_input(file, defaults, posts=posts)
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        console().print("\n".join(_lines(found)), soft_wrap=True)
    raise typer.Exit(EXIT_REJECTED if found.rejected_count else 0)


def _lines(found: "Inspection") -> Iterator[str]:
    used = (
        part if paths == [part] else f"{part} from {', '.join(paths)}"
        for part, paths in found.fields_used.items()
    )
    ignored = found.fields_ignored[:_MOST_FIELDS_SHOWN]
    more = len(found.fields_ignored) - len(ignored)
    read = f"{counted(found.post_count, 'post')}, {found.rejected_count:,} rejected"
    rows = {
        "Format": found.format,
        "Read": read if found.is_complete else f"{read}, and stopped there",
        "Fields used": "; ".join(used),
        "Fields ignored": ", ".join(ignored) + (f" and {more} more" if more else ""),
        "Text passed over": _counts(found.text_passed_over),
        "Skipped": _counts(found.skipped),
        "Speakers": _counts({name or "unknown": count for name, count in found.speakers.items()}),
    }
    yield from (f"{name + ':':<18}{safe(value)}" for name, value in rows.items() if value)
    if found.text_passed_over:
        yield "To read such a field, name it with --column text=FIELD."
    for rejection in found.rejected:
        yield f"Rejected {safe(rejection.where)}: {safe(rejection.cause)}"
    for post in found.posts:
        yield from _post(post)


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.items())


def _post(post: "Post") -> Iterator[str]:
    from ..schemas.posts import PART_NAMES

    when = post.posted_at.strftime("%Y-%m-%d %H:%M UTC") if post.posted_at else None
    offset = None if post.offset is None else f"at {post.offset:g} s"
    event = None if post.event == "create" else post.event
    who = post.speaker or post.author or "unknown"
    yield "\n" + safe(" · ".join(filter(None, (who, when, offset, event, post.url))))
    if post.parent:
        yield f"  [in reply to] {safe(post.parent)}"
    if post.text:
        yield f"  {safe(post.text)}"
    for each in post.attachments:
        by = f" by {safe(each.author)}" if each.author else ""
        yield f"  [{PART_NAMES[each.part]}{by}] {safe(each.text)}"
