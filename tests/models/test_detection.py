import json
import shutil
from functools import cache

import numpy as np
import pytest
from hypothesis import given, strategies

from claimstream.lab.metrics import f1, macro_f1
from claimstream.models.detection import load_detector
from claimstream.models.detection.features import sentence_features, style_names
from claimstream.models.detection.methods import BUNDLED
from claimstream.models.detection.vectors import spacy_vectors
from claimstream.schemas import SetupError
from claimstream.text.normalise import normalise

TASKS = ["gate", "checkworthy", "subjectivity"]
default = cache(load_detector)


def passes_every_filter(text):
    gate, worthy, opinion = (
        default(task).scores([text])[0] >= default(task).cascade_threshold for task in TASKS
    )
    return gate and worthy and not opinion


@pytest.mark.parametrize(
    "text",
    [
        "Vaccines cause autism",
        "The Eiffel Tower is in Rome",
        "This crook raised taxes by 40%",
        "Antibiotics kill viruses.",
        "Unemployment fell to 3.5 percent last year.",
        "lol these idiots banned gas stoves in every state",
    ],
)
def test_plain_and_loaded_claims_pass_the_filters(text):
    assert passes_every_filter(text)


@pytest.mark.parametrize(
    "text",
    ["Pizza is the best food ever", "Happy 30th birthday to my sister!", "We must do better.", "🎉", ""],
)
def test_chatter_and_opinion_do_not(text):
    assert not passes_every_filter(text)


def test_subjectivity_drops_pure_opinion():
    detector = default("subjectivity")
    [score] = detector.scores(["These people are a pathetic disgrace, and we should be ashamed of them."])
    assert score >= detector.cascade_threshold


@pytest.mark.parametrize("task", TASKS)
def test_a_score_does_not_depend_on_the_batch(task):
    texts = ["Rents doubled in Leeds.", "ok", "what a day " * 5000, "Crime fell by a third in Ohio", ""]
    together = default(task).scores(texts)
    np.testing.assert_allclose(together, [default(task).scores([text])[0] for text in texts], atol=1e-5)
    assert default(task).scores([]).shape == (0,)


@pytest.mark.parametrize(
    ("posted", "words"),
    [
        ("RT @desk: Rents &amp; wages rose. https://t.co/x pic.twitter.com/y", "Rents & wages rose"),
        ("@a_b @c.bsky.social it\\u2019s #FakeNews2020 😡\ufe0f", "@user it's Fake News 2020"),
        ("“Naïve” at 40°C… www.example.org", '"Naïve" at 40°C'),
        ("\x1b[32mRents\xa0rose\x1b[0m", "Rents rose"),
        ("Write to desk@example.org?", "Write to desk@example.org?"),
    ],
)
def test_normalise(posted, words):
    assert normalise(posted) == words


@given(strategies.text() | strategies.from_regex(r"\\ud8[0-9a-f]{2} \w+", fullmatch=True))
def test_any_text_gets_a_probability(text):
    assert all(0 <= default(task).scores([text])[0] <= 1 for task in ("gate", "checkworthy"))


def test_there_are_300_vector_and_76_style_features():
    [row] = sentence_features(["Maybe taxes didn't double"], spacy_vectors())
    style = dict(zip(style_names(), row[300:], strict=True))
    assert len(style) == 76
    lit = {name for name, value in style.items() if value}
    assert lit == {"words", "vagueness", "money", "auxiliaries", "past", "negations", "change"}
    assert style["money"] == pytest.approx((1 / 5) ** 0.5)


@pytest.mark.parametrize("method", ["styleltc", "styleltc-cfc", "logistic"])
def test_the_style_methods_are_bundled(method):
    detector = load_detector("checkworthy", BUNDLED / "checkworthy" / method)
    claim, chatter = detector.scores(["The deficit rose by 40 percent last year.", "I think we can do it."])
    assert claim > detector.threshold > chatter


def test_a_folder_that_cannot_be_used_says_why(tmp_path):
    with pytest.raises(SetupError, match=r"has no detector\.json"):
        load_detector("gate", tmp_path)
    folder = shutil.copytree(BUNDLED / "gate" / "default", tmp_path / "gate")
    with pytest.raises(SetupError, match="not a subjectivity model"):
        load_detector("subjectivity", folder)
    (folder / "style.onnx").write_bytes(b"cut off")
    with pytest.raises(SetupError, match="cannot be loaded"):
        load_detector("gate", folder)
    (folder / "detector.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(SetupError, match="newer claimstream"):
        load_detector("gate", folder)


def test_the_bundled_weights_are_in_safe_formats_and_each_has_a_card():
    files = [path for path in BUNDLED.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".onnx", ".safetensors", ".json", ".md"}
    with_weights = {path.parent for path in files if path.suffix in (".onnx", ".safetensors")}
    assert with_weights == {path.parent for path in BUNDLED.rglob("CARD.md")}


@pytest.mark.parametrize(
    ("task", "metric", "floor"), [("checkworthy", f1, 0.9), ("subjectivity", macro_f1, 0.74)]
)
def test_the_defaults_keep_their_scores_on_checkthat_dev(shared_data, task, metric, floor):
    from claimstream.lab.detection.shipped.corpus import Corpus

    rows = Corpus(shared_data).rows(f"detect/ct24_{task}/dev")
    given = default(task).scores([row["text"] for row in rows]) >= default(task).threshold
    assert metric(np.array([row["label"] for row in rows]), given) >= floor
