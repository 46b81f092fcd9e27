"""A process's own side. It is sent the settings and then batches, and answers each in turn.

An answer is the topics after verification, None for an outage, or the cause of a failure as its last words.
"""

import gc
import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from ...agents.stage import process_isolating
from ...schemas import UnavailableError
from ..resources import Resources
from ..topology import JUDGING
from ..walking import Topics, through


def serve(answers: BinaryIO) -> None:
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def answer(value: Topics | str | None) -> None:
        answers.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        answers.flush()

    try:
        resources = Resources(requests.get())
        stages = {row.name: row.build(resources) for row in JUDGING}
        gc.freeze()  # or each full collection walks the libraries
        while True:
            try:
                topics = through(stages, JUDGING, requests.get(), process_isolating)
            except UnavailableError:
                answer(None)
            else:
                answer(topics)
    except Exception as error:
        with suppress(OSError):
            answer(f"{type(error).__name__}: {error}")
    finally:
        os._exit(1)  # Python cannot shut down while the other thread is reading


def _listen(requests: SimpleQueue[Any]) -> None:
    """The pipe closes however the runner ends, even if it is killed. Nothing here needs saving."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
