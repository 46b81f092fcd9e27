import json
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from claimstream.cli.reading import in_turns
from tests.support.importing import jsonl

CLAIM = "The unemployment rate rose to 14% in 2020."
FACT_CHECK = {"id": "fc", "text": CLAIM, "rating": "Pants on Fire", "url": "https://example.org/jobs"}
POSTS = [
    {"id": "007", "text": CLAIM, "author": "example_pundit", "date": "2021-03-04T05:06:00Z"},
    {"id": "2", "text": "good morning everyone, love you all!"},
    {"id": "3", "text": "Hoy hace un día precioso y nos vamos todos a la playa con los niños."},
]
TRICKS = "\x1b[2J\x1b]0;owned\x07\x9b\u202e[/bold] [link=x]"
PROMISED = {
    *("schema_version", "id", "post_id", "text", "verdict", "revision", "review", "author", "url"),
    *("posted_at", "decided_at", "confidence", "method", "explanation", "quantities", "evidence"),
}


@pytest.fixture
def checked(run):
    Path("posts.jsonl").write_text(jsonl(*POSTS))
    run("evidence", "add", "-", stdin=jsonl(FACT_CHECK))
    return run


def test_json_lines(checked):
    verdict, chatter, spanish = checked.json("watch", "posts.jsonl", "--all")
    assert verdict.keys() >= PROMISED
    assert (verdict["post_id"], verdict["verdict"], verdict["review"]) == ("007", "refuted", None)
    assert verdict["evidence"][0].items() >= (FACT_CHECK | {"publisher": "example.org"}).items()
    assert (chatter["post_id"], chatter["text"], chatter["verdict"]) == ("2", POSTS[1]["text"], None)
    assert chatter["dropped"]["stage"] == "checkworthiness"
    assert spanish["dropped"]["reason"] == "not-english"

    assert checked.json("watch", "posts.jsonl") == [verdict]
    assert len(checked("export", "--format", "jsonl").stdout.splitlines()) == 1


def test_what_a_person_sees(checked):
    like = {"did": "did:plc:a", "time_us": 1, "kind": "commit"}
    like["commit"] = {"operation": "create", "collection": "app.bsky.feed.like", "rkey": "b", "record": {}}
    result = checked("watch", "-", stdin=jsonl(*POSTS, like))
    for part in (
        "REFUTED",
        "example_pundit · 2021-03-04 05:06",
        "automatic",
        "Pants on Fire",
        FACT_CHECK["url"],
    ):
        assert part in result.stdout
    assert "good morning" not in result.stdout
    summary = " ".join(result.stderr.split())
    for part in (
        "3 posts",
        "Sentences 2",
        "refuted 1",
        "1 in other languages",
        "skipped: 1",
        "Dead letters: none",
    ):
        assert part in summary


def test_a_transcript_keeps_speaker_and_time_and_flags_fill_gaps(checked):
    captions = f"WEBVTT\n\n01:02:03.000 --> 01:02:09.000\n<v PROPOSER>{CLAIM}\n"
    assert "PROPOSER · 1:02:03" in checked("watch", "-", stdin=captions).stdout
    flags = ("--date", "2021-05-06", "--place", "Ohio", "--speaker", "OPPONENT")
    for (line,) in (checked.json("watch", "-", *flags, stdin=CLAIM), checked.json("check", CLAIM, *flags)):
        assert (line["posted_at"][:10], line["place"], line["speaker"]) == ("2021-05-06", "Ohio", "OPPONENT")


def test_bad_inputs_do_not_stop_the_rest(checked):
    Path("report.pdf").write_bytes(b"%PDF-1.7\n")
    result = checked("watch", "missing.jsonl", "report.pdf", "posts.jsonl", expect=1)
    assert "REFUTED" in result.stdout
    assert "Could not read 2 inputs of 3" in result.stderr
    checked("watch", "report.pdf", expect=2)

    Path("broken.jsonl").write_text(jsonl(POSTS[1]) + '{"id": \n' + jsonl(POSTS[0]))
    result = checked("watch", "broken.jsonl", expect=1)
    assert "REFUTED" in result.stdout
    assert "broken.jsonl:2: not valid JSON" in result.stderr
    assert "Dead letters: 1" in result.stderr


