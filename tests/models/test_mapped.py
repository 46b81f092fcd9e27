"""Models share the weights and the tokenizers that they have in common."""

import shutil

import numpy as np
import onnx
import pytest

from claimstream.models import sessions
from claimstream.models.pretrained import ENCODER
from claimstream.models.runtime import OnnxTextModel
from claimstream.schemas import SetupError

TEXTS = ["The tax on fuel rose by 40% in 2021, and then it fell again.", "omg"]


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """A cache with a model, and the same with one weight changed; and both outside it."""
    whole = ENCODER.prepare()
    monkeypatch.setenv("CLAIMSTREAM_CACHE", str(tmp_path))
    model = onnx.load(whole / "model.onnx")
    for name in ("base", "tuned"):
        for folder in (tmp_path / "onnx" / name, tmp_path / name):
            folder.mkdir(parents=True)
            shutil.copy(whole / "tokenizer.json", folder)
            onnx.save(model, folder / "model.onnx")
        weight = next(each for each in model.graph.initializer if list(each.dims) == [384, 1536])
        weight.raw_data = weight.raw_data[::-1]
    return tmp_path


def opened(folder, max_tokens=128):
    return OnnxTextModel(folder / "model.onnx", folder / "tokenizer.json", max_tokens)


def files(folder):
    return {path.stat().st_ino for path in folder.glob("*/*.weight")}


def test_all_but_the_changed_weight_is_held_once_and_the_outputs_are_the_same(folders):
    base, tuned = (opened(folders / "onnx" / name) for name in ("base", "tuned"))
    assert (
        len(files(folders / "onnx/tuned") - files(folders / "onnx/base"))
        == 1
        < len(files(folders / "onnx/base"))
    )
    tables = [{table.data_ptr() for table in each._session.tables.values()} for each in (base, tuned)]
    assert tables[0] == tables[1] != set()
    for name, model in (("base", base), ("tuned", tuned)):
        np.testing.assert_array_equal(model.run(TEXTS), opened(folders / name).run(TEXTS))
    assert not np.allclose(base.run(TEXTS), tuned.run(TEXTS))


def test_models_share_a_tokenizer_and_each_keeps_its_own_limit(folders):
    long = opened(folders / "base")
    before = long.run(TEXTS)
    short = opened(folders / "onnx/base", max_tokens=8)
    assert short._tokenizer is long._tokenizer
    assert not np.allclose(short.run(TEXTS)[0], before[0])
    np.testing.assert_array_equal(long.run(TEXTS), before)


@pytest.mark.parametrize("rank", [0, 1])  # the word embeddings, and a packed weight
def test_a_truncated_weight_is_an_error_whose_advice_works(folders, rank):
    base, tuned = folders / "onnx/base", folders / "onnx/tuned"
    expected = opened(base).run(TEXTS)
    opened(tuned)
    shared = [path for path in base.glob("*/*.weight") if path.stat().st_nlink > 1]
    damaged = sorted(shared, key=lambda path: -path.stat().st_size)[rank]
    damaged.write_bytes(damaged.read_bytes()[:-5_000])
    with pytest.raises(SetupError, match=f"(?s)damaged.*Delete {base}"):
        opened(base)
    shutil.rmtree(base)
    shutil.copytree(folders / "base", base)
    np.testing.assert_array_equal(opened(base).run(TEXTS), expected)


def test_a_cache_that_cannot_be_written_to_still_serves(folders, monkeypatch):
    monkeypatch.setattr(sessions.os, "access", lambda *_: False)
    assert opened(folders / "onnx/base").run(TEXTS).shape == (2, 384)
    assert sorted(path.name for path in (folders / "onnx/base").iterdir()) == ["model.onnx", "tokenizer.json"]
