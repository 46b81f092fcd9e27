"""Older formats open whole, also after a kill and with several processes at once."""

import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from claimstream.schemas import SetupError
from claimstream.schemas.base import Value
from claimstream.store.backends.migrations import Migration
from claimstream.store.backends.server import Connection
from claimstream.store.embedded import tables
from claimstream.store.repositories import Query, RecordKind
from claimstream.store.repositories.embedded import EmbeddedRepository
from claimstream.store.repositories.server import ServerRepository
from claimstream.store.search import Search
from claimstream.store.server import definitions
from tests.support.search_samples import letter, receipt, retraction, verdict

COUNT = 700  # more than a page


class OldNote(Value):
    subject: str


class Note(Value):
    topic: str


def renamed(key, note):
    return {f"new:{key}": {"topic": note["subject"]}}


def killed_halfway(key, note):
    if key == "0600":
        os.kill(os.getpid(), signal.SIGKILL)
    return renamed(key, note)


OLD = RecordKind("notes", 1, OldNote)
OLD_NOTES = {f"{n:04}": OldNote(subject=f"topic {n % 7}") for n in range(COUNT)}
NEW_NOTES = {f"new:{key}": Note(topic=note.subject) for key, note in OLD_NOTES.items()}


def new_kind(rewrite=renamed):
    return RecordKind("notes", 3, Note, ("topic",), migrations=(Migration(2, rewrite), Migration(3)))


def open_and_die(folder, url, prefix):
    kind = new_kind(killed_halfway)
    (
        ServerRepository(Connection(url, prefix=prefix), kind) if url else EmbeddedRepository(folder, kind)
    ).count()


def copies(back_end):
    if hasattr(back_end, "url"):
        return len(back_end.connection.request("GET", f"/{back_end.prefix}-notes-*/_alias"))
    return len([*back_end.folder.rglob("notes.db"), *back_end.folder.rglob("*.before-migration")])


def test_a_killed_migration_loses_nothing_and_the_next_start_finishes_it(back_end):
    back_end.repository(OLD).put(OLD_NOTES)
    place = [getattr(back_end, name, None) for name in ("folder", "url", "prefix")]
    process = multiprocessing.get_context("spawn").Process(target=open_and_die, args=place)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert copies(back_end) == 2
    assert dict(back_end.repository(OLD).items()) == OLD_NOTES

    notes = back_end.repository(new_kind())
    assert dict(notes.items()) == NEW_NOTES
    assert notes.count(Query(among={"topic": ["topic 3"]})) == 100
    assert copies(back_end) == 1
    with pytest.raises(SetupError, match="format 3"):
        back_end.repository(OLD).count()


def test_several_that_open_it_at_once_migrate_it_once_and_lose_no_write(back_end):
    back_end.repository(OLD).put(OLD_NOTES)
    added = {key: Note(topic="late") for key in "abc"}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda key: back_end.repository(new_kind()).put({key: added[key]}), added))
    assert dict(back_end.repository(new_kind()).items()) == NEW_NOTES | added
    assert copies(back_end) == 1


def test_a_failed_or_missing_migration_leaves_the_records(back_end):
    back_end.repository(OLD).put({"a": OldNote(subject="tax")})
    with pytest.raises(SetupError, match="no migration to format 2"):
        back_end.repository(replace(OLD, format=2)).count()
    with pytest.raises(SetupError, match="as they were"):
        back_end.repository(new_kind(lambda key, note: {key: {}})).count()
    assert back_end.repository(OLD).find() == [OldNote(subject="tax")]


def test_a_newly_indexed_field_is_filled_from_the_records(back_end):
    back_end.repository(OLD).put({"a": OldNote(subject="tax")})
    indexed = back_end.repository(replace(OLD, keywords=("subject",)))
    assert indexed.count(Query(among={"subject": ["tax"]})) == 1


def test_verdicts_are_indexed_again_and_the_rest_of_the_store_stays(back_end, monkeypatch):
    store = back_end.store()
    store.put_verdicts([verdict("a"), verdict("b", label="supported"), retraction("gone", deleted=True)])
    store.put_receipts([receipt("r")])
    store.put_dead_letters([letter(b"x")])
    step = Migration(tables.LAYOUT.format + 1, lambda id_, record: {id_: record | {"speaker": "Chair"}})
    for module, name in ((tables, "LAYOUT"), (definitions, "VERDICTS")):
        monkeypatch.setattr(module, name, replace(getattr(module, name), format=step.to, migrations=[step]))

    store = back_end.store()
    assert store.counts(Search(), ["speaker", "verdict"]) == {
        "speaker": {"Chair": 2},
        "verdict": {"refuted": 1, "supported": 1},
    }
    assert store.deleted(["post:gone"]) == {"post:gone"}
    assert (store.count_receipts(), len(list(store.dead_letters()))) == (1, 1)
