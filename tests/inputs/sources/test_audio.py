import io
import os
import shutil
import subprocess
import wave
from types import SimpleNamespace

import pytest

from claimstream.schemas import SetupError

TINY = {"whisper_model": "openai/whisper-tiny"}


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    """Half a minute of silence, and then a sentence."""
    if not shutil.which("espeak-ng") and not os.environ.get("CI"):
        pytest.skip("espeak-ng, which synthesises the speech, is not installed")
    path = tmp_path_factory.mktemp("audio") / "speech"
    words = "The government raised the price of water by forty percent."
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", path, words], check=True)
    with wave.open(str(path)) as sound:
        layout, frames = sound.getparams(), sound.readframes(sound.getnframes())
    with wave.open(str(path), "w") as sound:
        sound.setparams(layout)
        sound.writeframes(bytes(2 * 30 * layout.framerate) + frames)
    return path


@pytest.mark.parametrize("piped", [False, True])
def test_speech_becomes_a_transcript(read, speech, monkeypatch, piped):
    with subprocess.Popen(["cat", speech], stdout=subprocess.PIPE) as cat:
        monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=cat.stdout))
        (post,) = read("audio:-" if piped else speech, **TINY)
    assert "government raised the price" in post.text
    assert "40%" in post.text
    assert 20 <= post.offset <= 31
    assert post.recording


def test_what_is_not_audio_is_named(read, monkeypatch):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BytesIO(b"just words")))
    with pytest.raises(SetupError, match="stdin cannot be read as audio"):
        read("audio:-", **TINY)
