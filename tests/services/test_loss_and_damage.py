"""What is lost is an outage and changes no verdict. What is damaged is rebuilt, or named."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock

from claimstream.cli.data_checks import check_data
from claimstream.evidence.embedded import word_search
from claimstream.evidence.ingest import add_evidence
from claimstream.models.leftovers import clear_leftovers
from claimstream.schemas import Evidence, UnavailableError
from claimstream.store.leases import LEASES, Lease
from claimstream.store.search import Search
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.streams.upkeep.rechecking import Rechecking
from tests.support.monitors import monitor_with
from tests.support.search_samples import entry, find, keys, verdict

MYTH = "The city of Dunmore spent 40 million dollars on a golden statue of its mayor."
CHECK = Evidence(id="statue", title="Did Dunmore buy a golden statue?", text=MYTH, rating="False")


def doctor(settings, accept_loss=False):
    with Resources(settings) as resources:
        return {check.name: check for check in check_data(resources, "", accept_loss)}


def lose(back_end, home, folder, alias):
    if not back_end.settings():
        shutil.rmtree(home / folder)
        return
    for name in back_end.connection.request("GET", f"/{back_end.prefix}-{alias}/_alias"):
        back_end.connection.request("DELETE", f"/{name}")


@pytest.fixture
def filled(tmp_path):
    with Resources(settings := load_settings(home=tmp_path / "home")) as resources:
        resources.index.put([entry(str(n), f"rain word{n}") for n in range(300)])
        resources.store.put_verdicts([verdict(str(n), str(n)) for n in range(300)])
    return settings


def test_a_lost_index_is_an_outage_and_its_verdicts_stand_until_a_recorded_removal(back_end, tmp_path):
    with monitor_with(tmp_path / "home", verdict_methods="fact-check", **back_end.settings()) as monitor:
        running, settings = monitor.resources, monitor.resources.settings
        add_evidence(running.index, running.encoder, [CHECK], "checks")
        (decided,) = monitor.watch([{"id": "1", "text": MYTH}])
        list(Rechecking(running).run())
        assert decided.verdict == "refuted"
        lose(back_end, settings.home, "evidence", "evidence")
        with pytest.raises(UnavailableError):
            list(Rechecking(running).run())
    for _ in range(2):
        assert [check.status for check in doctor(settings).values()] == ["fault", "ok"]
        with Resources(settings) as restarted, pytest.raises(UnavailableError, match="gone or empty"):
            list(Rechecking(restarted).run())

    assert "Going on without" in doctor(settings, accept_loss=True)["Evidence"].detail
    with Resources(settings) as resources:
        resources.encoder = running.encoder
        for added in ([], [Evidence(id="near", text="The mayor of Dunmore likes a golden statue.")], [CHECK]):
            add_evidence(resources.index, resources.encoder, added, "checks")
            assert list(Rechecking(resources).run()) == []
            assert [(each.verdict, each.revision) for each in resources.store.verdicts()] == [("refuted", 1)]
        resources.index.remove_collection("checks")
        assert [each.verdict for each in Rechecking(resources).run()] == ["unverified"]


def test_a_lost_store_takes_no_writes_and_is_not_made_again(back_end, tmp_path):
    with Resources(settings := load_settings(home=tmp_path / "home", **back_end.settings())) as running:
        running.store.put_verdicts([verdict("a")])
        Lease(running.repository(LEASES), "job").take(1)
        lose(back_end, settings.home, "store", "*")
        with pytest.raises(UnavailableError):
            running.store.put_verdicts([verdict("b")])
    with Resources(settings) as restarted:
        for use in (lambda: restarted.store.count_verdicts(), lambda: restarted.repository(LEASES).count()):
            with pytest.raises(UnavailableError, match="gone or empty"):
                use()
    assert "leases" in doctor(settings)["Store"].detail


def test_an_index_that_something_else_emptied_is_an_outage(server_back_end, tmp_path):
    index, alias = server_back_end.index(), f"{server_back_end.prefix}-evidence"
    index.put([entry("a", "apples")])
    server_back_end.connection.request("DELETE", f"/{alias}/_doc/a?refresh=true")
    for use in (index.revision, lambda: find(index, "apples")):
        with pytest.raises(UnavailableError, match="never removed"):
            use()
    settings = load_settings(home=tmp_path, **server_back_end.settings())
    assert [doctor(settings, accept)["Evidence"].status for accept in (False, True)] == ["fault", "note"]


@pytest.mark.parametrize("blank", ["truncated", "a new database"])
def test_an_emptied_file_is_lost_too(filled, blank):
    (path := filled.home / "evidence/evidence.db").write_bytes(b"")
    if blank == "a new database":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    with Resources(filled) as resources, pytest.raises(UnavailableError, match="gone or empty"):
        resources.index.revision()
    assert [doctor(filled, accept)["Evidence"].status for accept in (False, True)] == ["fault", "note"]


def zero(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(length))


@pytest.mark.parametrize("suffix", ["idx", "term", "fast", "fieldnorm"])
def test_a_damaged_word_index_is_rebuilt_by_a_search_and_by_doctor(filled, suffix, caplog):
    def damage():
        (path,) = (filled.home / "evidence/words-1/passages").glob(f"*.{suffix}")
        zero(path, 0, path.stat().st_size // 2)

    damage()
    with Resources(filled) as resources:
        assert keys(find(resources.index, "word7").by_words) == ["7"]
    assert "is damaged" in caplog.text
    damage()
    assert "rebuilt: the word index" in doctor(filled)["Evidence"].detail
    assert doctor(filled)["Evidence"].status == "ok"


def test_a_panic_in_a_word_index_that_is_open_is_mended_at_once(filled, monkeypatch, caplog):
    class PanicException(BaseException):  # as tantivy raises it; which damage makes it do so is chance
        pass

    def panic_once(*_):
        monkeypatch.undo()
        raise PanicException

    with Resources(filled) as resources:
        monkeypatch.setattr(word_search.WordSearch, "_search", panic_once)
        assert keys(find(resources.index, "word7").by_words) == ["7"]
    assert "is damaged" in caplog.text


@pytest.mark.parametrize(
    ("file", "table", "is_derived"),
    [
        ("store/store.db", "claims", True),
        ("store/store.db", "words_data", True),
        ("store/store.db", "records", False),
        ("evidence/evidence.db", "entries_by_id", True),
        ("evidence/evidence.db", "entries", False),
    ],
)
def test_zeroed_pages_are_rebuilt_or_named(filled, file, table, is_derived):
    path, name = filled.home / file, file.partition("/")[0].capitalize()
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", (table,)).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    zero(path, (page - 1) * size, size)
    check = doctor(filled)[name]
    assert (check.status, str(path) in check.detail) == ("note" if is_derived else "fault", True)
    if is_derived:
        assert doctor(filled)[name].status == "ok"
        with Resources(filled) as resources:
            assert resources.store.count_verdicts(Search(text="claim")) == 300
            assert len(resources.index.with_ids(["7"])) == 1


def test_a_killed_conversions_files_are_cleared_unless_one_is_running(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSTREAM_CACHE", str(tmp_path))
    for folder in ("tmpab12", "encoder-1"):
        (tmp_path / "onnx" / folder).mkdir(parents=True)
        (tmp_path / "onnx" / folder / "model.onnx").write_bytes(bytes(100))
    with FileLock(tmp_path / "onnx/entailment-1.lock"):
        assert clear_leftovers() == 0
    assert clear_leftovers() == 100
    assert [path.parent.name for path in tmp_path.rglob("*.onnx")] == ["encoder-1"]
