import json

import numpy as np
import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.schemas import Evidence, SetupError
from claimstream.schemas.base import now
from claimstream.verification.methods.few_shot.class_vectors import ClassVectors
from claimstream.verification.methods.few_shot.examples import EXAMPLES
from tests.support.monitors import monitor_with

CAPITALS = [("France", "Paris", "Lyon"), ("Italy", "Rome", "Milan"), ("Japan", "Tokyo", "Osaka")]
PASSAGE = Evidence(id="peru", text="Lima is the capital of Peru.")
TRUE, FALSE = "The capital of Peru is Lima.", "The capital of Peru is Cusco."


def test_leaving_one_out_is_the_same_as_fitting_without_it():
    vectors = np.random.default_rng(0).normal(size=(12, 4))
    labels = list("aaabbbbccccc")
    for n, (label, margin) in enumerate(ClassVectors(vectors, labels).each_left_out()):
        others = ClassVectors(np.delete(vectors, n, axis=0), labels[:n] + labels[n + 1 :])
        assert others.nearest([vectors[n]]) == [(label, pytest.approx(margin))]


def test_with_no_examples_it_says_how_to_give_some(tmp_path):
    with (
        monitor_with(tmp_path, verdict_methods="few-shot") as monitor,
        pytest.raises(SetupError, match="lab train"),
    ):
        monitor.check(TRUE)


def test_examples_decide_by_name_and_in_the_cascade_only_once_proven(tmp_path):
    rows = [
        {
            "text": f"The capital of {land} is {city}.",
            "label": label,
            "evidence": f"{capital} is the capital of {land}.",
        }
        for land, capital, other in CAPITALS
        for city, label in ((capital, "supported"), (other, "refuted"))
    ]
    file = tmp_path / "examples.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    trained = CliRunner().invoke(
        app, ["lab", "train", "verdict", str(file), "--method", "few-shot", "--home", str(tmp_path)]
    )
    assert trained.exit_code == 0, trained.output

    with monitor_with(tmp_path, [PASSAGE], verdict_methods="few-shot") as monitor:
        assert [monitor.check(text).verdict for text in (TRUE, FALSE)] == ["supported", "refuted"]

    with monitor_with(tmp_path, verdict_methods="proven-few-shot") as monitor:
        repository = monitor.resources.repository(EXAMPLES)
        examples = repository.find()

        def verdict_with(copies, **changes):
            changes["changed_at"] = now()
            repository.put(
                {str(n): each.model_copy(update=changes) for n, each in enumerate(examples * copies)}
            )
            return monitor.check(FALSE).verdict

        assert verdict_with(1, was_open=True) == "unverified"  # too few
        assert verdict_with(8, was_open=False) == "unverified"  # entailment had settled them all
        assert verdict_with(8, was_open=True) == "refuted"
