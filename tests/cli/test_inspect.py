import json
import subprocess
import sys

from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.inputs.inspection import inspect_input

TABLE = (
    "id,message,who,notes\n1,Rents \x1b[31mrose.,Ann,The city closed twelve hospitals\n"
    "2,,Bo,\n3,Crime fell.,Cy,\n"
)


def test_it_shows_the_format_the_fields_and_the_first_posts(tmp_path):
    (tmp_path / "table").write_text(TABLE)
    result = CliRunner().invoke(
        app, ["inspect", str(tmp_path / "table"), "--column", "author=who", "-n", "1"]
    )
    shown = " ".join(result.stdout.split())
    assert result.exit_code == 1
    assert (
        "Format: table Read: 2 posts, 1 rejected Fields used: text from message; id; author from who" in shown
    )
    assert "Fields ignored: notes Text passed over: notes (1)" in shown
    assert shown.endswith("Ann Rents rose.")


def test_it_stops_early_in_a_long_file(tmp_path):
    (tmp_path / "lines").write_text("".join(f"Claim {n}.\n" for n in range(50)))
    found = inspect_input(tmp_path / "lines", posts=2, records=10)
    assert (found.format, found.post_count, len(found.posts), found.is_complete) == (
        "plain text",
        10,
        2,
        False,
    )


def test_it_loads_no_model():
    command = [sys.executable, "-X", "importtime", "-m", "claimstream.cli", "inspect", "-", "--json"]
    done = subprocess.run(
        command, input='{"text": "Rents rose."}', capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout)["fields_used"] == {"text": ["text"]}
    assert not any(name in done.stderr for name in ("onnxruntime", "spacy", "torch", "claimstream.models"))
