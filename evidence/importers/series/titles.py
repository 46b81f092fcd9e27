"""What a table's title says: of what, where, and in which unit."""

import re
from collections.abc import Iterable

from ....text.quantities.dates import MONTHS
from ...statistics.places import known_places, place_key
from ...statistics.series import NOWHERE
from .source import Top

MAX_NAME_CHARS = 300
FORECAST = re.compile(r"\b(?:forecasts?|projections?|projected|proj|predicted)\b", re.IGNORECASE)

_NOT_A_TITLE = re.compile(
    r"#|source|note|exported|generated|download|last updated|created|data source|this (?:work)?sheet|back to",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"^(?:table|figure|sheet|worksheet)[ _]*[\w.]{1,8}\s*[:.–-]\s+", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\s*\[(?:notes? ?)?[\d, ]+\]|\s*\(notes? [\d, ]+\)", re.IGNORECASE)
_YEARS = re.compile(
    r"(?:,|\b(?:in|from|for))?\s*\b(?:19|20)\d\d(?:\s*(?:to|-|–)\s*(?:19|20)?\d\d)?\b(?!\s?=)"
)
_PROPER_NAME = r"[A-Z][a-zà-ÿ'’.-]+(?: (?:and |upon |of |& )?[A-Z][a-zà-ÿ'’.-]+){0,4}"
_NAMED_PLACE = re.compile(
    rf"(?:[,:–] | - |\b(?P<link>in|for) (?:the )?)(?P<name>{_PROPER_NAME})"
    r"(?=$|[,:;]| [(–\d-]| by | from )"
)
_EVERYONE = re.compile(
    r"""(?:total|all)(?:\ -\ .*|,\ all\ .*|[ -](?:items|ages|persons|people|industries|genders))?
    |both(?:\ sexes)?
    |persons|estimate|value|number|annual|monthly|quarterly|whole\ economy|all.items\ hicp|period\ average
    |1[56]\ years\ (?:and|or)\ over|aged?\ 1[56](?:\+|\ and\ over)|(?:from\ )?15\ to\ 74\ years|""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_THE_UNIT = re.compile(
    r"""(?:not\ |un)?(?:seasonally|calendar|adjusted)\b.*|n?sa|(?:current|constant)\ prices|chained\b.*
    |index\b.*
    |per\ ?cent(?:age)?\b.*|(?:us\ dollars?|domestic\ currency)|purchasing\ power.*|.*=\ ?100""",
    re.IGNORECASE | re.VERBOSE,
)


def title_of(top: Top) -> str:
    titles = (cells[0] for cells in top.above if len(cells) == 1 and not _NOT_A_TITLE.match(cells[0]))
    return without_notes(_NUMBERING.sub("", next(titles, "")))[:MAX_NAME_CHARS]


def without_notes(heading: str) -> str:
    return _NOTE_MARK.sub("", heading).strip()


def subject_in(title: str, place: str) -> str:
    """The title without its years, and without a place that claims would not otherwise be known to name."""
    if place and place not in known_places():
        title = re.sub(rf"(?:[,:–-] |\b(?:in|for) (?:the )?){re.escape(place)}\b", "", title)
    return " ".join(_YEARS.sub("", title).split()).replace(" ,", ",").strip(" ,:-–") or title


def place_in(title: str) -> str:
    """The one place that a title names: a country anywhere, or another name that is set off as a place."""
    has_sentence_case = not any(word.istitle() for word in re.split(r"[,:–]| - | for ", title)[0].split()[1:])
    named = {
        found["name"]
        for found in _NAMED_PLACE.finditer(title)
        if (found["link"] == "in" or has_sentence_case) and _may_be_a_place(found["name"])
    }
    local = {name for name in named if place_key(name) not in known_places()}
    is_plain = len(local) == 1 and (len(named) == 1 or f"in {min(local)}" in title)
    return local.pop() if is_plain else country_in(title)


def _may_be_a_place(name: str) -> bool:
    is_kind = re.match(
        r"(?i)(?:fe)?males?\b|(?:wo)?men\b|thousands|millions|billions|dollars|pounds|euros"
        r"|annual|quarterly|monthly|total|all\b|provisional|final",
        name,
    )
    return not (
        is_kind
        or name.split()[0].lower() in MONTHS
        or _EVERYONE.fullmatch(name)
        or _OF_THE_UNIT.fullmatch(name)
    )


def country_in(text: str) -> str:
    """The one known place that it names."""
    words, found, at = re.findall(r"[^\W_]+(?:[.']\w+)*\$?", text), set(), 0
    while at < len(words):
        keys = ((length, place_key(" ".join(words[at : at + length]))) for length in (4, 3, 2, 1))
        length, key = next((pair for pair in keys if pair[1] in known_places()), (1, NOWHERE))
        is_currency = " ".join(words[at + length : at + length + 1]).lower().startswith("dollar")
        if key and words[at - 1 : at] not in (["New"], ["Northern"]) and not is_currency:
            found.add(key)
        at += length
    return found.pop() if len(found) == 1 else NOWHERE


def name_and_unit(subject: str, qualifiers: Iterable[str], units: Iterable[str]) -> tuple[str, str]:
    """Offices list every dimension of a series. Only those that narrow it belong in its name."""
    parts, notes = [subject], [*units]
    for qualifier in qualifiers:
        is_of_adults = subject.lower() == "population" and any(map(str.isdigit, qualifier))
        if _OF_THE_UNIT.fullmatch(qualifier):
            notes.append(qualifier)
        elif is_of_adults or not _EVERYONE.fullmatch(qualifier):
            parts.append(
                re.sub(
                    r"(?i)^(?:from |aged )?1[56](?: to |-)24(?: years)?$|^less than 25 years$",
                    "youth",
                    qualifier,
                )
            )
    name, unit = (", ".join(dict.fromkeys(filter(None, each))) for each in (parts, notes))
    return name[:MAX_NAME_CHARS], unit[:150]
