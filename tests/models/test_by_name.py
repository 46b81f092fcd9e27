"""A second real model of each kind, which runs through sentence-transformers."""

import sys

import numpy as np
import pytest

from claimstream.claims.narratives.grouping import Grouper
from claimstream.schemas import SetupError
from claimstream.streams.resources import Resources
from claimstream.streams.settings import Settings
from tests.claims.narratives.repeats import sighting

pytest.importorskip("sentence_transformers")

ENCODER = "sentence-transformers/all-mpnet-base-v2"
RERANKER = "cross-encoder/ms-marco-TinyBERT-L2-v2"
ENTAILMENT = "cross-encoder/nli-deberta-v3-small"  # its labels are in another order than the default's


def test_another_encoder_finds_the_narratives_that_the_default_began(tmp_path):
    with Resources(Settings(home=tmp_path)) as resources:
        first = Grouper(resources).narratives_of([sighting(1, "Vaccines cause autism in children.")])
    with Resources(Settings(home=tmp_path, encoder=ENCODER)) as resources:
        encoder = resources.encoder
        assert (encoder.name, encoder.dimensions, encoder.encode([]).shape) == (ENCODER, 768, (0, 768))
        assert np.linalg.norm(encoder.encode(["A dog."])) == pytest.approx(1)
        reworded = sighting(2, "Autism in children is caused by vaccination.")
        assert Grouper(resources).narratives_of([reworded]) == first


def test_a_reranker_gives_the_same_logits_by_name_and_from_a_folder(tmp_path):
    from sentence_transformers import CrossEncoder

    CrossEncoder(RERANKER).save(str(tmp_path / "ours"))
    pairs = [("How high is Everest?", text) for text in ("Everest is 8,849 m high.", "Cats like fish.")]
    named, saved = (
        Resources(Settings(home=tmp_path, reranker=name)).reranker.score(pairs)
        for name in (RERANKER, str(tmp_path / "ours"))
    )
    assert named[0] > 1 and named[1] < -1
    assert saved == pytest.approx(named)


def test_an_entailment_model_s_labels_are_read_from_it(tmp_path):
    resources = Resources(Settings(home=tmp_path, entailment=ENTAILMENT))
    model = resources.entailment
    assert resources.judge.chances([("A man is asleep.", "The man is awake.")])[0].refuted > 0.9
    same, opposite = model.infer(
        [("A man is asleep.", text) for text in ("A man sleeps.", "The man is awake.")]
    )
    assert same.entailment > 0.9
    assert opposite.contradiction > 0.9
    assert model.infer([]) == []


def test_a_model_of_the_wrong_kind_or_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(SetupError, match="id2label has LABEL_0"):
        _ = Resources(Settings(home=tmp_path, entailment=RERANKER)).entailment
    with pytest.raises(SetupError, match=r"setting encoder names .* could not be loaded"):
        _ = Resources(Settings(home=tmp_path, encoder=str(tmp_path))).encoder


def test_without_the_extra_the_error_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(SetupError, match=r"claimstream\[models\]"):
        _ = Resources(Settings(home=tmp_path, encoder=ENCODER)).encoder
