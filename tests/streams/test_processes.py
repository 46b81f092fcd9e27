"""The local runner with processes of its own."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from claimstream.schemas import Evidence, Post
from claimstream.streams import batching
from claimstream.streams.processes import sizing
from claimstream.streams.settings import load_settings
from tests.support.monitors import monitor_with
from tests.support.processes import wait_until

MYTH = "Drinking bleach cures the measles."
EVIDENCE = [Evidence(id="bleach", text=MYTH, rating="False")]
TEXTS = ["omg I love this song", MYTH, "The tax on fuel rose by {}% in 2021."]
# No `__main__` guard. It says when its process has taken a batch, and goes on for ever.
SCRIPT = """
import itertools, sys, time
from claimstream.streams import Monitor

print("began", flush=True)
monitor = Monitor(sys.argv[1], processes=1)

def posts():
    for number in itertools.count():
        if monitor.runner._processes.ready:
            break
        yield {"id": str(number), "text": "omg"} if number < 500 else time.sleep(0.1)
    print("ready", flush=True)
    yield from ({"id": f"n{n}", "text": f"omg I love song {n}"} for n in itertools.count())

try:
    list(monitor.watch(posts()))
except KeyboardInterrupt:
    print("interrupted")
"""


def posts(numbers):
    return [Post(id=str(n), text=TEXTS[n % 3].format(n % 7)) for n in numbers]


def outcome(monitor, items):
    events = monitor.events(items)
    return [(each.text, each.model_dump(exclude={"at", "decided_at", "received_at"})) for each in events]


def test_processes_change_no_event_and_one_that_is_killed_loses_none(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(batching, "_MOST_POSTS", 4)
    monkeypatch.setattr(batching, "_LARGE", 4)
    with (
        monitor_with(tmp_path / "many", EVIDENCE, processes=2) as monitor,
        monitor_with(tmp_path / "one", EVIDENCE, threads=1) as alone,
    ):
        pool, verifier = monitor.runner._processes, monitor.runner._stages["verify-text"]
        assert outcome(monitor, posts(range(12))) == outcome(alone, posts(range(12)))
        wait_until(lambda: pool.ready == 2, "the processes to load", 240)
        children = [psutil.Process(each._popen.pid) for each in pool._processes]

        done_here = verifier.cache_hits
        assert outcome(monitor, posts(range(12, 60))) == outcome(alone, posts(range(12, 60)))
        assert verifier.cache_hits - done_here <= 1, "only the first batch, of one post, is done here"

        def killing():
            for number, post in enumerate(posts(range(60, 120))):
                if number == 1:
                    children[0].suspend()  # so that it dies with batches in hand
                elif number == 13:
                    children[0].kill()
                yield post

        assert outcome(monitor, killing()) == outcome(alone, posts(range(60, 120)))
        assert monitor.funnel == alone.funnel
        assert (pool.ready, caplog.text.count("it was killed")) == (1, 1)
        assert monitor.resources.store.count_verdicts() == 80
    assert not any(child.is_running() for child in children)


@pytest.mark.parametrize("stop", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=pytest.mark.trial)])
def test_a_script_with_no_main_guard_runs_once_and_leaves_no_process_behind(tmp_path, stop):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, str(script), str(tmp_path / "home")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as running:
        try:
            assert [running.stdout.readline() for _ in range(2)] == ["began\n", "ready\n"]
            assert len(psutil.Process(running.pid).children()) == 1
            os.killpg(running.pid, stop)  # as a terminal does
            said, errors = running.communicate(timeout=120)  # the child has the pipes too
        finally:
            running.kill()
    assert said == ("interrupted\n" if stop == signal.SIGINT else "")
    assert "Traceback" not in errors


@pytest.mark.parametrize(
    ("cores", "gigabytes", "settings", "expected"),
    [
        (2, 64, {}, 0),
        (4, 16, {}, 2),
        (8, 8, {}, 3),
        (8, 4, {}, 0),
        (8, 12, {"languages": "en,es"}, 3),
        (64, 256, {}, 8),
        (8, 16, {"device": "cuda"}, 0),
        (2, 2, {"processes": 3}, 3),
        (8, 16, {"processes": 0}, 0),
    ],
)
def test_the_default_follows_the_cores_and_the_memory(
    monkeypatch, tmp_path, cores, gigabytes, settings, expected
):
    monkeypatch.setattr(sizing, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sysconf", {"SC_PAGE_SIZE": 2**30, "SC_PHYS_PAGES": gigabytes}.get)
    assert sizing.process_count(load_settings(**settings), cores) == expected


@pytest.mark.parametrize(("file", "limit"), [("cpu.max", "200000 100000\n"), ("memory.max", f"{2**31}\n")])
def test_a_containers_limits_count_and_not_its_hosts(monkeypatch, tmp_path, file, limit):
    monkeypatch.setattr(sizing, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sysconf", {"SC_PAGE_SIZE": 2**30, "SC_PHYS_PAGES": 256}.get)
    (tmp_path / file).write_text("max 100000\n" if file == "cpu.max" else "max\n")
    assert sizing.process_count(load_settings(), 64) == 8
    (tmp_path / file).write_text(limit)
    assert sizing.process_count(load_settings(), 64) == 0
