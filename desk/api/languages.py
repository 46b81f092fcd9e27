"""The languages that the desk knows."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ...store.search import Search
from ...text.languages import available, language
from ..roles import Reviewer
from ..state import Desk

router = APIRouter(tags=["status"])


class Language(BaseModel):
    code: str = Field(description="By ISO 639-1")
    name: str = Field(description="In English")
    direction: Literal["ltr", "rtl"]
    monitored: bool = Field(description="Whether the setting `languages` names it")
    claims: int = Field(description="Stored")


class LanguageList(BaseModel):
    languages: list[Language]


@router.get("/languages")
def list_languages(desk: Desk, who: Reviewer) -> LanguageList:
    """By name."""
    stored = desk.store.counts(Search(), ["lang"], 200)["lang"]
    return LanguageList(
        languages=[
            Language(
                **each.model_dump(include={"code", "name", "direction"}),
                monitored=each.code in desk.settings.language_codes,
                claims=stored.get(each.code, 0),
            )
            for each in sorted(map(language, available()), key=lambda each: each.name)
        ]
    )
