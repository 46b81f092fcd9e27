import json
from datetime import UTC, datetime
from itertools import cycle, islice

import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.inputs.sources.bluesky import RESYNCED
from claimstream.inputs.sources.filters import Filters
from claimstream.inputs.sources.following import back_off
from claimstream.inputs.sources.source import RefusedError
from claimstream.schemas import DeadLetter, SetupError, Topic
from tests.support.services import commit, jetstream, web_service

TEXTS = [f"Post number {number}" for number in range(200)]
EVENTS = [commit(number, text) for number, text in enumerate(TEXTS)]


@pytest.mark.parametrize("path", ["/subscribe", ""], ids=["v1", "v2"])
def test_twenty_drops_leave_no_gap_and_no_duplicate(read, path):
    drops = [*islice(cycle([("close", 7), ("cut", 8), ("too slow", 5)]), 20)]
    with jetstream(EVENTS, [*drops[:9], 429, ("idle", 3), 503, 403, *drops[9:]]) as (url, queries):
        assert [post.text for post in read(url + path, 200)] == TEXTS
    assert len(queries) >= 25


def test_a_later_run_resumes_from_the_stored_cursor(read):
    with jetstream(EVENTS[:51]) as (url, _):
        read(url, 51)
    with jetstream(EVENTS) as (url, queries):
        assert [post.text for post in read("bluesky", 149, jetstream_url=url)] == TEXTS[51:]
        read(url, 0, from_now=True)
    assert "cursor" not in queries[-1]


@pytest.mark.parametrize(("ahead", "seconds"), [(40, 10), (2, 900)], ids=["many by a little", "a few by far"])
def test_events_that_were_overtaken_are_not_lost_on_resuming(read, ahead, seconds):
    def at(number, second):
        return commit(number, TEXTS[number]) | {"time_us": EVENTS[0]["time_us"] + second * 1_000_000}

    events = [at(number, seconds if 20 <= number < 20 + ahead else 0) for number in range(70)]
    with jetstream(events, [("close", 20 + ahead)]) as (url, _):
        assert [post.text for post in read(url, 70)] == TEXTS[:70]


def test_a_resynced_accounts_old_posts_are_counted_and_not_read_as_new(read):
    def sync(number):
        return {"did": "did:plc:a", "time_us": EVENTS[number]["time_us"], "kind": "sync"}

    today, long_ago, skipped = datetime.now(UTC).isoformat(), "2024-05-01T10:00:00Z", []
    events = [
        commit(0, "Backdated, with no resync", written=long_ago),
        sync(2),
        commit(4, "Old", written=long_ago),
        commit(5, "Another account's", did="did:plc:b", written=long_ago),
        commit(6, "New", written=today),
        commit(120, "A minute later", did="did:plc:b", written=today),
    ]
    with jetstream(events) as (url, _):
        texts = [post.text for post in read(url, 4, on_skip=skipped.append)]
    assert texts == ["Backdated, with no resync", "Another account's", "New", "A minute later"]
    assert set(skipped) == {RESYNCED}

    # The next run may begin after the sync event, among the account's old posts.
    rest = [commit(121, "Old too", written=long_ago), commit(122, None, "delete", rkey="post4")]
    with jetstream([*events[2:], *rest]) as (url, _):
        assert [post.event for post in read(url, 1)] == ["delete"]


def test_filters_let_deletions_and_edits_through(read):
    events = [
        commit(0, "Vaccines are tested before they are sold."),
        commit(1, "The antivaccine crowd is here again today."),
        commit(2, "Les vaccines sont testés avant d'être vendus dans notre pays, et c'est bien."),
        commit(3, "A vaccine for everyone in the town.", did="did:plc:b"),
        commit(4, "Never mind, it is all gone.", "update", rkey="post0"),
        commit(6, None, "delete", rkey="post0"),
        commit(7, 5),
    ]
    handles = {"/xrpc/com.atproto.identity.resolveHandle": lambda ask: ask.reply(body={"did": "did:plc:a"})}
    with jetstream(events) as (url, queries), web_service(handles) as api:
        *posts, broken = read(url, 4, Filters(["vaccine"], ["@a.example"], ["en"]), bluesky_api_url=api)
    assert [(post.event, post.text[:8]) for post in posts] == [
        ("create", "Vaccines"),
        ("edit", ""),
        ("delete", ""),
    ]
    assert isinstance(broken, DeadLetter)
    assert queries[0]["dids"] == ["did:plc:a"]


def test_recorded_frames(read, shared_data):
    lines = (shared_data / "inputs/bluesky/jetstream_v1.jsonl").read_text(encoding="utf-8").splitlines()
    with jetstream(list(map(json.loads, lines)), [("cut", 70)]) as (url, _):
        events = [post.event for post in read(f"{url}/subscribe", 18)]
    assert (events.count("create"), events.count("delete")) == (17, 1)


def test_a_wrong_address_is_an_error_and_not_a_wait(read):
    with jetstream([], [404]) as (url, _), pytest.raises(SetupError, match="answered 404"):
        read(url)


def test_waits_grow_and_follow_the_server():
    assert [back_off(OSError(), failures, 0.25) for failures in (1, 2, 99)] == [0.25, 0.5, 16]
    assert [back_off(RefusedError(503), failures, 0.25) for failures in (1, 2, 99)] == [5, 10, 320]
    assert [back_off(RefusedError(429), failures, 0.25) for failures in (1, 2)] == [60, 120]
    assert back_off(RefusedError(429, wait=7), 5, 0.25) == 7


def test_watch_checks_a_live_source_until_it_refuses(tmp_path):
    events = [
        commit(0, "Unemployment in Spain rose to 26% in 2013."),
        commit(2, "Prices rose by 9% in 2022."),
    ]
    with jetstream(events, [("close", 2), 401]) as (url, _):
        result = CliRunner().invoke(
            app, ["watch", url, "-k", "unemployment", "--json", "--home", str(tmp_path)]
        )
    assert [json.loads(line)["source"] for line in result.stdout.splitlines()] == ["bluesky"]
    assert "answered 401" in result.stderr
    assert result.exit_code == 1


@pytest.mark.servers
def test_publish_resumes_where_it_stopped(deployment):
    for count in (5, 9):
        with jetstream(EVENTS[:count], [("close", count), 401]) as (url, _):
            deployment.run("publish", url)
    assert sorted(post["text"] for post in deployment.read(Topic.POSTS)) == TEXTS[:9]
