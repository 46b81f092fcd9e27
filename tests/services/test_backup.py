"""An archive holds everything, from either back end into either."""

import gzip
import threading

import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.evidence.ingest import add_evidence
from claimstream.evidence.statistics.ingest import add_series
from claimstream.evidence.statistics.series import Heading, Series
from claimstream.schemas import Evidence, SetupError, UnavailableError
from claimstream.schemas.base import Value
from claimstream.services.backup import back_up, restore
from claimstream.store.repositories import Query, RecordKind
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from tests.support.search_fixtures import ServerBackEnd
from tests.support.search_samples import WordEncoder, find, keys, letter, receipt, retraction, verdict


class Note(Value):
    topic: str


UNHEARD_OF = RecordKind("unheard-of", 1, Note, keywords=("topic",))


def fill(settings):
    with Resources(settings) as resources:
        index, store, encoder = resources.index, resources.store, WordEncoder()
        documents = [Evidence(id="a", text="apples", rating="False"), Evidence(id="b", text="pears")]
        add_evidence(index, encoder, [*documents, Evidence(id="old", text="figs")], "first")
        add_evidence(index, encoder, [Evidence(id="c", text="plums")], "dump", words_only=True)
        index.remove([each.key for each in index.with_ids(["old"])])
        add_series(
            index.series, [Series(heading=Heading(id="s", name="Rain"), figures={"": {"2020": 1}})], "t"
        )
        store.put_verdicts([verdict("a"), verdict("a", label="supported", second=1), verdict("b", "q")])
        store.put_verdicts([retraction("gone", deleted=True)])
        store.put_receipts([receipt("r")])
        store.put_dead_letters([letter(b"\xff")])
        resources.repository(UNHEARD_OF).put({"n": Note(topic="tax")})
    (settings.home / "cursors").mkdir(parents=True)
    (settings.home / "cursors/abc.json").write_text('{"position": 1}')
    (settings.home / "numbered-inputs.json").write_text('{"version": 1}')


def contents(settings):
    with Resources(settings) as resources:
        index, store = resources.index, resources.store
        return {
            "entries": [
                (e.key, e.collection, e.evidence, list(e.vector)) for e in index.with_ids(list("abc"))
            ],
            "found": [keys(find(index, "pears plums").by_words), keys(find(index, "pears").by_meaning)],
            "encoding": index.encoding(),
            "removed": index.removed(["old", "a"]),
            "series": [index.series.get(each.key) for each in index.series.headings()],
            "verdicts": list(store.verdicts()),
            "deleted": store.deleted(["post:gone"]),
            "receipts": store.receipts("p"),
            "letters": list(store.dead_letters()),
            "notes": resources.repository(UNHEARD_OF).find(Query(among={"topic": ["tax"]})),
            "cursor": (settings.home / "cursors/abc.json").read_text(),
            "numbered": (settings.home / "numbered-inputs.json").read_text(),
        }


def saved(settings, path):
    with Resources(settings) as resources:
        back_up(resources, path)
    return path


@pytest.fixture
def laptop(tmp_path):
    fill(settings := load_settings(home=tmp_path / "laptop"))
    return settings


def test_a_desk_moves_to_the_back_end_and_home_again(laptop, back_end, tmp_path):
    expected = contents(laptop)
    assert all(expected.values())
    there = load_settings(home=tmp_path / "there", **back_end.settings())
    restore(there, saved(laptop, tmp_path / "first.gz"))
    assert contents(there) == expected

    second, again = saved(there, tmp_path / "second.gz"), load_settings(home=tmp_path / "again")
    restore(again, second)
    assert contents(again) == expected

    with Resources(there) as resources:
        resources.store.put_verdicts([verdict("later", "later")])
    with pytest.raises(SetupError, match="--replace"):
        restore(there, second)
    restore(there, second, replace=True)
    assert contents(there) == expected


@pytest.mark.servers
def test_an_installation_under_a_longer_prefix_is_neither_saved_nor_replaced(search_server, tmp_path):
    with ServerBackEnd(search_server.start().url) as back_end:
        ours = load_settings(home=tmp_path / "ours", **back_end.settings())
        theirs = ours.model_copy(update={"search_prefix": f"{back_end.prefix}-two", "home": tmp_path / "two"})
        fill(theirs)
        expected = contents(theirs)
        assert restore(ours, saved(ours, tmp_path / "empty.gz"), replace=True) == {}
        assert contents(theirs) == expected


def test_a_backup_while_another_writes_is_of_one_moment(laptop, tmp_path):
    stop, has_begun = threading.Event(), threading.Event()

    def write_pairs():
        with Resources(laptop) as resources:
            for n in range(10_000):
                resources.store.put_verdicts([verdict(f"pair{n}", f"pair{n}")])
                resources.repository(UNHEARD_OF).put({f"pair{n}": Note(topic="pair")})
                has_begun.set()
                if stop.wait(0.001):
                    return

    writer = threading.Thread(target=write_pairs)
    writer.start()
    try:
        has_begun.wait(60)
        for _ in range(5):
            with Resources(laptop) as resources:
                counts = back_up(resources, tmp_path / "live.gz")
            assert (counts["verdicts"] - 2) - (counts[UNHEARD_OF.name] - 1) in (0, 1)
    finally:
        stop.set()
        writer.join()
    assert counts["verdicts"] > 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[:-20],
        lambda data: data[:-200] + bytes(50) + data[-150:],
        lambda data: gzip.compress(b"".join(gzip.decompress(data).splitlines(True)[:-1])),
        lambda data: gzip.compress(gzip.decompress(data).replace(b"abc.json", b"../abc.json")),
        lambda data: b"text",
    ],
)
def test_a_bad_archive_changes_nothing(laptop, tmp_path, spoil):
    path = saved(laptop, tmp_path / "desk.gz")
    with Resources(laptop) as resources:
        resources.store.put_verdicts([verdict("later", "later")])
    expected = contents(laptop)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(SetupError, match=r"damaged or cut short|not an archive"):
        restore(laptop, path, replace=True)
    assert contents(laptop) == expected
    assert not (laptop.home / "restoring").exists()


def test_lost_evidence_stops_a_backup_and_is_restored_alone(laptop, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, [*map(str, arguments), "--home", str(laptop.home)])

    path = tmp_path / "desk.gz"
    assert "verdicts 2" in run("backup", path).stderr
    assert path.stat().st_mode & 0o077 == 0
    assert "is not a backup" in run("backup", laptop.home / "cursors/abc.json").stderr
    with Resources(laptop) as running:
        running.store.put_verdicts([verdict("later", "later")])
        expected, before = contents(laptop), keys(find(running.index, "pears").by_words)
        (laptop.home / "evidence/evidence.db").unlink()
        with pytest.raises(UnavailableError):
            running.index.revision()
        refused = run("backup", path)
        assert (refused.exit_code, "gone or empty" in refused.stderr) == (2, True)
        assert run("restore", path, "--only", "evidence", "--replace").exit_code == 0
        assert keys(find(running.index, "pears").by_words) == before
    assert contents(laptop) == expected
