"""The settings of verification."""

from pydantic import Field

from ..evidence.settings import EvidenceSettings
from ..files.settings import BasicSettings
from ..models.settings import ModelSettings
from .methods.q2fc.settings import Q2fcSettings


class VerificationSettings(Q2fcSettings, EvidenceSettings, ModelSettings, BasicSettings):
    verdict_methods: str = "default"  # or names, with commas between, in the order to try them
    matcher: str = Field("default", min_length=1)  # or a folder that `lab train matcher` made
    multilingual_matcher: str = "default"
    repeat_cache: int = Field(2_000, ge=0)
