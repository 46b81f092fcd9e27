"""The settings of retention, narratives and checking again."""

from pydantic import BaseModel, Field

_A_CENTURY = 36_500


class UpkeepSettings(BaseModel):
    # How long each is kept after it last changed; 0 is for ever
    verdict_days: float = Field(90, ge=0, le=_A_CENTURY)
    reviewed_days: float = Field(0, ge=0, le=_A_CENTURY)
    dead_letter_days: float = Field(30, ge=0, le=_A_CENTURY)

    narrative_days: float = Field(30, gt=0, le=_A_CENTURY)
    recheck_hours: float = Field(48, ge=0, le=24 * _A_CENTURY)  # how far back new evidence reaches; 0 is off
