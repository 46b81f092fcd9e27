"""The int8 models against the published ones in full precision."""

import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from claimstream.models import sessions
from claimstream.models.convert import quantise
from claimstream.models.detection import load_detector
from claimstream.models.encoder import Encoder
from claimstream.models.entailment import EntailmentModel
from claimstream.models.forms import with_unsigned_weights
from claimstream.models.hub import Pinned, fetch
from claimstream.models.pretrained import ENCODER, ENTAILMENT, RERANKER
from claimstream.models.reranker import Reranker
from claimstream.schemas import SetupError

# DeBERTa tells positions apart exactly up to 128 tokens, and by their logarithm beyond.
FAR_APART = "The mill closed in 1970. " + "The river runs past fields, woods and a few small farms. " * 16
PAIRS = [
    ("Lisbon is the capital of Portugal.", "Portugal's capital is Lisbon."),
    ("Lisbon is the capital of Portugal.", "Porto is the capital of Portugal."),
    ("The bridge opened in 1932 and carries trains, cars and people on foot.", "The bridge is painted grey."),
    ("Prices rose by 4% in the year to March.", "Prices fell."),
    (FAR_APART, "The mill is still open."),
]
TEXTS = [text for pair in PAIRS for text in pair]


@pytest.fixture(params=["signed", "unsigned", "float"])
def form(request, monkeypatch):
    """Each form that some hardware is given. A GPU's also runs on a processor."""
    if request.param == "signed" and sessions.processor_form() != "signed":
        pytest.skip("this processor's signed kernel overflows, so it is never given that form")
    monkeypatch.setattr(sessions, "processor_form", lambda: request.param)
    monkeypatch.setattr(sessions, "cache_dir", lambda: Path("nowhere"))  # keeps no copy of a gigabyte


@cache
def published(model):
    """The library's own outputs in full precision."""
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

    loader = AutoModel if model is ENCODER else AutoModelForSequenceClassification
    texts = [TEXTS] if model is ENCODER else map(list, zip(*PAIRS, strict=True))
    pin = {"pretrained_model_name_or_path": model.source.name, "revision": model.source.revision}
    limit = {"truncation": True, "max_length": 256 if model is ENTAILMENT else 192}
    inputs = AutoTokenizer.from_pretrained(**pin)(*texts, padding=True, return_tensors="pt", **limit)
    with torch.no_grad():
        output = loader.from_pretrained(**pin, dtype=torch.float32)(**inputs)
    if model is not ENCODER:
        return output.logits
    sums = (output.last_hidden_state * inputs["attention_mask"].unsqueeze(-1)).sum(1)
    return torch.nn.functional.normalize(sums)


def test_the_encoder_agrees_with_full_precision(form):
    assert (Encoder().encode(TEXTS) * published(ENCODER).numpy()).sum(axis=1).min() > 0.99


def test_the_reranker_agrees_with_full_precision(form):
    np.testing.assert_allclose(Reranker().score(PAIRS), published(RERANKER)[:, 0], atol=0.3)


def test_entailment_agrees_with_full_precision(form):
    np.testing.assert_allclose(EntailmentModel().infer(PAIRS), published(ENTAILMENT).softmax(1), atol=0.03)


@pytest.mark.parametrize("task", ["checkworthy", "subjectivity"])
def test_a_detector_scores_alike_in_the_form_for_a_gpu(task, monkeypatch):
    scores = load_detector(task).scores(TEXTS)
    monkeypatch.setattr(sessions, "processor_form", lambda: "float")
    np.testing.assert_allclose(load_detector(task).scores(TEXTS), scores, atol=0.05)


@pytest.mark.skipif("CUDAExecutionProvider" not in onnxruntime.get_available_providers(), reason="no GPU")
def test_a_gpu_agrees_with_full_precision():
    inferences = EntailmentModel(device="cuda").infer(PAIRS)
    np.testing.assert_allclose(inferences, published(ENTAILMENT).softmax(1), atol=0.03)


@pytest.mark.parametrize(
    ("providers", "cause"), [([], "built without it"), (["CUDAExecutionProvider"], "could not be")]
)
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_missing_gpu_is_an_error_and_never_a_silent_processor(providers, cause, monkeypatch):
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("there may be a GPU")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: providers)
    with pytest.raises(SetupError, match=f"(?s){cause}.*onnxruntime-gpu"):
        load_detector("checkworthy", device="cuda")


def test_a_vector_depends_neither_on_its_batch_nor_on_the_threads_nor_on_what_was_remembered():
    alone = np.concatenate([Encoder(threads=1).encode([text]) for text in TEXTS[:4]])
    encoder, crowd = Encoder(threads=3), [f"{text} {number}" for text in TEXTS[:4] for number in range(30)]
    for texts in (TEXTS + crowd, [text.upper() for text in TEXTS]):
        np.testing.assert_allclose(encoder.encode(texts)[:4], alone, atol=1e-6)


def test_a_converted_models_other_form_is_made_once(tmp_path, monkeypatch):
    signed = tmp_path / "onnx" / "encoder" / "model.onnx"
    signed.parent.mkdir(parents=True)
    shutil.copyfile(ENCODER.prepare() / "model.onnx", signed)
    monkeypatch.setenv("CLAIMSTREAM_CACHE", str(tmp_path))
    with sessions.in_form(signed, "unsigned") as first:
        made_at = first.stat().st_mtime_ns
    with sessions.in_form(signed, "unsigned") as second:
        assert second.stat().st_mtime_ns == made_at
    assert sorted(signed.parent.glob("*.onnx")) == [signed, first]


def test_a_cache_from_an_earlier_release_serves_a_machine_with_no_connection(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("CLAIMSTREAM_CACHE", str(tmp_path))
    model = replace(ENCODER, source=Pinned("example/model", "0" * 40))
    with pytest.raises(SetupError, match="Could not download"):
        model.prepare()
    (earlier := replace(model, conversion=1).converted).mkdir()
    assert model.prepare() == earlier


def test_a_model_comes_from_a_chosen_folder_or_is_an_error_that_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("CLAIMSTREAM_MODELS", str(tmp_path))
    model = Pinned("example/model", "0" * 40)
    with pytest.raises(SetupError, match="CLAIMSTREAM_MODELS"):
        fetch(model, ["config.json"])
    (tmp_path / model.name).mkdir(parents=True)
    (tmp_path / model.name / "config.json").write_text("{}")
    assert fetch(model, ["config.json"]) == tmp_path / model.name


def test_a_processor_whose_fast_kernel_overflows_gets_the_same_products(tmp_path):
    """One weight serves two nodes, as in DeBERTa, and every value is at the end of its range."""
    weight = np.where(np.arange(128) % 3, 1, -1).astype(np.float32) * np.ones((128, 1), np.float32)
    graph = helper.make_graph(
        [helper.make_node("MatMul", [name, "weight"], [f"{name}_out"]) for name in "ab"],
        "shared",
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 128]) for name in "ab"],
        [helper.make_tensor_value_info(f"{name}_out", TensorProto.FLOAT, [1, 128]) for name in "ab"],
        [numpy_helper.from_array(weight, "weight")],
    )
    full, signed, unsigned = (tmp_path / name for name in ("full", "signed", "unsigned"))
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), full)
    quantise(full, signed)
    with_unsigned_weights(signed, unsigned)

    ones = np.ones((1, 128), np.float32)
    products = onnxruntime.InferenceSession(unsigned).run(None, {"a": ones, "b": -ones})
    np.testing.assert_allclose(products, [ones @ weight, -ones @ weight], rtol=1e-4)
