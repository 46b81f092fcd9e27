"""Word vectors: spaCy's, or those of a GloVe file."""

import json
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from ...files import Fault, read_lines
from ...schemas import SetupError
from ...text.spacy_models import import_spacy, model_folder

MAX_GLOVE_WORDS = 400_000  # the files are sorted by frequency
_TABLE_FILE = "vectors.safetensors"
_WORDS_FILE = "words.json"


class WordVectors:
    def __init__(self, table: NDArray[np.floating], row_of: Callable[[str], int | None]) -> None:
        self._table = table
        self._row_of = row_of
        self.dimensions: int = table.shape[1]

    def mean(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Of the words that have a vector; zeros if none has."""
        rows = [row for word in words if (row := self._row_of(word)) is not None]
        if not rows:
            return np.zeros(self.dimensions, np.float32)
        mean: NDArray[np.float32] = self._table[rows].mean(axis=0, dtype=np.float32)
        return mean


@cache
def spacy_vectors() -> WordVectors:
    """Read straight from the model's files: loading its pipeline takes five times the memory."""
    folder = model_folder("en_core_web_md") / "vocab"
    import srsly

    get_string_id = import_spacy().strings.get_string_id
    rows_by_key = srsly.read_msgpack(folder / "key2row")
    keys = np.fromiter(rows_by_key, np.uint64)
    order = np.argsort(keys)
    keys, rows = keys[order], np.fromiter(rows_by_key.values(), np.int32)[order]

    @lru_cache(50_000)
    def row_of(word: str) -> int | None:
        key = np.uint64(get_string_id(word))
        position = keys.searchsorted(key)
        return int(rows[position]) if position < len(keys) and keys[position] == key else None

    return WordVectors(np.load(folder / "vectors"), row_of)


def saved_vectors(folder: Path) -> WordVectors:
    words = json.loads((folder / _WORDS_FILE).read_bytes())
    table = safetensors.load_file(folder / _TABLE_FILE)["vectors"]
    return WordVectors(table, {word: row for row, word in enumerate(words)}.get)


def save_glove(path: Path, folder: Path) -> None:
    """Copies the lower-case words of a GloVe (or word2vec text) file into a model's folder."""
    vectors: dict[str, NDArray[np.float16]] = {}
    width = 0
    for line in read_lines(path):
        if isinstance(line, Fault):
            raise SetupError(f"{path}:{line.line}: {line.cause}")
        fields = line.text.rstrip().split(" ")
        if (len(fields) < 3 and not vectors) or not line.text.strip():  # word2vec's heading: count and width
            continue
        width = width or len(fields) - 1
        word = " ".join(fields[:-width])  # a few of GloVe's words hold spaces
        try:
            vector = np.array(fields[-width:], np.float16)
        except ValueError:
            vector = None
        if vector is None or not word or not np.isfinite(vector).all():
            raise SetupError(f"{path}:{line.number}: expected a word and {width} numbers, as GloVe has")
        if word == word.lower():
            vectors[word] = vector
        if len(vectors) == MAX_GLOVE_WORDS:
            break
    if not vectors:
        raise SetupError(f"{path} holds no word vectors")
    safetensors.save_file({"vectors": np.stack(list(vectors.values()))}, folder / _TABLE_FILE)
    (folder / _WORDS_FILE).write_text(json.dumps(list(vectors)), encoding="utf-8")
