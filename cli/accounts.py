"""`claimstream accounts` and `claimstream audit`: who may use the desk, and what they did."""

import getpass
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .options import Home, Json, moment
from .terminal import note, print_json, safe

if TYPE_CHECKING:
    from ..desk.people.accounts import Accounts
    from ..streams.resources import Resources

app = typer.Typer(no_args_is_help=True, help="Give people accounts on the desk, and scripts tokens.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The name that the account signs in and rules by.")]
RoleName = Literal["reviewer", "editor", "admin"]


def login_name() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return None


def log_action(resources: "Resources", action: str, target: str, detail: str | None = None) -> None:
    """Writes what a command did to the desk's audit log."""
    from ..services.audit import record_action

    record_action(resources, login_name(), "terminal", action, target, detail)


@contextmanager
def _opened(home: Path | None) -> Iterator[tuple["Resources", "Accounts"]]:
    from ..desk.people.accounts import Accounts
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    with Resources(load_settings(home=home)) as resources:
        yield resources, Accounts(resources)


def _read_password() -> str:
    """Never from an argument, which others on the machine can see."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


@app.command()
def add(
    name: Name,
    role: Annotated[
        RoleName | None, typer.Option(help="Default: admin for the first account, then reviewer.")
    ] = None,
    no_password: Annotated[
        bool, typer.Option("--no-password", help="For someone whom a proxy signs in, or for a script.")
    ] = False,
    home: Home = None,
) -> None:
    """Make an account. The password is asked for, or read from stdin."""
    with _opened(home) as (resources, accounts):
        is_first = not accounts.exist()
        account = accounts.add(name, role, None if no_password else _read_password())
        log_action(resources, "account.add", account.name, account.role)
    note(f"Added {account.name} as {account.role}.{' From now on, everyone must sign in.' * is_first}")


@app.command("list")
def list_accounts(as_json: Json = False, home: Home = None) -> None:
    """List the accounts, each with its scripts' tokens."""
    with _opened(home) as (_, accounts):
        found = [(each, accounts.tokens.of_scripts(each.id)) for each in accounts.all()]
    for account, tokens in found:
        if as_json:
            shown = account.model_dump(mode="json", include={"name", "role", "disabled", "created_at"})
            fields = {"id", "label", "role", "expires_at"}
            print_json(shown | {"tokens": [each.model_dump(mode="json", include=fields) for each in tokens]})
            continue
        typer.echo(f"{safe(account.name)}: {account.role}{', disabled' * account.disabled}")
        for each in tokens:
            typer.echo(f"  token {each.id}: {safe(each.label)}, {each.role}")
    if not found:
        note("There are no accounts. Make the first with: claimstream accounts add NAME")


@app.command()
def edit(
    name: Name,
    role: Annotated[RoleName | None, typer.Option(help="A new role.")] = None,
    password: Annotated[bool, typer.Option("--password", help="Ask for a new password.")] = False,
    disabled: Annotated[bool | None, typer.Option("--disable/--enable", help="Shut out, or let in.")] = None,
    home: Home = None,
) -> None:
    """Change an account's role or password, or disable it."""
    from ..desk.people.accounts import changes_in_words

    if not (role or password or disabled is not None):
        raise typer.BadParameter("give --role, --password, --disable or --enable")
    with _opened(home) as (resources, accounts):
        name = accounts.named(name).name
        new = _read_password() if password else None
        accounts.change(name, role=role, password=new, disabled=disabled)
        words = changes_in_words(role, new, disabled)
        log_action(resources, "account.change", name, words)
    note(f"Changed {name}: {words}.")


@app.command()
def remove(name: Name, home: Home = None) -> None:
    """Remove an account and its tokens. Its rulings stay."""
    with _opened(home) as (resources, accounts):
        account = accounts.remove(name, even_the_last=True)
        log_action(resources, "account.remove", account.name)
        note(f"Removed {account.name}.{'' if accounts.exist() else ' The desk has no accounts now.'}")


@app.command()
def token(
    name: Name,
    label: Annotated[str, typer.Option(metavar="TEXT", help="What it is for.")] = "script",
    role: Annotated[RoleName, typer.Option(help="The most that it may do.")] = "reviewer",
    days: Annotated[
        int | None, typer.Option(min=1, max=3_650, metavar="N", help="Default: until it is revoked.")
    ] = None,
    home: Home = None,
) -> None:
    """Print a new token, with which a script acts in this account's name. It is not shown again."""
    from ..desk.people.accounts import is_at_least

    with _opened(home) as (resources, accounts):
        account = accounts.named(name)
        if not is_at_least(account.role, role):
            raise typer.BadParameter(f"the account's own role is {account.role}", param_hint="--role")
        made, secret = accounts.tokens.issue(account, "script", role=role, days=days, label=safe(label)[:100])
        log_action(resources, "token.add", made.id, f"{made.label}, {role}, of {account.name}")
    typer.echo(secret)


@app.command()
def revoke(
    token_id: Annotated[str, typer.Argument(metavar="TOKEN_ID", help="As `accounts list` shows it.")],
    home: Home = None,
) -> None:
    """Revoke a script's token."""
    with _opened(home) as (resources, accounts):
        if token_id not in {each.id for each in accounts.tokens.of_scripts()}:
            raise typer.BadParameter("no token has that id", param_hint="TOKEN_ID")
        accounts.tokens.revoke(token_id)
        log_action(resources, "token.revoke", token_id)
    note("Revoked.")


def audit(
    actor: Annotated[str | None, typer.Option(metavar="NAME", help="Only what they did.")] = None,
    before: Annotated[str | None, typer.Option(metavar="TIME", help="Only what was done earlier.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many.")] = 100,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Show who did what on the desk, newest first."""
    from ..services.audit import latest_actions

    with _opened(home) as (resources, _):
        found = latest_actions(resources, limit=limit, before=moment(before, "--before"), actor=actor)
    for each in found:
        if as_json:
            print_json(each.model_dump(mode="json"))
        else:
            parts = (f"{each.actor or 'someone'} ({each.via})", each.action, each.target, each.detail)
            typer.echo("  ".join([f"{each.at:%Y-%m-%d %H:%M:%SZ}", *map(safe, filter(None, parts))]))
