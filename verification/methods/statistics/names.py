"""What a series is called in speech, and the names of the measures that follow from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from ....evidence.statistics.places import known_places
from ....evidence.statistics.series import Heading
from .parsing.items import Item, stems
from .parsing.tagging import words_of

Derivation = Literal["stored", "yearly change", "compounded"]
# The measures whose behaviour the arithmetic knows.
Topic = Literal["inflation", "prices", "unemployment", "population", "life expectancy", "GDP", "carbon"]

# These make it another measure, even in brackets, so a claim must state them. No model is asked.
BASES = {
    "real": "in real terms",
    "percapita": "per person",
    "ofgdp": "as a share of GDP",
    "ppp": "at purchasing power parity",
}
_BASIS = re.compile(r"\b(?:per capita|per head|per person|real|PPP)\b", re.IGNORECASE)
_BRACKETS = re.compile(r"\([^)]*\)?|\[[^\]]*\]?")
# Statistical offices mark even the usual form of a measure, which speakers leave unmarked.
_CONVENTIONS = (
    (r"gross domestic product", "GDP"),
    (r"\b(?:CPI|HICP)\b(?! inflation)", "consumer price index"),
    (r"(?:government )?expenditure on (.+)", r"\1 expenditure"),
    (r"\blive (?=births)|\bgross (?=debt)|(?<=\bin )national ", ""),
    (r"individuals using the (.+)", r"\1 use"),
    (r"headcount ratio at national poverty lines", "rate"),
    (r"(?:consumer prices? (?:index )?|CPI |HICP )inflation", "inflation"),
    (r"\b(?:central|general) (?=government)", ""),
    (
        r"\b(?:crude|intentional|adult|personal|received|at birth|period|nominal|monthly|quarterly|annual)\b",
        "",
    ),
    (r"\b(?:total|all.items|of goods and services|prevalence(?: of)?|number of)\b", ""),
)
_SPOKEN_FORMS = {
    "GDP": ("economy", "gross domestic product"),
    "CO2 emissions": ("CO2", "carbon dioxide", "carbon", "emissions"),
    "^fertility rate$": ("births per woman", "children per woman"),
    "consumer price index": ("consumer prices", "prices", "cost of living", "CPI"),
    "inflation": ("consumer price inflation", "CPI"),
    "government debt": ("national debt",),
}
_OF_WHAT = re.compile(r"(?:%|per ?cent(?:age)?) of ([^(),;]*)", re.IGNORECASE)
_AGES = re.compile(r"\b(?:age[ds]?|under)\b.*", re.IGNORECASE)
_SOME_AGES = re.compile(r"\bage[ds]? \d+ ?(?:-|to) ?\d|\bunder \d", re.IGNORECASE)
_EVERYONE = stems("population people labor labour force active land area relevant final")
_UNIT_WORDS = stems(
    "thousand million billion trillion percent pct usd gbp eur dollars pounds tonnes tons index"
)
_IDLE = ("PLAIN", "RATE", "TOTAL", "AVERAGE", "BREAK", "YEARLY")
_TOPICS: dict[Topic, str] = {
    "inflation": r"\binflation\b",
    "prices": r"consumer price index",
    "unemployment": r"\bunemploy",
    "population": r"^population(?: growth)?$",
    "life expectancy": r"life expectancy",
    "GDP": r"^(?:real )?GDP\b",
    "carbon": r"\bCO[2₂]|\bcarbon\b",
}


@dataclass(frozen=True)
class Name:
    phrase: str  # without its bases
    required: frozenset[str]  # the stems of a claim that uses this very name
    optional: frozenset[str]
    topic: Topic | None
    derivation: Derivation = "stored"
    is_narrower: bool = False  # than the phrase says, as a figure for some ages is; it then never refutes

    @property
    def subject(self) -> frozenset[str]:
        return self.required.difference(BASES)

    @property
    def in_full(self) -> str:
        return " ".join([self.phrase, *(words for base, words in BASES.items() if base in self.required)])

    def includes(self, item: Item) -> bool:
        """Whether this word of a claim is a part of the name."""
        return bool(item.terms) and item.terms <= self.required | self.optional


@lru_cache(maxsize=8_192)
def names_of(heading: Heading) -> tuple[Name, ...]:
    """A price index also gives inflation, and yearly rates give the level that they are rates of."""
    written = _in_spoken_order(heading.name)
    plain = written
    for pattern, replacement in _CONVENTIONS:
        plain = " ".join(re.sub(pattern, replacement, plain, flags=re.IGNORECASE).split()) or plain
    is_rate = bool(re.search(r"%|per ?cent", heading.title, re.IGNORECASE))
    if is_rate:
        plain = _replaced(plain, "consumer price index", "inflation")
    forms: dict[Derivation, str] = {"stored": plain}
    if _topic(plain) == "prices":
        forms["yearly change"] = _replaced(plain, "consumer price index", "inflation")
    elif _topic(plain) == "inflation":
        forms["compounded"] = _replaced(plain, "inflation(?: rate)?", "consumer price index")
    elif is_rate and re.search(r"\w growth", plain, re.IGNORECASE):
        forms["compounded"] = _replaced(plain, " growth(?: rate)?", "")
    return tuple(name for how, form in forms.items() for name in _names(heading, form, how) if name.subject)


def subject_of(phrase: str) -> frozenset[str]:
    """The stems of its main words."""
    return _terms(item for item in words_of(phrase) if not item.has("BASIS", *_IDLE)) - _UNIT_WORDS


def _replaced(text: str, pattern: str, replacement: str) -> str:
    return re.sub(pattern, replacement, text, flags=re.IGNORECASE)


def _in_spoken_order(name: str) -> str:
    """ "Mortality rate, infant (per 1,000)" is spoken as "infant mortality rate"."""
    bare = _place_names().sub(" ", _BRACKETS.sub(" ", name))
    head, *qualifiers = re.split(r",\s|:|\s[-–]\s", re.sub(r"\b(?:19|20)\d\d\b", " ", bare))
    words = " ".join([*qualifiers, head]).split()
    while words and words[-1].lower() in ("in", "of", "for", "the", "by", "to", "-"):  # "Births in [Spain]"
        words.pop()
    return " ".join(word.lower() if word.istitle() else word for word in words)


def _topic(plain: str) -> Topic | None:
    return next((topic for topic, name in _TOPICS.items() if re.search(name, plain, re.IGNORECASE)), None)


def _names(heading: Heading, plain: str, derivation: Derivation) -> Iterator[Name]:
    title, context = words_of(heading.title), words_of(heading.context)
    topic, bases = _topic(plain), _terms(title) & BASES.keys()
    # A title may name the table's other columns too.
    optional = _terms([*title, *words_of(plain), *(item for item in context if not item.has("TERM"))])
    if topic == "GDP" and "growth" in optional:
        bases, optional = bases - {"real"}, optional | {"real"}
    if derivation == "compounded":
        optional -= {"growth"}
    optional |= stems(
        {"unemployment": "population workforce labor labour force", "carbon": "emit emitter"}.get(
            topic or "", ""
        )
    )
    plain = " ".join([*_groups_left_out(plain, [*title, *context]), plain, *_share_of(heading.title, plain)])
    phrases = [plain]
    for official, spoken in _SPOKEN_FORMS.items():
        if re.search(official, plain, re.IGNORECASE):
            phrases += [_replaced(plain, official, each) for each in spoken]
    optional |= _terms(words_of(" ".join(phrases))) if "per woman" in phrases[-1] else set()
    is_of_some_ages = bool(_SOME_AGES.search(heading.title)) and topic != "unemployment"
    for phrase in phrases:
        required = subject_of(phrase) | bases
        said = " ".join(_BASIS.sub(" ", phrase).split())
        yield Name(
            said, required, optional - required, topic, derivation, is_of_some_ages or said == "emissions"
        )


def _groups_left_out(plain: str, around: list[Item]) -> list[str]:
    """A table headed "Young people" is of them alone, whatever its column is called."""
    if any(item.has("SUBGROUP") for item in words_of(plain)):
        return []
    pairs = zip([None, *around], around, strict=False)
    groups = (item.text for last, item in pairs if item.has("SUBGROUP") and not (last and last.text == "per"))
    return list(dict.fromkeys(groups))


def _share_of(title: str, plain: str) -> list[str]:
    """What a percentage is of, unless that goes without saying."""
    whole = _AGES.sub("", found[1]).strip() if (found := _OF_WHAT.search(title)) else ""
    new = _terms(item for item in words_of(f"of {whole}") if not item.has("TERM", *_IDLE))
    return [f"as a share of {whole}"] if new - _EVERYONE - _terms(words_of(plain)) else []


def _terms(items: Iterable[Item]) -> frozenset[str]:
    return frozenset(term for item in items for term in item.terms)


@cache
def _place_names() -> re.Pattern[str]:
    names = sorted((each for place in known_places().values() for each in place.names), key=len, reverse=True)
    return re.compile(rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, names))})(?:'s)?(?!\w)")
