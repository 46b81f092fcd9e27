import pytest

from claimstream.models.pretrained import ENCODER
from claimstream.models.runtime import OnnxTextModel
from claimstream.schemas import SetupError


@pytest.mark.parametrize("damaged", ["model.onnx", "tokenizer.json"])
def test_a_truncated_file_is_named_with_the_way_to_get_it_again(tmp_path, monkeypatch, damaged):
    whole = ENCODER.prepare()
    monkeypatch.setenv("CLAIMSTREAM_CACHE", str(tmp_path))
    (tmp_path / damaged).write_bytes((whole / damaged).read_bytes()[:5_000])
    files = [(tmp_path if name == damaged else whole) / name for name in ("model.onnx", "tokenizer.json")]
    with pytest.raises(SetupError, match=f"(?s){damaged} is damaged.*Delete {tmp_path}"):
        OnnxTextModel(*files)
