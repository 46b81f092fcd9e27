"""Turns "since Biden took office" and "under Obama" into dates."""

import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .....evidence.statistics.periods import spoken
from .....evidence.statistics.places import known_places, place_key, unaccented
from .....schemas import Claim
from .....text.quantities.dates import MONTHS

IN_OFFICE = "in office"  # marks a stretch as a term, of which speakers pick the months that suit them

_TITLE = r"(?:(?:[Ff]ormer )?(?:[Pp]resident|[Pp]rime [Mm]inister|PM|[Cc]hancellor|Mr\.?|Mrs\.?|Sir) )?"
_WHO = rf"{_TITLE}(?P<who>I|[Ww]e|(?:the )?[A-Z][\w.]*(?: [A-Z][\w.]*){{0,2}}?)"
_EVENT = re.compile(
    rf"(?i:\b(?P<link>since|when|(?:on )?the day|by the time) (?:the day )?)(?:{_WHO}|he|she|they|th\w+ \w+)"
    r" (?:first )?(?:(?P<left>left office|left the White House|left power)"
    r"|(?:took|assumed|entered|came (?:in)?to|came in|got into) (?:office|power|government|the White House)"
    r"|took over|was (?:sworn in|inaugurated)|became (?i:president|prime minister|chancellor))"
    r"(?P<dated>,? in(?= (?:[A-Z][a-z]+ (?:of )?)?\d{4}))?"
)
_TERM = re.compile(
    rf"\b(?:[Uu]nder|[Dd]uring|[Oo]n(?= \S+ (?:\S+ )?watch)) (?:the )?(?:(?P<own>my|our)|{_WHO}(?:['’]s)?)"
    r"(?: (?i:administration|presidency|government|leadership|watch|term|years))?(?! [A-Z]|['’-])\b"
)
_MONTH = "|".join(name for name in MONTHS if name != "may")
_OTHER_DATE = re.compile(rf"(?i)\b(?:\d{{4}}|since|ago|last|now|today|first|{_MONTH})\b")


class Term(NamedTuple):
    place: str
    start: str  # a month
    end: str  # empty while it runs
    is_known_abroad: bool


class Dated(NamedTuple):
    claim: Claim  # with the dates in its text, and the leader's country as its place
    is_doubtful: bool  # another term could be meant


@cache
def _terms() -> dict[str, list[Term]]:
    terms: dict[str, list[Term]] = {}
    for place, leaders in tomllib.loads(Path(__file__).with_name("offices.toml").read_text("utf-8")).items():
        for names, spans in leaders.items():
            for name in names.split("; "):
                terms.setdefault(name.rstrip("?").lower(), []).extend(
                    Term(place, span[:7], span[8:], not name.endswith("?")) for span in spans.split()
                )
    return terms


def with_dates_of_office(claim: Claim) -> Dated:
    used: list[list[Term]] = []

    def term_of(who: str | None, *, is_over: bool = False) -> Term | None:
        name = (claim.speaker or "") if (who or "").lower() in ("i", "we", "my", "our") else who or ""
        name = re.sub(rf"(?i)^(?:the )?{_TITLE}", "", unaccented(name)).lower()
        month, home = f"{claim.day or date.max:%Y-%m}", place_key(claim.place or "")
        terms = [
            term._replace(end=term.end if term.end <= month else "")
            for term in _terms().get(name, ())
            if term.start <= month and (term.is_known_abroad or term.place == home)
        ]
        terms = sorted(term for term in terms if term.end or not is_over)
        used.extend([terms] if terms else [])
        return terms[-1] if terms else None

    def event(found: re.Match[str]) -> str:
        link = "since" if found["link"].lower() == "since" else "in"
        term = term_of(found["who"], is_over=bool(found["left"]))
        if found["dated"]:
            return link
        return f"{link} {spoken(term.end if found['left'] else term.start)}" if term else found[0]

    def whole_term(found: re.Match[str]) -> str:
        if not (term := term_of(found["own"] or found["who"])):
            return found[0]
        start = spoken(term.start)
        return (
            f"{IN_OFFICE} between {start} and {spoken(term.end)}"
            if term.end
            else f"{IN_OFFICE} since {start}"
        )

    text = _EVENT.sub(event, claim.text)
    if not _OTHER_DATE.search(text) and len(_TERM.findall(text)) == 1:
        text = _TERM.sub(whole_term, text)
    if text == claim.text:
        return Dated(claim, False)
    countries = {terms[-1].place for terms in used}
    is_local = claim.place and place_key(claim.place) not in known_places()
    place = countries.pop() if len(countries) == 1 and not is_local else claim.place
    return Dated(claim.model_copy(update={"text": text, "place": place}), any(len(each) > 1 for each in used))
