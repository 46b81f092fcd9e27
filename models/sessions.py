"""Opens an int8 ONNX model in the form that suits the processor, or the GPU."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime
from filelock import FileLock

from ..files.cache import cache_dir
from ..schemas import SetupError
from .mapped import GRAPH_FILE, tables_of, write_mapped
from .pretrained import GRAPHS

Form = Literal["signed", "unsigned", "float"]

PROBE = GRAPHS / "probe.onnx"  # multiplies its input by a matrix of 127s
_ROOM = 5  # on the disk while a model's mapped folder is made, in sizes of the model
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_CUDA_ADVICE = (
    "It takes an NVIDIA driver, and `pip uninstall onnxruntime; pip install 'onnxruntime-gpu[cuda,cudnn]'`. "
    "Or use --device cpu."
)


def open_session(onnx_path: Path, threads: int = 1, device: str = "cpu") -> onnxruntime.InferenceSession:
    with reporting_damage(onnx_path):
        if device == "cuda":
            return _on_the_gpu(onnx_path)
        if folder := _mapped_folder(onnx_path):
            return _from_mapped(folder, threads)
        with in_form(onnx_path, processor_form()) as path:
            return on_the_processor(path, threads)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turns a failure to load this file of a model into an error that says how to get it again."""
    try:
        yield
    except (SetupError, MemoryError):
        raise
    except Exception as error:  # onnx, onnxruntime and tokenizers have no common base
        cause = str(error).strip().partition("\n")[0]
        if path.is_relative_to(cache_dir()):
            advice = f"Delete {path.parent}, and the next run makes it again."
        else:
            advice = "Reinstall claimstream or, if the model is your own, train or copy it again."
        raise SetupError(f"The model file {path} is damaged or unreadable: {cause}\n{advice}") from error


def on_the_processor(onnx_path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    """The graph as it is, in no other form."""
    return onnxruntime.InferenceSession(onnx_path, _options(threads), providers=[_CPU])


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def processor_form() -> Form:
    """The fast kernel overflows on x86 without VNNI. The exact one is slower, so ask this processor."""
    [product] = on_the_processor(PROBE).run(None, {"a": np.full((8, 64), 255, np.uint8)})
    return "signed" if (product == 64 * 255 * 127).all() else "unsigned"


@contextmanager
def in_form(signed: Path, form: Form, *, keep: bool = True) -> Iterator[Path]:
    """A converted model's other forms are kept beside it. Those of a detector are quick to make again."""
    kept = signed if form == "signed" else signed.with_suffix(f".{form}.onnx")
    may_keep = signed.is_relative_to(cache_dir() / "onnx")
    if form == "signed" or (may_keep and kept.is_file()):
        yield kept
        return
    from .forms import with_float_weights, with_unsigned_weights

    convert = with_float_weights if form == "float" else with_unsigned_weights
    if keep and may_keep and os.access(signed.parent, os.W_OK):
        with FileLock(kept.with_suffix(".lock")):
            if not kept.is_file():
                unfinished = kept.with_suffix(".converting.onnx")  # a killed run's is overwritten
                convert(signed, unfinished)
                unfinished.replace(kept)
        yield kept
        return
    with tempfile.TemporaryDirectory() as scratch:
        convert(signed, made := Path(scratch, kept.name))
        yield made


def _mapped_folder(signed: Path) -> Path | None:
    """Made now if it is missing. None for a model outside the cache, or in one that cannot take more."""
    cache, form = cache_dir() / "onnx", processor_form()
    if not signed.is_relative_to(cache):
        return None
    folder = signed.with_name(f"{signed.stem}-{form}-{onnxruntime.__version__}")
    if not folder.is_dir():
        is_writable = all(os.access(each, os.W_OK) for each in (cache, signed.parent))
        if not is_writable or shutil.disk_usage(cache).free < _ROOM * signed.stat().st_size:
            return None
        with FileLock(cache / "mapping.lock"):  # one for all, so that each model finds the others' weights
            if not folder.is_dir():
                with in_form(signed, form, keep=False) as path:
                    write_mapped(path, folder, cache)
    return folder


def _from_mapped(folder: Path, threads: int) -> onnxruntime.InferenceSession:
    options = _options(threads)
    tables = {name: onnxruntime.OrtValue.ortvalue_from_numpy(table) for name, table in tables_of(folder)}
    for name, table in tables.items():
        options.add_initializer(name, table)
    session = onnxruntime.InferenceSession(folder / GRAPH_FILE, options, providers=[_CPU])
    session.tables = tables  # it does not keep them alive itself
    return session


def require_cuda() -> None:
    if _CUDA not in onnxruntime.get_available_providers():
        raise SetupError(f"The device is cuda, but this ONNX Runtime was built without it.\n{_CUDA_ADVICE}")


def _on_the_gpu(onnx_path: Path) -> onnxruntime.InferenceSession:
    require_cuda()
    onnxruntime.preload_dlls()
    with in_form(onnx_path, "float") as path:
        try:
            session = onnxruntime.InferenceSession(
                path, _options(1), providers=[(_CUDA, {"use_tf32": 0}), _CPU], enable_fallback=False
            )
        except Exception as error:  # onnxruntime's errors have no common base
            cause = str(error).strip().partition("\n")[0]
            raise SetupError(f"The GPU could not be used: {cause}\n{_CUDA_ADVICE}") from error
    if _CUDA not in session.get_providers():  # with CUDA's libraries missing, it only warns
        raise SetupError(f"The device is cuda, but CUDA could not be started.\n{_CUDA_ADVICE}")
    return session


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Models take turns, and one's spinning threads would rob the next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return options
