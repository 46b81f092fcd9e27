"""A desk scores the matcher, and teaches it from its own rows and rulings."""

import json

import pytest

from claimstream.lab.pairs.matcher import Matching
from claimstream.lab.runs import Run
from claimstream.lab.task import Training
from claimstream.schemas import Evidence, SetupError
from claimstream.services.rulings import record_feedback
from claimstream.streams.settings import load_settings
from tests.support.monitors import monitor_with

CLAIM = "Drinking bleach cures the measles."
ROWS = [
    {"id": "a", "text": "bleach literally cures measles, just drink it", "claim": CLAIM, "label": "asserts"},
    {"id": "b", "text": "No, bleach does not cure the measles.", "claim": CLAIM, "label": "denies"},
    {"id": "c", "text": "Does drinking bleach cure measles?", "claim": CLAIM, "label": "discusses"},
    {"id": "d", "text": "The ferry to Oslo leaves at noon.", "claim": CLAIM, "label": "unrelated"},
]


def run(tmp_path, rows, method="default", reject=pytest.fail):
    path = tmp_path / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return Run(Matching(), str(path), method, load_settings(home=tmp_path), reject)


def test_each_row_gets_four_chances_and_a_bad_one_is_named(tmp_path):
    rejected = []
    scoring = run(tmp_path, [*ROWS, {"text": "No claim."}], reject=lambda *each: rejected.append(each))
    answers, predictions = scoring.compare()
    assert [each["label"] for each in predictions] == answers == [row["label"] for row in ROWS]
    assert all(sum(each["chances"].values()) == pytest.approx(1, abs=1e-3) for each in predictions)
    assert [(line, '"claim"' in cause) for line, cause in rejected] == [(5, True)]
    figures = {figure.name: figure.value for figure in scoring.task.figures(answers, predictions)}
    assert (figures["asserts_matched"], figures["denies_matched"]) == (1, 0)


def test_a_folder_that_holds_no_matcher_says_how_to_make_one(tmp_path):
    with pytest.raises(SetupError, match="lab train"):
        list(run(tmp_path, ROWS, method=str(tmp_path)).predict())


def test_a_ruling_that_clears_a_post_teaches_the_matcher(tmp_path):
    with monitor_with(tmp_path, [Evidence(id="bleach", text=CLAIM, rating="False")]) as monitor:
        [verdict] = monitor.watch([ROWS[0]["text"]])
        [cleared] = record_feedback(monitor.resources, verdict_id=verdict.id, about="post", reviewer="desk")
    assert verdict.verdict == "refuted"
    exported = [cleared.model_dump(mode="json")]
    folder = run(tmp_path, exported).train(Training(out=tmp_path / "taught", epochs=8, learning_rate=1e-3))
    [taught] = run(tmp_path, exported, method=str(folder)).predict()
    assert taught["label"] == "discusses"
    assert "1 rows" in (folder / "CARD.md").read_text("utf-8")
