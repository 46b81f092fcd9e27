"""The embedded index beyond the size at which it compares every vector."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from benchmarks.made_up_passages import Writer
from claimstream.evidence.embedded import EmbeddedIndex, cluster_file
from claimstream.evidence.embedded.clusters import Clusters
from claimstream.evidence.embedded.faiss_safety import may_load_faiss
from claimstream.evidence.index import Entry
from claimstream.schemas import Evidence, UnavailableError
from tests.support.search_samples import entry, find, keys

pytestmark = pytest.mark.skipif(not may_load_faiss(), reason="faiss cannot run beside PyTorch on macOS")

LIMIT = 100
FILE = Path("vectors-1", "passages")
PRELUDE = f"""
import os, pathlib, signal, sys
from claimstream.evidence.embedded import EmbeddedIndex, cluster_file
from tests.support.search_samples import entry
def die(*_): os.kill(os.getpid(), signal.SIGKILL)
cluster_file.MOST_LAG = 20
index = EmbeddedIndex(sys.argv[1], exact_limit={LIMIT})
def put(numbers): index.put([entry(f"{{n:03}}", f"topic{{n // 3}} word{{n}}") for n in numbers])
"""


@pytest.fixture(autouse=True)
def short_lag(monkeypatch):
    monkeypatch.setattr(cluster_file, "MOST_LAG", 20)


def opened(folder):
    return EmbeddedIndex(folder, exact_limit=LIMIT)


def entries(numbers, subject="topic"):
    return [entry(f"{n:03}", f"{subject}{n // 3} word{n}") for n in numbers]


def other_process(folder, code):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code, folder], cwd=Path(__file__).parents[2])


def assert_finds(index, numbers, subject="topic"):
    """Each topic has three passages."""
    for topic in sorted({n // 3 for n in numbers}):
        found = find(index, f"{subject}{topic}", k=3).by_meaning
        assert sorted(keys(found)) == [f"{3 * topic + n:03}" for n in range(3)]


def forbid_learning(monkeypatch):
    monkeypatch.setattr(Clusters, "learn", lambda *_: pytest.fail("the saved clusters were not used"))


def test_clusters_find_nearly_all_that_an_exact_search_does(tmp_path):
    texts, vectors = Writer(seed=0).passages(3_000)
    large = opened(tmp_path)
    large.put([Entry(str(n), "", Evidence(id=str(n), text=text), vectors[n]) for n, text in enumerate(texts)])
    queries = Writer(seed=1).queries(100)
    ours, exact = (each.search(*queries, 20, fact_checks=False) for each in (large, EmbeddedIndex(tmp_path)))
    same = 0
    for a, b in zip(ours, exact, strict=True):
        assert keys(a.by_words) == keys(b.by_words)
        same += len({(e.key, cosine) for e, cosine in a.by_meaning} & {(e.key, c) for e, c in b.by_meaning})
    assert same >= 0.98 * 20 * 100


def test_a_reader_follows_an_index_that_grows_and_shrinks(tmp_path):
    writer, reader = opened(tmp_path), opened(tmp_path)
    learnt = set()
    for end in range(60, 421, 60):
        writer.put(entries(range(end - 60, end)))
        assert_finds(reader, range(end))
        if ending := cluster_file.ClusterFile(tmp_path, fact_checks=False).ending():
            learnt.add(ending.learnt_at)
    assert learnt == {120, 240}
    writer.remove([f"{n:03}" for n in range(60, 420)])
    assert not (tmp_path / FILE).exists()
    assert_finds(reader, range(60))


def test_removed_rows_leave_the_shortlist_to_others(tmp_path, monkeypatch):
    writer, reader = opened(tmp_path), opened(tmp_path)
    writer.put(entries(range(480)) + [entry(f"old{n}", "topic7", "old") for n in range(60)])
    assert all(key.startswith("old") for key in keys(find(reader, "topic7").by_meaning))
    forbid_learning(monkeypatch)
    writer.remove_collection("old")
    writer.put(entries(range(60), "theme"))
    writer.put(entries(range(60, 63), "theme"))  # too small a change to be saved
    for index in (reader, opened(tmp_path)):
        assert_finds(index, [21 * n for n in range(3, 22)])
        assert_finds(index, range(63), "theme")
        assert len(find(index, "topic7", k=10).by_meaning) == 10


@pytest.mark.parametrize("moment", ["cluster_file.ClusterFile.renew", "cluster_file.checksum"])
@pytest.mark.parametrize("before", [60, 120])
def test_a_kill_before_the_clusters_are_saved_loses_nothing(tmp_path, moment, before):
    reader = opened(tmp_path)
    reader.put(entries(range(before)))
    assert_finds(reader, range(before))
    assert other_process(tmp_path, f"{moment} = die\nput(range({before}, 270))").wait() == -signal.SIGKILL
    for index in (reader, opened(tmp_path)):
        assert_finds(index, range(270))


def test_a_reader_keeps_up_with_two_importers(tmp_path):
    code = "for n in range({}, 360, 60): put(range(n, n + 30))"
    reader = opened(tmp_path)
    writers = [other_process(tmp_path, code.format(first)) for first in (0, 30)]
    while any(writer.poll() is None for writer in writers):
        for topic in range(0, 120, 10):
            found = find(reader, f"topic{topic}", k=3)
            assert set(keys(found.by_words)) <= set(keys(found.by_meaning))
    assert [writer.wait() for writer in writers] == [0, 0]
    for index in (reader, opened(tmp_path)):
        assert_finds(index, range(360))


@pytest.mark.parametrize("first", ["search", "put"])
@pytest.mark.parametrize("damage", ["removed", "emptied", "garbled", "ahead", "foreign"])
def test_the_clusters_are_made_again_from_the_database(tmp_path, damage, first):
    home, other = tmp_path / "home", tmp_path / "other"
    with closing(opened(home)) as index:
        index.put(entries(range(150)))
    saved = (home / FILE).read_bytes()
    if damage == "removed":
        shutil.rmtree((home / FILE).parent)
    elif damage == "emptied":
        (home / FILE).write_bytes(b"")
    elif damage == "garbled":
        (home / FILE).write_bytes(saved[:-9_000] + bytes(8_000) + saved[-1_000:])
    else:  # the database is restored from a backup, without the folder beside it
        if damage == "ahead":
            shutil.copytree(home, other)
        opened(other).put(entries(range(150), "theme"))
        shutil.copy(other / FILE, home / FILE)
    index = opened(home)
    if first == "put":
        index.put(entries(range(150, 480)))
    assert_finds(index, range(150))


def test_an_index_without_clusters_is_read_unchanged_and_learnt_once(tmp_path, monkeypatch):
    def stored():
        with closing(sqlite3.connect(tmp_path / "evidence.db")) as connection:
            return list(connection.iterdump())

    EmbeddedIndex(tmp_path).put(entries(range(150)))
    before = stored()
    assert not (tmp_path / FILE).exists()
    assert_finds(opened(tmp_path), range(150))
    forbid_learning(monkeypatch)
    assert_finds(opened(tmp_path), range(150))
    assert stored() == before


def test_clusters_that_cannot_be_saved_are_an_outage(tmp_path):
    EmbeddedIndex(tmp_path).put(entries(range(150)))
    (tmp_path / FILE).with_suffix(".new").mkdir(parents=True)
    with pytest.raises(UnavailableError, match=r"Cannot write .*passages"):
        opened(tmp_path).search(["topic1"], np.ones((1, 384), np.float32), 3, fact_checks=False)


def test_an_index_that_the_first_release_stored_can_grow_large(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "releases/0.1.0/home.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    index = opened(tmp_path / "home/evidence")
    released = list(index.checked_claims())
    index.put([entry(f"new{n}", f"word{n}", rating="false") for n in range(LIMIT)])
    assert (tmp_path / "home/evidence/vectors-1/fact-checks").exists()
    texts, vectors = [each.evidence.text for each in released], np.array([each.vector for each in released])
    for each, found in zip(released, index.search(texts, vectors, 3, fact_checks=True), strict=True):
        assert each.evidence in [hit.evidence for hit, _ in found.by_meaning]
        assert each.key in keys(found.by_words)
