import json
import os
import sys
import tracemalloc
from itertools import islice

import pytest

from claimstream.files import source
from claimstream.inputs.readers import read_posts


@pytest.fixture(autouse=True)
def quick_idling(monkeypatch):
    monkeypatch.setattr(source, "IDLE_SECONDS", 0.001)


def available(reader):
    """The texts that come before the reader has been idle a few times."""
    return [post.text for post in islice(reader, 6) if post is not None]


def line(text):
    return json.dumps({"id": text, "text": text}) + "\n"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (line("One."), line("Two.")),
        ("One.\n", "Two.\n"),
        ("id,text\n1,One.\n", "2,Two.\n"),
        ("ANN: One.\n", "BO: Two.\n"),
        ('[{"id": 1, "text": "One."},\n', '{"id": 2,\n "text": "Two."}]\n'),
        ("1\n00:00:01,000 --> 00:00:02,000\nOne.\n\n", "2\n00:00:02,000 --> 00:00:03,000\nTwo.\n\n"),
    ],
)
def test_a_slow_pipe_gives_posts_as_they_come(monkeypatch, first, second):
    out, into = os.pipe()
    with os.fdopen(out) as stdin, os.fdopen(into, "wb", buffering=0) as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        reader = read_posts("-")
        assert next(reader) is None
        pipe.write(first.encode())
        assert available(reader) == ["One."]
        pipe.write(second.encode())
        assert available(reader) == ["Two."]
        pipe.close()
        assert not any(reader)


def test_a_slow_transcript_finds_its_speakers_after_its_heading(tmp_path):
    path = tmp_path / "live"
    path.write_text("Town debate\n")
    reader = read_posts(path, follow=True)
    assert available(reader) == ["Town debate"]
    with path.open("a") as file:
        file.write("LEE: One.\nBO: Two.\n")
    assert [(post.speaker, post.text) for post in islice(reader, 6) if post] == [
        ("LEE", "One."),
        ("BO", "Two."),
    ]


def test_following_waits_for_a_whole_line_and_survives_truncation_and_rotation(tmp_path):
    path = tmp_path / "live"
    path.write_text(line("a") + line("b")[:9])
    reader = read_posts(path, follow=True)
    assert available(reader) == ["a"]
    with path.open("a") as file:
        file.write(line("b")[9:])
    assert available(reader) == ["b"]

    path.write_text(line("c"))
    assert available(reader) == ["c"]
    path.write_text(line("rewritten and longer"))
    assert available(reader) == ["rewritten and longer"]

    with path.open("a") as old:
        path.rename(tmp_path / "live.1")
        assert available(reader) == []
        old.write(line("last of the old"))
    path.write_text(line("first of the new"))
    assert available(reader) == ["last of the old", "first of the new"]


def test_progress_reaches_the_size_of_the_file(read):
    totals = []
    read(line("a") * 3, on_progress=totals.append)
    assert totals[-1] == 3 * len(line("a"))


@pytest.mark.parametrize(
    ("start", "record", "end"),
    [("", '{{"id": {0}, "text": "a", "x": "{1}"}}\n', ""), ("[", '{{"text": "{0}", "x": "{1}"}},', "]")],
    ids=["lines", "array"],
)
def test_memory_stays_flat_as_the_input_grows_tenfold(tmp_path, start, record, end):
    def peak(count):
        (tmp_path / "big").write_text(
            start + "".join(record.format(n, "x" * 20_000) for n in range(count)) + end
        )
        tracemalloc.start()
        assert sum(1 for _ in read_posts(tmp_path / "big")) == count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(700) < 1.3 * peak(70)
