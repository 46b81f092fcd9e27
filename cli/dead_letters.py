"""`claimstream dead-letters`: the records that were set aside."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from .options import EXIT_REJECTED, Home, Json
from .terminal import counted, note, print_json, safe

if TYPE_CHECKING:
    from ..schemas import DeadLetter
    from ..store.base import Store

PREVIEW_BYTES = 200

app = typer.Typer(no_args_is_help=True, help="List, replay or discard the records that were set aside.")

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Only these letters.")]
Stage = Annotated[str | None, typer.Option("--stage", metavar="NAME", help="Only this stage's letters.")]


@app.command("list")
def list_letters(ids: Ids = None, stage: Stage = None, as_json: Json = False, home: Home = None) -> None:
    """Show each letter's stage, place and cause, oldest first. --json has the original bytes, in base64."""
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    count = 0
    with Resources(load_settings(home=home)) as resources:
        for letter in _chosen(resources.store, ids, stage):
            count += 1
            if as_json:
                print_json(letter.model_dump(mode="json"))
            else:
                _show(letter)
    note(f"{counted(count, 'dead letter')}.")


@app.command()
def replay(
    ids: Ids = None,
    stage: Stage = None,
    brokers: Annotated[
        str | None, typer.Option(metavar="HOST:PORT,...", help="Kafka. Default: CLAIMSTREAM_KAFKA_BROKERS.")
    ] = None,
    home: Home = None,
) -> None:
    """Give each letter back to the stage that refused it, once, and remove those that are accepted.

    If Kafka's brokers are set, the records go to the stage's topic. Otherwise they are processed here.
    """
    from ..services.dead_letters import replay_locally, replay_on_kafka
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    settings = load_settings(home=home, kafka_brokers=brokers)
    try_again = replay_on_kafka if settings.kafka_brokers else replay_locally
    replayed = kept = 0
    with Resources(settings) as resources:
        for letter, refusal in try_again(
            resources, [each.id for each in _chosen(resources.store, ids, stage)]
        ):
            if refusal is None:
                replayed += 1
            else:
                kept += 1
                note(f"Kept {safe(letter.id)}, from {safe(letter.where)}: {safe(refusal)}")
    where = "to Kafka" if settings.kafka_brokers else "here"
    note(f"Replayed {counted(replayed, 'dead letter')} {where}; kept {kept:,}.")
    if kept:
        raise typer.Exit(EXIT_REJECTED)


@app.command()
def discard(
    ids: Ids = None,
    stage: Stage = None,
    everything: Annotated[bool, typer.Option("--all", help="Every letter.")] = False,
    home: Home = None,
) -> None:
    """Remove letters for good."""
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    if not (ids or stage or everything):
        raise typer.BadParameter("name some letters, or give --stage or --all")
    with Resources(load_settings(home=home)) as resources:
        chosen = [letter.id for letter in _chosen(resources.store, ids, stage)]
        resources.store.remove_dead_letters(chosen)
    note(f"Discarded {counted(len(chosen), 'dead letter')}.")


def _chosen(store: "Store", ids: Sequence[str] | None, stage: str | None) -> Iterator["DeadLetter"]:
    from ..schemas import SetupError
    from ..streams.topology import TOPOLOGY

    stages = ["read", *(row.name for row in TOPOLOGY)]
    if stage is not None and stage not in stages:
        raise SetupError(f"There is no stage {stage!r}. The stages are: {', '.join(stages)}.")
    wanted, seen = set(ids or ()), set()
    for letter in store.dead_letters():
        if letter.id in wanted:
            seen.add(letter.id)
        if (not wanted or letter.id in wanted) and stage in (None, letter.stage):
            yield letter
    if unknown := sorted(wanted - seen):
        raise SetupError(f"There is no dead letter {unknown[0]!r}. See: claimstream dead-letters list")


def _show(letter: "DeadLetter") -> None:
    original = letter.original
    preview = safe(original[:PREVIEW_BYTES].decode(errors="replace")) or "(empty)"
    typer.echo(
        f"{safe(letter.id)}  {letter.at:%Y-%m-%d %H:%M:%S}  {safe(letter.stage)}  {safe(letter.where)}"
    )
    typer.echo(f"  cause:  {safe(letter.cause)}")
    typer.echo(f"  record: {preview}{'…' if len(original) > PREVIEW_BYTES else ''}")
