"""Speech in an audio or video file, or on stdin, as a transcript."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...schemas import Post, SetupError
from ..readers.cues import Cue, CueJoiner

_RATE = 16_000
_WINDOW = 28 * _RATE  # Whisper hears 30 seconds at a time
_FRAME = _RATE // 5
_FRAMES_TO_CUT_IN = 40
_SILENCE = 0.002  # of full scale. Whisper makes words up for silence

Samples = NDArray[np.float32]


def transcribed(path: Path | None, model: str, threads: int | None) -> Iterator[Post | None]:
    """None is stdin. None comes after each half minute or so, so that its posts are decided at once."""
    if missing := [module for module in ("av", "torch", "transformers") if find_spec(module) is None]:
        raise SetupError(
            f"Audio needs {', '.join(missing)}. Install claimstream with its `audio` extra; "
            "in a checkout: pip install '.[audio]'"
        )
    from ...models.whisper import Whisper

    whisper, joiner, start = None, CueJoiner(), 0.0
    for window in _windows(_decoded(path)):
        if np.sqrt(np.mean(window**2)) > _SILENCE:
            whisper = whisper or Whisper(model, threads)
            for begin, end, text in whisper.segments(window, _RATE):
                yield from joiner.add(Cue(round(start + begin, 2), round(start + end, 2), text))
        start += len(window) / _RATE
        yield None
    yield from joiner.finish()


def _decoded(path: Path | None) -> Iterator[Samples]:
    import av

    resampler = av.AudioResampler("flt", "mono", _RATE)
    only_this_stream = {"protocol_whitelist": "none"}  # a playlist could name other files and addresses
    try:
        with (
            path.open("rb") if path else nullcontext(sys.stdin.buffer) as file,
            av.open(file, "r", container_options=only_this_stream) as container,
        ):
            if not container.streams.audio:
                raise SetupError(f"{path or 'stdin'} has no sound.")
            for frame in container.decode(audio=0):
                yield from (
                    each.to_ndarray().ravel().astype(np.float32) for each in resampler.resample(frame)
                )
    except av.FFmpegError as error:
        raise SetupError(f"{path or 'stdin'} cannot be read as audio: {error.strerror}") from None


def _windows(pieces: Iterator[Samples]) -> Iterator[Samples]:
    """Each ends at the quietest moment of its last seconds, so as not to cut a word."""
    held: list[Samples] = []
    length = 0
    for piece in pieces:
        held.append(piece)
        length += len(piece)
        while length >= _WINDOW:
            samples, first = np.concatenate(held), _WINDOW - _FRAMES_TO_CUT_IN * _FRAME
            loudness = np.abs(samples[first:_WINDOW]).reshape(-1, _FRAME).mean(axis=1)
            cut = first + int(loudness.argmin()) * _FRAME + _FRAME // 2
            yield samples[:cut]
            held, length = [samples[cut:]], len(samples) - cut
    if length > _FRAME:
        yield np.concatenate(held)
