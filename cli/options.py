"""Options that several commands share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

EXIT_REJECTED = 1  # done, but some input was rejected
EXIT_COULD_NOT_RUN = 2
EXIT_INTERRUPTED = 130


def moment(text: str | None, flag: str) -> datetime | None:
    """The date or time that a flag gives, read as the dates in files are."""
    from ..files import parse_date
    from ..schemas import BadRecordError

    try:
        return parse_date(text)
    except BadRecordError as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None


def _nearest_home(context: typer.Context, home: Path | None) -> Path | None:
    """Lets `--home` stand before or after the subcommand: nested contexts share their `meta`."""
    if home is not None:
        context.meta["home"] = Path(home).expanduser()
    nearest: Path | None = context.meta.get("home")
    return nearest


Home = Annotated[
    Path | None,
    typer.Option(
        "--home",
        metavar="DIR",
        callback=_nearest_home,
        help="Where evidence and verdicts are kept. Default: CLAIMSTREAM_HOME, or your data folder.",
    ),
]
Device = Annotated[
    str | None,
    typer.Option(
        "--device", metavar="cpu|cuda", help="Where the models run. Default: CLAIMSTREAM_DEVICE, or cpu."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Follow = Annotated[bool, typer.Option("--follow", "-f", help="Keep reading a file as it grows.")]
Date = Annotated[
    str | None,
    typer.Option("--date", metavar="YYYY-MM-DD", help="When it was said, if the input doesn't say."),
]
Place = Annotated[
    str | None, typer.Option("--place", metavar="NAME", help="Where it was said, if the input doesn't say.")
]
Speaker = Annotated[
    str | None, typer.Option("--speaker", metavar="NAME", help="Who said it, if the input doesn't say.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="PART=FIELD",
        help="Where a table or JSON has a post's text, id, author, date, url and so on, "
        "as in text=data.body. Repeatable.",
    ),
]
MetricsPort = Annotated[
    int | None,
    typer.Option(
        "--metrics-port", metavar="PORT", help="Serve the age of each live source's last event at /metrics."
    ),
]
InputNames = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="Files of posts, transcripts, captions or audio; - for stdin; "
        "or live: bluesky, mastodon:SERVER, x, or the address of a feed.",
    ),
]
Keywords = Annotated[
    list[str] | None,
    typer.Option("--keyword", "-k", metavar="WORDS", help="Only posts with this word or phrase. Repeatable."),
]
Accounts = Annotated[
    list[str] | None,
    typer.Option("--account", metavar="NAME", help="Only posts of this account or speaker. Repeatable."),
]
Languages = Annotated[
    list[str] | None, typer.Option("--lang", metavar="CODE", help="Only posts in this language. Repeatable.")
]
FromNow = Annotated[
    bool, typer.Option("--from-now", help="Do not resume a live source from where the last run stopped.")
]
