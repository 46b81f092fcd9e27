"""The int8 models against the published ones in full precision."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from claimstream.models.convert import quantise
from claimstream.models.forms import with_unsigned_weights
from claimstream.models.encoder import Encoder
from claimstream.models.entailment import EntailmentModel
from claimstream.models.hub import Pinned, fetch
from claimstream.models.pretrained import ENCODER, ENTAILMENT
from claimstream.schemas import SetupError

PAIRS = [
    ("Lisbon is the capital of Portugal.", "Portugal's capital is Lisbon."),
    ("Lisbon is the capital of Portugal.", "Porto is the capital of Portugal."),
    ("The bridge opened in 1932 and carries trains, cars and people on foot.", "The bridge is painted grey."),
    ("Prices rose by 4% in the year to March.", "Prices fell."),
]
TEXTS = [text for pair in PAIRS for text in pair]


def published(loader, model, *texts):
    import torch
    from transformers import AutoTokenizer

    pin = {"pretrained_model_name_or_path": model.source.name, "revision": model.source.revision}
    inputs = AutoTokenizer.from_pretrained(**pin)(*texts, padding=True, return_tensors="pt")
    with torch.no_grad():
        return loader.from_pretrained(**pin, dtype=torch.float32)(**inputs), inputs["attention_mask"]


def test_the_encoder_agrees_with_full_precision():
    from transformers import AutoModel

    output, mask = published(AutoModel, ENCODER, TEXTS)
    expected = (output.last_hidden_state * mask.unsqueeze(-1)).sum(1).numpy()
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert (Encoder().encode(TEXTS) * expected).sum(axis=1).min() > 0.99


def test_entailment_agrees_with_full_precision():
    from transformers import AutoModelForSequenceClassification as Classifier

    output, _ = published(Classifier, ENTAILMENT, *map(list, zip(*PAIRS, strict=True)))
    np.testing.assert_allclose(EntailmentModel().infer(PAIRS), output.logits.softmax(1).numpy(), atol=0.03)


def test_a_vector_does_not_depend_on_its_batch():
    encoder = Encoder()
    alone = np.concatenate([encoder.encode([text]) for text in TEXTS])
    np.testing.assert_allclose(encoder.encode(TEXTS * 9)[: len(TEXTS)], alone, atol=1e-6)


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
