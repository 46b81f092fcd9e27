import gzip
import json
import subprocess
import sys

import pytest

from claimstream.lab.detection.labels import binary_label
from claimstream.lab.examples import read_examples
from claimstream.schemas import BadRecordError
from tests.support.lab import CHATTER, CLAIMS, lab, printed, write_rows

CLAIM, CHAT = CLAIMS[0], CHATTER[0]
TWO_ROWS = [{"id": "007", "text": CLAIM, "label": 1}, {"id": "8", "text": CHAT, "label": 0}]
JSON_LINES = "\n".join(map(json.dumps, TWO_ROWS))


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSTREAM_HOME", str(tmp_path / "home"))


@pytest.mark.parametrize(
    "content",
    [
        JSON_LINES.encode(),
        gzip.compress(JSON_LINES.encode()),
        json.dumps(TWO_ROWS, indent=2).encode("utf-8-sig"),
        f"id,text,label\n007,{CLAIM},1\n\n8,{CHAT},0\n".encode(),
        f"[Draft] labels\r\nLabel;ID;Text\r\nTRUE;007;{CLAIM}\r\nFALSE;8;{CHAT}\r\n".encode("utf-16"),
        f"Sentence_id\tText\tclass_label\n007\t{CLAIM}\tYes\n8\t{CHAT}\tNo\n".encode(),
    ],
)
def test_every_shape_of_file_gives_the_same_rows(tmp_path, content):
    (tmp_path / "rows").write_bytes(content)
    examples = read_examples(tmp_path / "rows", lambda line, cause: pytest.fail(cause))
    rows = [{"id": e.id, "text": e.text, "label": binary_label(e.label, "checkworthy")} for e in examples]
    assert rows == TWO_ROWS


@pytest.mark.parametrize(
    ("written", "label"),
    [("SUBJ", 1), ("obj", 0), (True, 1), (0.0, 0), ("1,0", 1), (" No ", 0), ("1E+00", 1)],
)
def test_labels_as_people_write_them(written, label):
    assert binary_label(written, "subjectivity") == label


@pytest.mark.parametrize("written", [2, -1, 0.5, "1.000", "10", "SUBJ", [1]])
def test_a_label_that_is_not_clearly_one_of_two_is_rejected(written):
    with pytest.raises(BadRecordError, match="unknown label"):
        binary_label(written, "checkworthy")


def test_predict_reports_bad_rows_and_goes_on():
    lines = [
        json.dumps({"id": 5, "text": CLAIM}),
        '{"id": "x", "text": ',
        '{"id": "y"}',
        f'{{"text": "{CHAT}"}}',
    ]
    result = lab("predict", "checkworthy", "-", stdin="\n".join(lines))
    assert result.exit_code == 1
    assert [(row["id"], row["label"]) for row in printed(result)] == [("5", 1), ("4", 0)]
    assert "stdin:2: " in result.stderr
    assert "stdin:3: it has no text" in result.stderr


def test_evaluate_prints_scores_and_draws_plots(tmp_path):
    wrongly_labelled = {"id": "9", "text": CHATTER[1], "label": 1}
    rows = write_rows(tmp_path / "rows.jsonl", [*TWO_ROWS, wrongly_labelled])
    [report] = printed(lab("evaluate", "checkworthy", rows, "--json", "--plots", tmp_path / "plots"))
    assert report["rows"] == 3
    assert report["scores"]["recall"] == {"value": 0.5, "low": 0.0, "high": 1.0, "baseline": 1.0}
    for name in ("precision-recall.png", "calibration.png"):
        assert (tmp_path / "plots" / name).read_bytes().startswith(b"\x89PNG")
    assert "recall     0.500  0.000 to 1.000  1.000" in lab("evaluate", "checkworthy", rows).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sarcasm", "-"], "The tasks: checkworthy"),
        (["checkworthy", "no-such-file.csv"], "no such file"),
        (["checkworthy", "-"], "a table whose header has one of these columns"),
        (["subjectivity", "-", "--method", "styleltc"], "The methods: default, multilingual, roberta"),
    ],
)
def test_a_run_that_cannot_start_exits_with_2(arguments, message):
    result = lab("predict", *arguments, stdin="name,age\nAda,36\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_defaults_predict_without_the_training_libraries(tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "ncps", "sklearn", "matplotlib"]))
from claimstream.cli.main import app
for task in ("gate", "checkworthy", "subjectivity"):
    app(["lab", "predict", task, sys.argv[1]], standalone_mode=False)
app(["lab", "train", "gate", sys.argv[1]])
"""
    rows = write_rows(tmp_path / "rows.jsonl", TWO_ROWS)
    result = subprocess.run([sys.executable, "-c", script, rows], capture_output=True, text=True)
    assert [row["label"] for row in printed(result)][::2] == [1, 1, 0]
    assert result.returncode == 2
    assert "`train` extra" in result.stderr
