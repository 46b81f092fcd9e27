import json
import subprocess
import sys
import unicodedata
from importlib.metadata import version

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.files.plain_text import safe, safe_json

AWKWARD = st.text(
    st.sampled_from("a []/;\\\x1b\x07\x08\r\n\x7f\x9b\x9d\u202e\u2066\u2028\ud83d") | st.characters()
)
BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


@given(AWKWARD)
def test_nothing_that_a_terminal_obeys_gets_through(text):
    for character in safe(text) + safe_json(text):
        assert unicodedata.category(character) not in ("Cc", "Cs", "Zl", "Zp")
        assert unicodedata.bidirectional(character) not in BIDI_CONTROLS
    assert json.loads(safe_json(text)) == json.loads(json.dumps(text))


def test_ordinary_text_survives():
    assert safe("\x1b[31mCafé\x1b[0m\n👩\u200d🔬 \x1b]0;title\x07שלום [b]") == "Café 👩\u200d🔬 שלום [b]"


def run_and_list_libraries(*arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    return result.stdout, imported - sys.stdlib_module_names


@pytest.mark.parametrize("names", [[], ["watch"], ["evidence", "add"]], ids=" ".join)
def test_help_imports_no_library_but_typer(names):
    command = ["-m", "claimstream.cli", *names, "--help"]
    printed, libraries = run_and_list_libraries(*command)
    assert printed.startswith(" ".join(["Usage: claimstream", *names, "[OPTIONS]"]))
    assert libraries == run_and_list_libraries("-c", "import typer")[1] | {"claimstream"}


def test_version(run):
    assert run("--version").stdout == f"claimstream {version('claimstream')}\n"


@pytest.mark.parametrize("position", [0, 1, 2])
def test_home_may_stand_anywhere(run, tmp_path, position):
    arguments = ["evidence", "list"]
    arguments[position:position] = ["--home", "chosen"]
    run(*arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["chosen"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--x\u202e"], "No such option: --x\n"),
        (["check", "a", "b\u202e"], "(b)"),
        (["check", " "], "empty"),
        (["check", "a", "--date", "03/04/2024"], "YYYY-MM-DD"),
        (["export", "--since", "soon"], "--since"),
        (["export", "-o", "missing/out.csv"], "missing/out.csv: No such file"),
        (["watch", "missing\x1b[2J.jsonl"], "missing.jsonl: no such file"),
        (["evidence", "add", "missing.csv"], "missing.csv: no such file"),
        (["evidence", "list", "--home", __file__], "test_main.py"),
    ],
)
def test_a_users_error_is_a_message_and_exit_2(run, arguments, message):
    result = run(*arguments, expect=2)
    assert message in result.stderr
    assert result.stdout == ""
