"""Records what this code stores and offers, for later releases' tests: `python -m tests.releases.record`.

Run it once for each release. It writes a folder named after the version, which is never changed again. A
second release of one version gives its commit as an argument.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from contextlib import chdir, closing
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

from claimstream.cli.demo import EXAMPLES
from claimstream.streams import Monitor
from claimstream.streams.funnel import Funnel
from tests.alerts.receivers import Receiver
from tests.desk.serving import serving
from tests.releases.surface import surface
from tests.support.services import commit, jetstream

FOLDER = Path(__file__).parent
TABLE = "City,Year,Burglaries\nAshford,2022,700\nAshford,2023,600\n"
MORE_POSTS = [
    {"id": "table", "text": "Ashford had 900 burglaries in 2023."},
    {"id": "repeat", "text": "Vaccines cause autism.", "author": "example_repeater"},
    {"id": "gone", "text": "Rents rose by 40% in 2021."},
    {"id": "gone", "event": "delete"},
    {"id": "broken", "text": 5},
]
RULED = "Our council spent £4.2 million on consultants last year while closing two libraries."
READINGS = [
    ["evidence", "list", "--json"],
    ["export", "--format", "jsonl"],
    ["narratives", "--top", "--limit", "100", "--json"],
    ["alerts", "list", "--json"],
    ["alerts", "log", "--json"],
    ["dead-letters", "list", "--json"],
]


def claimstream(*arguments, expect=0):
    command = [sys.executable, "-m", "claimstream.cli", "--home", "home", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == expect, done.stderr
    return done.stdout


def lines(*arguments):
    return [json.loads(line) for line in claimstream(*arguments).splitlines()]


def fill_home(receiver):
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    Path("crime.csv").write_text(TABLE)
    with Path("posts.jsonl").open("a") as posts:
        posts.writelines(json.dumps(post) + "\n" for post in MORE_POSTS)
    claimstream("evidence", "add", "evidence.jsonl", "crime.csv", "--name", "examples")
    claimstream("alerts", "add", "at-once", receiver.url, "--keyword", "vaccin*")
    claimstream("alerts", "add", "daily", receiver.url, "--digest-minutes", "1440")
    claimstream("watch", "posts.jsonl", "debate.vtt", expect=1)
    with jetstream([commit(0, "Prices rose by 9% in 2022.")], [("close", 1), 401]) as (address, _):
        claimstream("watch", address, expect=1)
    claimstream("feedback", RULED, "--verdict", "refuted", "--reviewer", "night desk", "--note", "It was 2.")
    claimstream("feedback", "Sydney is in Australia.", "--verdict", "supported", "--reviewer", "night desk")
    with serving(Monitor("home")) as desk:
        desk.triage(desk.ids(verdict="disputed")[0], "dismissed")
        return desk.get("receipts", post="example-02")


def topic_records():
    """As they would wait on Kafka."""
    records = defaultdict(list)

    def keep(_, output):
        records[output.topic].append(output.record.model_dump(mode="json"))

    shutil.copytree("home/evidence", "other/evidence")
    with patch.object(Funnel, "count", keep), Monitor("other") as monitor:
        list(monitor.watch(map(json.loads, Path("posts.jsonl").read_text("utf-8").splitlines())))
    return records


def _ownerless(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    folder = FOLDER / "-".join([version("claimstream"), *sys.argv[1:]])
    folder.mkdir()
    for name in [name for name in os.environ if name.startswith("CLAIMSTREAM_") and "CACHE" not in name]:
        del os.environ[name]
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface())), "utf-8")
    with tempfile.TemporaryDirectory() as work, chdir(work), closing(Receiver()) as receiver:
        seen = {
            "receipts": fill_home(receiver),
            "printed": [{"arguments": each, "lines": lines(*each)} for each in READINGS],
            "topics": topic_records(),
        }
        Path("seen.json").write_text(json.dumps(seen))
        with tarfile.open(folder / "home.tar.xz", "w:xz") as archive:
            for name in ("home", "posts.jsonl", "seen.json"):
                archive.add(name, filter=_ownerless)


if __name__ == "__main__":
    main()
