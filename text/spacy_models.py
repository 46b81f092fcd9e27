"""spaCy's English models: an installed one, or else a pinned copy fetched once from conda-forge."""

import asyncio
import importlib.util
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from ..files.cache import cache_dir
from ..schemas import SetupError

if TYPE_CHECKING:
    from spacy.language import Language

_CHANNEL = "conda-forge"
_VERSION = "3.8.0"
_ARCHIVE_SHA256 = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "en_core_web_md": "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
}
_TIMEOUT_SECONDS = 600
_TORCH_PLUG_INS = ("spacy_transformers", "spacy_curated_transformers", "spacy_llm")


def load_pipeline(name: str = "en_core_web_sm", exclude: Sequence[str] = ()) -> "Language":
    """The model, without the components in `exclude`."""
    folder, spacy = model_folder(name), import_spacy()
    try:
        pipeline: Language = spacy.load(folder, exclude=list(exclude))
    except (OSError, ValueError) as error:
        raise SetupError(
            f"The spaCy model in {folder} could not be loaded: {error}\n"
            "Delete that folder, and the next run fetches the model again."
        ) from error
    return pipeline


def import_spacy() -> ModuleType:
    """spaCy imports PyTorch wherever it is installed: seconds, and 400 MB, that only its plug-ins need."""
    if {"spacy", "torch"} & sys.modules.keys() or any(map(importlib.util.find_spec, _TORCH_PLUG_INS)):
        return importlib.import_module("spacy")
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("spacy")
    finally:
        sys.modules.pop("torch", None)


def model_folder(name: str = "en_core_web_sm") -> Path:
    """The folder with the model's `config.cfg` and `vocab/`. Finding it does not import spaCy."""
    if name not in _ARCHIVE_SHA256:
        raise SetupError(f"Unknown spaCy model {name!r}. Choose from: {', '.join(_ARCHIVE_SHA256)}.")
    if installed := _installed(name):
        return installed
    folder = cache_dir() / "spacy" / f"{name}-{_VERSION}"
    if not folder.is_dir():
        try:
            _fetch(name, folder)
        except Exception as error:  # rattler's errors have no common base
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise SetupError(
                f"Could not fetch the spaCy model {name} from {_CHANNEL}: {cause}\n"
                f"Run once with a connection, or install it with `python -m spacy download {name}`, or copy "
                f"the folder that CLAIMSTREAM_CACHE names (now {cache_dir()}) from a machine that has it."
            ) from error
    return folder


def is_here(name: str) -> bool:
    """Whether the model can be loaded with no download."""
    return bool(_installed(name)) or (cache_dir() / "spacy" / f"{name}-{_VERSION}").is_dir()


def _installed(name: str) -> Path | None:
    """The data of an installed model, if it was made for our series of spaCy."""
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        return None
    series = _VERSION.rpartition(".")[0]
    configs = Path(spec.origin).parent.glob(f"{name}-{series}.*/config.cfg")
    return max((config.parent for config in configs), default=None)


def _fetch(name: str, folder: Path) -> None:
    """Unpacks beside `folder` and renames, so that no process ever sees half a model."""
    sys.stderr.write(f"Fetching the spaCy model {name} {_VERSION} from {_CHANNEL} (first run only)...\n")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder.parent) as temporary:
        scratch = Path(temporary)
        download = asyncio.wait_for(_download(name, scratch), _TIMEOUT_SECONDS)
        with ThreadPoolExecutor(1) as thread:  # the caller's own thread may be running a loop
            thread.submit(asyncio.run, download).result()
        try:
            (scratch / "package" / "site-packages" / name / folder.name).rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process got there first
                raise
    sys.stderr.write(f"Saved {name} in {folder}\n")


async def _download(name: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    checksum = bytes.fromhex(_ARCHIVE_SHA256[name])
    client = Client.default_client()
    gateway = Gateway(cache_dir=scratch / "listing", client=client)
    package = f"spacy-model-{name} =={_VERSION}"
    listings = await gateway.query([_CHANNEL], ["noarch"], [package], recursive=False)
    urls = [record.url for listing in listings for record in listing if record.sha256 == checksum]
    if not urls:
        raise LookupError(f"the channel does not list the pinned build of {package}")
    received, _ = await download_and_extract(client, urls[0], scratch / "package", checksum)
    if received != checksum:
        raise ValueError("the download does not match its pinned checksum")