def test_with_no_evidence_claims_are_still_flagged(run):
    result = run("watch", "-", "--json", stdin=jsonl(*POSTS))
    assert json.loads(result.stdout)["verdict"] == "unverified"
    assert "claimstream evidence add" in result.stderr


def test_other_peoples_text_never_steers_the_terminal(run):
    name = "a\x1b[2J\u202e[bold].jsonl"
    fields = ("id", "title", "publisher", "speaker", "subtitle", "rating")
    Path(name).write_text(jsonl({"text": CLAIM + TRICKS} | dict.fromkeys(fields, "x" + TRICKS)) + TRICKS)
    outputs = [
        run("evidence", "add", name, expect=1),
        run("evidence", "list"),
        run("evidence", "search", CLAIM),
    ]
    posts = [post | {"text": TRICKS + post["text"], "author": TRICKS} for post in POSTS]
    Path(name).write_text(jsonl(*posts) + TRICKS)
    outputs += [run("watch", name, "--all", expect=1), run("check", CLAIM + TRICKS), run("export")]
    outputs += [run("watch", name, "--all", "--json", expect=1), run("export", "--format", "jsonl")]
    for result in outputs:
        assert not set(result.output) & set("\x1b\x07\x9b\u202e")
        assert "bold]" in result.output


def test_followed_files_take_turns():
    def idle_after(*items):
        yield from items
        while True:
            yield None

    turns = in_turns([idle_after("a1", "a2"), iter(["b1"]), idle_after("c1")])
    assert list(islice(turns, 7)) == ["a1", "a2", None, "b1", "c1", None, None]


def test_ctrl_c_while_following_ends_with_the_funnel(checked):
    command = [sys.executable, "-m", "claimstream.cli", "watch", "posts.jsonl", "--follow", "--json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        try:
            assert json.loads(process.stdout.readline())["post_id"] == "007"
            with Path("posts.jsonl").open("a") as posts:
                posts.write(jsonl({"id": "later", "text": CLAIM}))
            assert json.loads(process.stdout.readline())["post_id"] == "later"
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "4 posts" in errors
    assert "Traceback" not in errors


def test_demo(run, monkeypatch, tmp_path):
    monkeypatch.setenv("CLAIMSTREAM_SEARCH_URL", "not an address, so the demo fails if it uses it")
    lines = run.json("demo")
    monkeypatch.delenv("CLAIMSTREAM_SEARCH_URL")

    def verdict_on(words):
        return next((line["verdict"] for line in lines if words in line["text"]), None)

    assert {line["verdict"] for line in lines} == {"supported", "refuted", "disputed", "unverified"}
    assert verdict_on("Vaccines cause autism") == verdict_on("Norway") == "refuted"
    assert verdict_on("last three nuclear power plants") == verdict_on("Everest") == "supported"
    assert verdict_on("Our council") == "unverified"
    assert verdict_on("do not spread") != "refuted"
    assert verdict_on("Happy birthday") is None
    assert run.json("evidence", "list") == []
    assert run("export", "--format", "jsonl").stdout == ""

    (suggested,) = run.json(
        "check", "Canberra is the capital of Australia", "--home", tmp_path / "home" / "demo"
    )
    assert suggested["verdict"] == "supported"


def test_two_files_numbered_from_1_keep_their_verdicts(checked):
    Path("later.csv").write_text(
        "nr,said,notes\n007,Rents rose by 40% in 2023.,The city closed twelve hospitals\n"
    )
    first = checked.json("watch", "posts.jsonl")
    for _ in range(2):
        result = checked("watch", "later.csv", "--column", "text=said", "--column", "id=nr")
    assert "Text passed over: 1 in notes" in result.stderr
    stored = [json.loads(line) for line in checked("export", "--format", "jsonl").stdout.splitlines()]
    assert sorted(each["text"] for each in stored) == ["Rents rose by 40% in 2023.", first[0]["text"]]
    assert len({each["post_key"] for each in stored}) == 2
