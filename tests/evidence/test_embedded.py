"""The embedded index under kills, other processes and damage."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from claimstream.evidence.embedded import EmbeddedIndex
from claimstream.schemas import SetupError, UnavailableError
from claimstream.store.backends import sqlite as database
from claimstream.store.embedded import EmbeddedStore
from tests.support.search_samples import entry, find, keys

ROOT = Path(__file__).resolve().parents[2]
PRELUDE = """
import os, pathlib, signal, sys
from claimstream.evidence.embedded import EmbeddedIndex, rows, word_search
from tests.support.search_samples import entry
def die(*_): os.kill(os.getpid(), signal.SIGKILL)
index = EmbeddedIndex(sys.argv[1])
"""


def other_process(folder, code):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code, folder], cwd=ROOT)


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ("rows.insert = die", {"apples": ["a"], "figs": []}),
        ("word_search.WordSearch._apply = die", {"apples": [], "figs": ["a", "b"]}),
        ("pathlib.Path.replace = die", {"apples": [], "figs": ["a", "b"]}),
    ],
)
def test_a_kill_in_mid_write_leaves_all_of_the_batch_or_none(tmp_path, moment, expected):
    reader = EmbeddedIndex(tmp_path)
    reader.put([entry("a", "apples")])
    assert keys(find(reader, "apples").by_words) == ["a"]
    writer = other_process(tmp_path, f"{moment}\nindex.put([entry('a', 'figs'), entry('b', 'figs')])")
    assert writer.wait() == -signal.SIGKILL
    for index in (reader, EmbeddedIndex(tmp_path)):
        assert {query: keys(find(index, query).by_words) for query in expected} == expected
        assert sorted(keys(find(index, "figs").by_meaning)) == max(expected.values())


def test_a_reader_keeps_up_with_two_processes_that_write(tmp_path):
    code = "for n in range(15): index.put([entry(f'{os.getpid()}-{n}-{m}', 'rain') for m in range(2)])"
    writers = [other_process(tmp_path, code) for _ in range(2)]
    index, sizes = EmbeddedIndex(tmp_path), [0]
    while sizes[-1] < 60 and not any(writer.poll() for writer in writers):
        found = find(index, "rain", k=100)
        assert keys(found.by_words) == keys(found.by_meaning)
        assert len(found.by_words) >= sizes[-1]
        sizes.append(len(found.by_words))
    assert [writer.wait() for writer in writers] == [0, 0]


@pytest.mark.parametrize("damage", ["removed", "garbled", "ahead", "foreign"])
def test_the_word_index_is_rebuilt_from_the_database(tmp_path, damage):
    home = tmp_path / "home"
    with closing(EmbeddedIndex(home)) as index:
        index.put([entry("a", "apples")])
    if damage == "removed":
        shutil.rmtree(home / "words-1")
    elif damage == "garbled":
        (home / "words-1" / "passages" / "meta.json").write_text("{")
    else:  # the database is restored from a backup, without the folder beside it
        other = shutil.copytree(home, tmp_path / "other") if damage == "ahead" else tmp_path / "other"
        EmbeddedIndex(other).put([entry("a", "pears")])
        shutil.rmtree(home / "words-1")
        shutil.copytree(other / "words-1", home / "words-1")
    index = EmbeddedIndex(home)
    index.put([entry(key, "plums") for key in "bcd"])
    assert [keys(find(index, query).by_words) for query in ("apples", "pears")] == [["a"], []]


@pytest.mark.parametrize(("back_end", "name"), [(EmbeddedIndex, "evidence.db"), (EmbeddedStore, "store.db")])
def test_a_file_that_cannot_be_used_says_why(tmp_path, back_end, name):
    back_end(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / name)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(SetupError, match=r"format 99.*Upgrade"):
        back_end(tmp_path)
    (tmp_path / name).write_text("not a database " * 100)
    with pytest.raises(SetupError, match=f"{name}: file is not a database"):
        back_end(tmp_path)
    with pytest.raises(SetupError, match="Cannot make the folder"):
        back_end(tmp_path / name / "inside")


def test_a_writer_that_holds_on_is_an_outage_for_writers_only(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    index = EmbeddedIndex(tmp_path)
    index.put([entry("a", "apples")])
    with closing(sqlite3.connect(tmp_path / "evidence.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert keys(find(EmbeddedIndex(tmp_path), "apples").by_words) == ["a"]
        with pytest.raises(UnavailableError, match="locked"):
            index.put([entry("b", "pears")])
    index.put([entry("b", "pears")])
    assert keys(find(index, "pears").by_words) == ["b"]
