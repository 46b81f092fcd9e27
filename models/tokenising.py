"""One copy of a tokenizer, however many models use it. A large vocabulary takes hundreds of megabytes."""

import hashlib
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakValueDictionary

from tokenizers import Encoding, Tokenizer

from .sessions import reporting_damage

os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # its threads would fight the models'


class SharedTokenizer:
    def __init__(self, definition: bytes) -> None:
        self._tokenizer = Tokenizer.from_buffer(definition)
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a post is only text
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str] | Sequence[tuple[str, str]], max_tokens: int) -> list[Encoding]:
        with self._lock:  # the limit is the tokenizer's state, and each model has its own
            self._tokenizer.enable_truncation(max_tokens)
            return list(self._tokenizer.encode_batch_fast(list(texts)))


_in_use: WeakValueDictionary[bytes, SharedTokenizer] = WeakValueDictionary()


def load_tokenizer(path: Path) -> SharedTokenizer:
    with reporting_damage(path):
        definition = path.read_bytes()
        key = hashlib.sha256(definition).digest()
        return _in_use.get(key) or _in_use.setdefault(key, SharedTokenizer(definition))
