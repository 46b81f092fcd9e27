"""The command's entry point. Each command imports what is heavy only when it runs."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from . import accounts, alerts, dead_letters, evidence, lab
from .backup import backup, restore
from .check import check
from .demo import demo
from .doctor import doctor
from .export import export
from .feedback import feedback
from .inspect import inspect
from .kibana import kibana
from .look_further import look_further
from .narratives import narratives
from .options import EXIT_COULD_NOT_RUN, Home
from .publish import publish
from .serve import serve
from .terminal import SafeLog, note, safe, safe_lines
from .watch import watch
from .worker import worker


@contextmanager
def _safe_usage_errors() -> Iterator[None]:
    """They quote the arguments, and a shell's `*` can put any file name there."""
    try:
        yield
    except typer.TyperException as error:
        error.message = safe_lines(error.message)
        raise


def _help_of(ctx: Any, names: list[str]) -> str | None:
    """Typer would first convert the groups' own options, and import Pydantic for that: twice the time."""
    for name in names:
        if (command := getattr(ctx.command, "commands", {}).get(name)) is None:
            return None
        ctx = command.context_class(command, info_name=name, parent=ctx)
    return str(ctx.get_help())


class _Commands(TyperGroup):
    """Turns the failures that a user can mend into a message and an exit code."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[-1] in ctx.help_option_names and (text := _help_of(ctx, args[:-1])):
            typer.echo(text)
            raise typer.Exit
        with _safe_usage_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            with _safe_usage_errors():
                return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has all it wants. Python flushes stdout again on exit: give it somewhere to go.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(0) from None
        except OSError as error:
            place = f"{safe(error.filename)}: " if error.filename else ""
            note(f"Error: {place}{error.strerror or error}")
            raise typer.Exit(EXIT_COULD_NOT_RUN) from None
        except Exception as error:
            from ..schemas import BadRecordError, SetupError, UnavailableError

            if not isinstance(error, SetupError | UnavailableError | BadRecordError):
                raise
            note(f"Error: {error}")
            raise typer.Exit(EXIT_COULD_NOT_RUN) from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"claimstream {version('claimstream')}")
        raise typer.Exit


@app.callback()
def _root(
    home: Home = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find checkable claims in posts and transcripts, and check them against your evidence.

    Start with: claimstream demo
    """


# Commands, in the order that the help lists them
app.command()(demo)
app.command()(watch)
app.command()(inspect)
app.command()(check)
app.command()(serve)
app.add_typer(accounts.app, name="accounts")
app.command()(accounts.audit)
app.command()(feedback)
app.command("look-further")(look_further)
app.command()(narratives)
app.command()(export)
app.add_typer(evidence.app, name="evidence")
app.add_typer(alerts.app, name="alerts")
app.command()(worker)
app.command()(publish)
app.add_typer(dead_letters.app, name="dead-letters")
app.command()(kibana)
app.command()(backup)
app.command()(restore)
app.command()(doctor)
app.add_typer(lab.app, name="lab")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 whatever the locale; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    logging.lastResort = SafeLog(logging.WARNING)
    app(prog_name="claimstream")
