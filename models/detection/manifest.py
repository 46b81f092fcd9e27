"""What a detector's folder says about itself."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from ...schemas import SetupError
from ...schemas.base import describe

MANIFEST_FILE = "detector.json"
FORMAT_VERSION = 1

TaskName = Literal["gate", "checkworthy", "subjectivity"]


class Member(BaseModel):
    """One transformer: `<name>.onnx`, with `<name>.tokenizer.json`."""

    name: str = Field(pattern=r"^[\w-]+$")
    max_tokens: int = Field(ge=4)


class Style(BaseModel):
    """A network over word vectors and style features: `style.onnx`."""

    own_vectors: bool = False  # the folder holds them; otherwise they are spaCy's
    style_features: bool = True
    phrases: bool = False  # the folder holds weights of words and word pairs, which correct the network


class Head(BaseModel):
    """One output of a bundled encoder that has several."""

    head_of: Literal["heads", "multilingual_heads"]


class Thresholds(BaseModel):
    threshold: float = Field(0.5, ge=0, le=1)
    cascade_threshold: float = Field(0.5, ge=0, le=1)


class Manifest(BaseModel):
    version: int = FORMAT_VERSION
    task: TaskName
    method: str
    threshold: float = Field(0.5, ge=0, le=1)
    cascade_threshold: float = Field(0.5, ge=0, le=1)
    network: Head | Style | list[Member]
    languages: dict[str, Thresholds] | None = None  # where a language has its own

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(
            self.model_dump_json(indent=2, exclude_none=True) + "\n", encoding="utf-8"
        )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        fields = json.loads(path.read_bytes())
        version = fields.get("version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise SetupError(f"{path} has format {version}, from a newer claimstream. Upgrade to use it.")
        return Manifest.model_validate(fields)
    except FileNotFoundError:
        raise SetupError(
            f"{folder} has no {MANIFEST_FILE}: `claimstream lab train` did not make it."
        ) from None
    except ValidationError as error:
        raise SetupError(f"{path} is damaged: {describe(error)}") from None
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} cannot be read: {error}") from None
