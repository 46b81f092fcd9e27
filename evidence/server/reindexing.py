"""A draft with another encoder's vectors is filled beside the index, and then takes its place.

Imports go on while most of it is filled. Then the index is frozen, for the draft to catch up.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...schemas import BadRecordError, SetupError, UnavailableError
from ...schemas.base import digest
from ...store.backends.server import Connection, rebuilding
from ...store.backends.server.dialects import Json
from ...store.backends.server.table import Table, Write
from ..index import Encoding, Progress, Vectors
from ..ingest import BATCH
from ..passages import encoded_text
from . import documents

Encode = Callable[[Sequence[str]], Vectors]
_ALL: Json = {"match_all": {}}


def reindex(
    connection: Connection,
    table: Table,
    wanted: Encoding,
    encode: Encode,
    tell: Progress,
    copy: str | None = None,
) -> int:
    old, mappings = table.index()
    if documents.encoding_of(mappings) == wanted:
        if drafts := rebuilding.drafts(connection, table.alias):  # of a reindex that was given up
            for name in drafts:
                rebuilding.discard(connection, name)
            rebuilding.freeze(connection, old, False)
        return 0
    name, draft = table.draft(
        documents.definition(connection.dialect, wanted.dimensions, copy=copy),
        digest(old, str(wanted))[:8],
        mappings["_meta"] | {"encoder": wanted.encoder},
    )
    source = table.at(old)
    try:
        _catch_up(source, draft, encode, tell)
        rebuilding.freeze(connection, old)
        try:
            _catch_up(source, draft, encode, lambda *_: None)
            rebuilding.swap(connection, table.alias, old, name)
        except BaseException:
            with suppress(SetupError, UnavailableError):
                rebuilding.freeze(connection, old, False)
            raise
    except (SetupError, UnavailableError, BadRecordError):
        if table.index()[0] != name:  # else another process has finished it
            raise
    return table.count(documents.HAS_VECTOR)


def _catch_up(source: Table, draft: Table, encode: Encode, tell: Progress) -> None:
    """A copy's stamp is its original's plus one: so it is known again, and the index's revision changes."""
    source.refresh()
    done, total = 0, source.count()
    for page in source.pages(_ALL, ["key"], BATCH, source=["stamp"]):
        stamps = {hit["_id"]: hit["_source"]["stamp"] + 1 for hit in page}
        copies = draft.get(list(stamps), fields=["stamp"])
        due = [key for key in stamps if key not in copies or copies[key]["_source"]["stamp"] != stamps[key]]
        draft.write(_copies(list(source.get(due).values()), encode))
        done += len(page)
        tell(done, max(done, total))
    draft.refresh()
    for page in draft.pages(_ALL, ["key"], 5_000, source=False):
        keys = {hit["_id"] for hit in page}
        draft.delete(list(keys - source.get(list(keys), fields=["stamp"]).keys()))
    draft.refresh()


def _copies(hits: Sequence[Json], encode: Encode) -> list[Write]:
    entries = {hit["_id"]: documents.to_entry(hit) for hit in hits if hit["_source"]["kind"] != "series"}
    if encoded := [entry for entry in entries.values() if entry.is_encoded]:
        vectors = encode([encoded_text(entry.evidence) for entry in encoded])
        entries |= {each.key: replace(each, vector=new) for each, new in zip(encoded, vectors, strict=True)}
    writes = []
    for hit in hits:
        key, old = hit["_id"], hit["_source"]
        new = documents.to_document(entries[key]) | {"added": old.get("added")} if key in entries else old
        writes.append(Write("index", key, new | {"stamp": old["stamp"] + 1}))
    return writes
