"""Weights that are mapped from files, so that all models and processes that have one hold a single copy.

A model's mapped folder has its optimised graph, and a file for each large weight, named by its contents. The
file also holds the weight as this processor's kernel packs it. ONNX Runtime uses that copy if it is what it
would have made. A weight that another model has too, as under an adapter, is a hard link to the same file.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime

if TYPE_CHECKING:
    from onnx import TensorProto

GRAPH_FILE = "model.onnx"
_TABLES_FILE = "tables.json"  # the weights that no kernel packs, such as word embeddings
_ALL_WEIGHTS = "all.bin"
_SMALLEST_BYTES = 2**16
_ALIGNMENT = 2**12

_in_use: WeakValueDictionary[tuple[Any, ...], np.ndarray] = WeakValueDictionary()


def write_mapped(source: Path, target: Path, cache: Path) -> None:
    """`target` appears whole or not at all. `cache` has the folders of the models to share with."""
    import onnx

    scratch = target.with_name(f"{target.name}.converting")
    shutil.rmtree(scratch, ignore_errors=True)  # the caller has the lock, so a killed run left it
    scratch.mkdir()
    try:
        _optimise(source, scratch)
        model, tables = onnx.load(scratch / GRAPH_FILE, load_external_data=False), []
        elsewhere = {path.name: path for path in cache.glob(f"*/{target.name}/*.weight")}
        for tensor in (each for each in model.graph.initializer if each.external_data):
            with (scratch / _ALL_WEIGHTS).open("rb") as weights:
                contents, places = _contents(tensor, weights)
            name = f"{hashlib.sha256(contents).hexdigest()[:32]}.weight"
            _keep(contents, scratch / name, elsewhere.get(name))
            if places.keys() == {"length"}:
                kind = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type).name
                tables.append([tensor.name, name, kind, list(tensor.dims)])
            del tensor.external_data[:]
            for key, value in {"location": name, "offset": "0", **places}.items():
                tensor.external_data.add(key=key, value=value)
        (scratch / _ALL_WEIGHTS).unlink(missing_ok=True)
        (scratch / GRAPH_FILE).write_bytes(model.SerializeToString())
        (scratch / _TABLES_FILE).write_text(json.dumps(tables), encoding="utf-8")
        scratch.rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def tables_of(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """ONNX Runtime would map these anew for each model, and each mapping counts as resident memory."""
    for name, file, kind, shape in json.loads((folder / _TABLES_FILE).read_bytes()):
        status = (folder / file).stat()
        identity = (status.st_dev, status.st_ino, status.st_size, file, kind, *shape)
        if (table := _in_use.get(identity)) is None:
            table = _in_use[identity] = np.memmap(folder / file, kind, "r", shape=tuple(shape))
        yield name, table


def _optimise(source: Path, folder: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(folder / GRAPH_FILE)
    for key, value in (
        ("optimized_model_external_initializers_file_name", _ALL_WEIGHTS),
        ("optimized_model_external_initializers_min_size_in_bytes", str(_SMALLEST_BYTES)),
        ("save_external_prepacked_constant_initializers", "1"),
    ):
        options.add_session_config_entry(f"session.{key}", value)
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def _contents(tensor: "TensorProto", weights: BinaryIO) -> tuple[bytearray, dict[str, str]]:
    """The weight and then its packed forms, with the entries that say where in those bytes each is."""
    entries = {entry.key: entry.value for entry in tensor.external_data}
    contents = bytearray()

    def moved(offset: str, length: str, *rest: str) -> str:
        contents.extend(bytes(-len(contents) % _ALIGNMENT))
        start = len(contents)
        weights.seek(int(offset))
        contents.extend(weights.read(int(length)))
        return ";".join((str(start), length, *rest))

    moved(entries.get("offset", "0"), entries["length"])
    places = {"length": entries["length"]}
    for key, value in entries.items():
        if key.startswith("prepacked"):  # kernel|offset;length;checksum|...
            kernel, *parts = value.split("|")
            places[key] = "|".join((kernel, *(moved(*part.split(";")) for part in parts)))
    return contents, places


def _keep(contents: bytearray, path: Path, twin: Path | None) -> None:
    if path.exists():
        return
    with suppress(OSError):  # some file systems have no hard links
        if twin and twin.read_bytes() == contents:  # a damaged one must not spread
            os.link(twin, path)
            return
    path.write_bytes(contents)
