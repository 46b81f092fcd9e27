"""The settings that every part needs."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field


class BasicSettings(BaseModel):
    home: Path = Field(default_factory=lambda: user_data_path("claimstream"))
    threads: int | None = Field(None, ge=1)
    # ISO 639 codes, with commas between
    languages: str = Field("en", pattern=r"^ *[A-Za-z]{2,3} *(?:, *[A-Za-z]{2,3} *)*$")

    @property
    def language_codes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(code.strip().lower() for code in self.languages.split(",")))
