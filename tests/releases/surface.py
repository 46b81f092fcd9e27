"""What users script against, as one line for each name, so that two releases compare as sets."""

import dataclasses
import inspect
import tempfile

import typer

from claimstream import schemas
from claimstream.cli.main import app
from claimstream.streams import Monitor
from claimstream.streams.monitor import EvidenceAdded
from claimstream.streams.settings import Settings
from claimstream.streams.topology import TOPOLOGY
from tests.desk.serving import serving
from tests.support.schemas import RECORDS


def surface():
    return {
        *_commands(typer.main.get_command(app), "claimstream"),
        *(f"setting {name}" for name in Settings.model_fields),
        *(f"topic {topic}" for topic in schemas.Topic),
        *(f"stage {row.name}" for row in TOPOLOGY),
        *(f"python schemas.{name}" for name in schemas.__all__),
        *_calls(),
        *_records(),
        *_routes(),
    }


def _commands(command, path):
    yield path
    for parameter in command.params:
        if flags := [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-")]:
            yield from (f"{path} {flag}" for flag in flags)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, f"{path} {name}")


def _calls():
    for name in ("__init__", "check", "watch", "add_evidence", "search", "close"):
        for parameter in inspect.signature(getattr(Monitor, name)).parameters:
            yield f"python Monitor.{name}({parameter})"
    yield from (f"python EvidenceAdded.{field.name}" for field in dataclasses.fields(EvidenceAdded))


def _records():
    for record in RECORDS.values():
        schema = record.model_json_schema(mode="serialization")
        yield from _fields("record", {record.__name__: schema, **schema.get("$defs", {})})


def _routes():
    with tempfile.TemporaryDirectory() as home, serving(Monitor(home)) as desk:
        described = desk.get("openapi.json")
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (
                f"{route}?{each['name']}" for each in operation.get("parameters", ()) if each["in"] == "query"
            )
    yield from _fields("body", described["components"]["schemas"])


def _fields(kind, definitions):
    for name, definition in definitions.items():
        name = name.removesuffix("-Input").removesuffix("-Output")
        yield from (f"{kind} {name}.{field}" for field in definition.get("properties", ()))
