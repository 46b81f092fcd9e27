"""What each release offered is still there, and what it stored opens whole. `record.py` made the folders."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from claimstream.alerts.records import SUBSCRIBERS, THREADS
from claimstream.cli.main import app
from claimstream.desk.triage import TRIAGED
from claimstream.inputs.sources.cursors import Cursor
from claimstream.store.leases import LEASES
from claimstream.store.narratives import NARRATIVES
from claimstream.store.narratives.records import WORDINGS
from claimstream.streams import Monitor
from claimstream.streams.topology import TOPOLOGY
from claimstream.streams.upkeep.rechecking import PROGRESS
from claimstream.verification.methods.few_shot.examples import EXAMPLES
from claimstream.verification.methods.rulings import RULINGS
from tests.desk.serving import serving
from tests.releases.record import RULED
from tests.releases.surface import surface
from tests.support.monitors import monitor_with

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.txt"))
RECORD_KINDS = (EXAMPLES, RULINGS, SUBSCRIBERS, THREADS, TRIAGED, LEASES, NARRATIVES, WORDINGS, PROGRESS)
# The recorded homes grow old, and nothing in them may expire or be checked again.
FOR_EVER = {
    "verdict_days": 0,
    "dead_letter_days": 0,
    "receipt_days": 36_500,
    "narrative_days": 36_500,
    "recheck_hours": 0,
}

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture
def seen(release, tmp_path):
    """What the release itself read in its home."""
    with tarfile.open(release / "home.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return json.loads((tmp_path / "seen.json").read_text("utf-8"))


@pytest.fixture
def home(seen, tmp_path):
    return tmp_path / "home"


def run(home, *arguments):
    result = CliRunner().invoke(app, [*arguments, "--home", str(home)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def unsubscribe(home):
    """Alerts are queued for a port that the recording has long given up."""
    for subscription in run(home, "alerts", "list", "--json"):
        run(home, "alerts", "remove", subscription["id"])


def cut_to(old, new):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: cut_to(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def test_no_command_flag_setting_topic_route_or_field_has_gone(release):
    assert sorted(set((release / "surface.txt").read_text("utf-8").splitlines()) - surface()) == []


def test_commands_print_what_the_release_printed(home, seen):
    for printed in seen["printed"]:
        assert printed["lines"]
        assert cut_to(printed["lines"], run(home, *printed["arguments"])) == printed["lines"]


def test_every_stored_record_and_cursor_is_read(home):
    with Monitor(home) as monitor:
        for kind in RECORD_KINDS:
            with closing(sqlite3.connect(home / "store" / f"{kind.name}.db")) as database:
                rows = database.execute("SELECT id, record FROM records").fetchall()
            stored = {key: json.loads(record) for key, record in rows}
            read = {
                key: json.loads(r.model_dump_json()) for key, r in monitor.resources.repository(kind).items()
            }
            assert stored, kind.name
            assert cut_to(stored, read) == stored
    (path,) = (home / "cursors").iterdir()
    assert Cursor(path).position == json.loads(path.read_text("utf-8"))["position"] != {}


def test_records_that_wait_on_topics_are_read(seen):
    for topic, records in seen["topics"].items():
        row = next(row for row in TOPOLOGY if row.reads == topic)
        read = [row.parse(json.dumps(record).encode()).model_dump(mode="json") for record in records]
        assert cut_to(records, read) == records


def test_the_desk_finds_receipts_and_searches_verdicts(home, seen):
    unsubscribe(home)
    with serving(Monitor(home, **FOR_EVER)) as desk:
        receipts = [each["receipt"] for each in desk.get("receipts", post="example-02")["sentences"]]
        recorded = [each["receipt"] for each in seen["receipts"]["sentences"]]
        assert cut_to(recorded, receipts) == recorded
        assert len(desk.ids(q="autism", verdict="refuted")) > 1
        assert len(desk.ids(state="dismissed")) == 1


def test_work_goes_on_where_the_release_left_it(home, tmp_path):
    unsubscribe(home)
    before = {line["id"]: line for line in run(home, "export", "--format", "jsonl")}
    posts = map(json.loads, (tmp_path / "posts.jsonl").read_text("utf-8").splitlines())
    again = {post["id"]: post for post in posts if post.get("event") != "delete"}
    with monitor_with(home, **FOR_EVER) as monitor:
        for text, label, method in [
            ("Vaccines cause autism.", "refuted", "fact-check"),
            ("Canberra is the capital of Australia.", "supported", "entailment"),
            ("Ashford had 600 burglaries in 2023.", "supported", "statistics"),
            (RULED, "refuted", "review"),
        ]:
            verdict = monitor.check(text)
            assert (verdict.verdict, verdict.method) == (label, method)
        new = {"id": "new", "text": "Vaccines cause autism!"}
        repeat, fresh = monitor.watch([again["repeat"], again["gone"], new])
    assert fresh.narrative_id == repeat.narrative_id == before[repeat.id]["narrative_id"]
    assert {line["id"] for line in run(home, "export", "--format", "jsonl")} == {*before, fresh.id}
