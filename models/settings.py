"""Which models run, and where."""

from typing import Literal

from pydantic import BaseModel, Field


class ModelSettings(BaseModel):
    device: Literal["cpu", "cuda"] = "cpu"

    # A method's name, or a folder
    gate: str = "default"
    checkworthy: str = "default"
    subjectivity: str = "default"
    quantities: str = "default"

    # A name on Hugging Face, or a folder
    encoder: str = Field("default", min_length=1)
    reranker: str = Field("default", min_length=1)
    entailment: str = Field("default", min_length=1)

    judge: str = "default"  # or the folder of an adapter of the default entailment model

    # Unset, each model brings its own
    gate_threshold: float | None = Field(None, ge=0, le=1)
    checkworthy_threshold: float | None = Field(None, ge=0, le=1)
    subjectivity_threshold: float | None = Field(None, ge=0, le=1)
