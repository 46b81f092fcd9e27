from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from claimstream.schemas import SetupError
from claimstream.schemas.base import Timestamp, Value
from claimstream.store.repositories import Query, RecordKind

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


class Note(Value):
    topic: str | None = None
    count: int = 0
    at: Timestamp | None = None


NOTES = RecordKind("notes", 1, Note, keywords=("topic",), numbers=("count", "at"))


def test_records_are_found_ordered_and_removed(back_end):
    repository = back_end.repository(NOTES)
    early = Note(topic='tax" OR *', count=1, at=NOON)
    late = Note(topic="jobs", count=2, at=NOON + timedelta(microseconds=1))
    timeless = Note(topic="jobs")
    repository.put({"b": early, "c": late, "a": timeless, "never there": None})

    assert back_end.repository(NOTES).get(["b", "z"]) == {"b": early}
    assert repository.find(by="at") == [early, late, timeless]
    assert repository.find(by="at", descending=True, limit=2) == [late, early]
    assert repository.find(Query(among={"topic": [early.topic]})) == [early]
    assert repository.find(Query(among={"topic": []})) == []
    assert repository.find(Query(below={"at": late.at})) == [early]
    assert repository.count(Query(among={"topic": ["jobs"]}, at_least={"count": 2})) == 1
    assert repository.remove(Query(among={"topic": ["jobs"]})) == 2
    assert list(repository.items()) == [("b", early)]


def test_writers_at_once_lose_no_update(back_end):
    def add_ten(repository):
        for _ in range(10):
            repository.update(
                ["a", "b"], lambda held: {k: Note(count=held.get(k, Note()).count + 1) for k in "ab"}
            )

    repositories = [back_end.repository(NOTES) for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(add_ten, repositories))
    assert [note.count for note in repositories[0].find()] == [30, 30]


def test_a_newer_format_is_refused(tmp_path):
    from claimstream.store.repositories.embedded import EmbeddedRepository

    EmbeddedRepository(tmp_path, replace(NOTES, format=2)).close()
    with pytest.raises(SetupError, match="format 2"):
        EmbeddedRepository(tmp_path, NOTES)
