"""Pretrained models: fetched from Hugging Face once, at a pinned revision, and then used offline."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..schemas import SetupError


@dataclass(frozen=True)
class Pinned:
    name: str
    revision: str


def fetch(model: Pinned, files: Sequence[str]) -> Path:
    """The folder that holds these files of the model, downloading those that are missing."""
    if chosen := os.environ.get("CLAIMSTREAM_MODELS"):
        folder = Path(chosen, model.name)
        if all((folder / file).is_file() for file in files):
            return folder

    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(model.name, file, revision=model.revision) for file in files]
    except Exception as error:  # the client raises from several libraries, with no common base
        cause = str(error).strip().partition("\n")[0]
        raise SetupError(
            f"Could not download the model {model.name} from huggingface.co: {cause}\n"
            f"Run once with a connection, or put its {', '.join(files)} in a folder DIR/{model.name} "
            "and set CLAIMSTREAM_MODELS=DIR."
        ) from error
    return Path(paths[0]).parent
