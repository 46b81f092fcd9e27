"""The settings that every part needs."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field


class BasicSettings(BaseModel):
    home: Path = Field(default_factory=lambda: user_data_path("claimstream"))
    threads: int | None = Field(None, ge=1)
