"""Verdicts that a release stored can be found by everything that has been indexed since."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from claimstream.schemas import Verdict
from claimstream.store.backends.server.table import Definition, Table, Write
from claimstream.store.search import Search

FIRST_RELEASE = Path(__file__).parent / "0.1.0" / "home.tar.xz"


@pytest.fixture
def released(back_end, tmp_path):
    """The release's verdicts, in format 1 in this back end."""
    with tarfile.open(FIRST_RELEASE) as archive:
        archive.extractall(tmp_path / "release", filter="data")
    path = (tmp_path / "release/home/store/store.db").rename(tmp_path / "store.db")
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        records = [json.loads(record) for (record,) in database.execute("SELECT record FROM records")]
    if back_end.settings():  # the release recorded no server, whose documents are these and derived fields
        old = Table(back_end.connection, lambda _: Definition("verdicts", 1, {"id": {"type": "keyword"}}))
        old.write([Write("index", record["id"], record) for record in records])
    return {record["id"]: Verdict.model_validate(record) for record in records}


def test_the_new_filters_and_parts_of_words_find_them_whole(back_end, released):
    store = back_end.store()

    def found(**conditions):
        return {each.id: each for each in store.matching(Search(**conditions))}

    assert found(stances=["asserts"], languages=["en"], already_checked=False) == released
    assert store.count_verdicts(Search(stances=["asserts"], awaits_sign_off=False)) == len(released)
    assert found(stances=["denies"]) == found(languages=["es"]) == {}
    assert found(text="utism") == {id_: each for id_, each in released.items() if "autism" in each.text} != {}

    narrative = next(iter(found(text="utism").values())).narrative_id
    posts = {each.post_key for each in released.values() if each.narrative_id == narrative}
    assert store.spreads([narrative])[narrative].stances == {"asserts": len(posts)}
