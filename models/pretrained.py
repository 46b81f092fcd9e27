"""The pretrained models that the cascade serves, converted to int8 on first use.

The package ships each model's ONNX graph without its weights. Filling those in from the published
safetensors needs no PyTorch, so nobody downloads it, or CUDA, to run the monitor.
"""

import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from ..files.cache import cache_dir
from ..schemas import SetupError
from .hub import Pinned, fetch

GRAPHS = Path(__file__).parent / "graphs"
WEIGHT_PREFIX = "model."  # of a graph's inputs that are weights


@dataclass(frozen=True)
class Pretrained:
    role: str
    source: Pinned
    conversion: int = 1  # raise it when the graph or the quantisation changes
    adapter: Path | None = None  # merged into the published weights
    adapted_role: str | None = None

    @property
    def graph(self) -> Path:
        return GRAPHS / f"{self.role}.onnx"

    @property
    def converted(self) -> Path:
        """The folder of `model.onnx`, `tokenizer.json` and `config.json`; it appears whole or not at all."""
        role = self.adapted_role or self.role
        return cache_dir() / "onnx" / f"{role}-{self.source.revision[:12]}-v{self.conversion}"

    def prepare(self) -> Path:
        """The converted folder, made now if it is missing.

        Where that cannot be done, as with no connection, an earlier release's serves: it is only slower.
        """
        try:
            return self._prepared()
        except SetupError:
            for conversion in range(self.conversion - 1, 0, -1):
                if (earlier := replace(self, conversion=conversion).converted).is_dir():
                    return earlier
            raise

    def _prepared(self) -> Path:
        if not self.converted.is_dir():
            try:
                self.converted.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(self.converted.with_suffix(".lock")):
                    if not self.converted.is_dir():
                        self._convert()
            except OSError as error:
                raise SetupError(
                    f"Could not keep the model {self.source.name} in {cache_dir()}: {error}. "
                    "Set CLAIMSTREAM_CACHE to a writable folder with 3 GB free."
                ) from error
        return self.converted

    def _convert(self) -> None:
        from safetensors import SafetensorError

        from .convert import quantise

        sys.stderr.write(f"First use: fetching {self.source.name} and converting it to int8...\n")
        published = fetch(self.source, ["config.json", "tokenizer.json", "model.safetensors"])
        # The lock is held, so what is there was left by a run that was killed.
        scratch = self.converted.with_suffix(".converting")
        shutil.rmtree(scratch, ignore_errors=True)
        full, result = scratch / "full.onnx", scratch / "result"
        result.mkdir(parents=True)
        try:
            self.write_full_precision(published / "model.safetensors", full)
            quantise(full, result / "model.onnx")
            for name in ("config.json", "tokenizer.json"):
                shutil.copyfile(published / name, result / name)
            result.rename(self.converted)
        except SafetensorError as error:
            files = " or ".join(map(str, filter(None, (published / "model.safetensors", self.adapter))))
            raise SetupError(f"{files} is damaged ({error}). Delete or replace it, and run again.") from None
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def write_full_precision(self, safetensors: Path, target: Path) -> None:
        import onnx
        from safetensors import safe_open
        from safetensors.numpy import load_file

        model = onnx.load(self.graph)
        weights = [entry for entry in model.graph.input if entry.name.startswith(WEIGHT_PREFIX)]
        tuned = load_file(self.adapter) if self.adapter else {}
        if "classifier.bias" in tuned:
            model.graph.output[0].type.tensor_type.shape.dim[-1].dim_value = len(tuned["classifier.bias"])
        with safe_open(safetensors, framework="numpy") as tensors:
            for entry in weights:
                name = entry.name.removeprefix(WEIGHT_PREFIX)
                values = (tuned[name] if name in tuned else tensors.get_tensor(name)).astype("float32")
                if f"{name}.up" in tuned:
                    values += tuned[f"{name}.up"].astype("float32") @ tuned[f"{name}.down"].astype("float32")
                model.graph.initializer.append(onnx.numpy_helper.from_array(values, entry.name))
                model.graph.input.remove(entry)
        onnx.save(model, target)


ENCODER = Pretrained(
    "encoder",
    Pinned("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    conversion=2,
)
ENTAILMENT = Pretrained(
    "entailment",
    Pinned("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"),
    conversion=2,
)
RERANKER = Pretrained(
    "reranker",
    Pinned("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"),
    conversion=2,
)

# These are fetched only when a language besides English is turned on.
MULTILINGUAL_ENCODER = Pretrained(
    "multilingual-encoder",
    Pinned(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
)
MULTILINGUAL_ENTAILMENT = Pretrained(
    "multilingual-entailment",
    Pinned(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    ),
)

# An encoder under a layer of heads, which only an adapter has.
HEADS = Pretrained("heads", ENCODER.source)
MULTILINGUAL_HEADS = Pretrained("multilingual-heads", MULTILINGUAL_ENCODER.source)
