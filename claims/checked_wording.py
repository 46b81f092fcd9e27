"""What a fact-check's claim comes to, without what its writer added for readers who had not seen the post."""

import re

from ..schemas import Quantity
from ..text.normalise import normalise
from ..text.words import terms
from .statements import Statement

_ROLE = r"""(?:president(?:-elect)?|senator|sen\.|representative|rep\.|congress(?:wo)?man|governor|gov\.
    |speaker|secretary|attorney\ general|minister|mayor|candidate|spokes(?:wo)?man|ceo|officer|actor|actress
    |singer|rapper|musician|comedian|host|star|personality|author|journalist|commentator|astronaut
    |economist|billionaire|dr\.)"""
_DESCRIPTION = re.compile(
    rf"""(?:^(?:(?-i:[A-Z])[\w.'-]*\ (?:(?!(?:the|an?|to|of|by|\w+ed|\w+s)\ )[\w-]+\ )?)?
       |\b(?:(?:former|then|u\.s\.|vice|house|prime|democratic|republican|presidential)[\ -])*
    ){_ROLE}\ $""",
    re.IGNORECASE | re.VERBOSE,
)
_ASIDE = re.compile(r"\s*\([^()]*\)|\b(?:recently|once|officially)\s+")
_DATE_PHRASE = r"\s*\b(?:in|on|during|as of)\s+(?:the\s+)?(?:early\s+|late\s+|mid-)?{},?"
_VERDICT = re.compile(r"^(?:mostly )?(?:false|true|mixture|unproven|fact[ -]check)\s*:\s*", re.IGNORECASE)
_AUXILIARY = re.compile(r"^(?:did|does|do|is|are|was|were|has|have)\s+", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"^(?:who|what|when|where|why|how|which)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_NEWS_DAYS = 366
_FEWEST_HEADLINE_TERMS = 4


def gist(checked: Statement, known: frozenset[str], dates: list[Quantity]) -> str:
    """Without these dates, and with only the `known` words of people's names and none of their titles."""
    text = checked.text
    for name in reversed([name for name in checked.names if name.kind == "person"]):
        used = [word for word in name.text.split() if known.intersection(terms(word))]
        if used:
            before = _DESCRIPTION.sub("", text[: name.start])
            text = before + " ".join(used) + text[name.start + len(name.text) :]
    for date in dates:
        text = re.sub(_DATE_PHRASE.format(re.escape(date.text)), "", text, count=1, flags=re.IGNORECASE)
    text = _ASIDE.sub("", text).strip(" ,")
    return text[:1].upper() + text[1:]


def news_dates(checked: Statement) -> list[Quantity]:
    """The dates that only say when the story broke, as in "In March 2017, the actor died"."""
    day = checked.said_on
    return [
        date
        for date in checked.dates
        if day and date.period and date.period.start and 0 <= (day - date.period.start).days <= _NEWS_DAYS
    ]


def headline(title: str, claim: str) -> str | None:
    """A fact-check's title as a statement, unless it is only a topic. It may yet be the correction."""
    text = _AUXILIARY.sub("", _VERDICT.sub("", normalise(title)))
    if _OPEN_QUESTION.match(text) or len(set(terms(text))) < _FEWEST_HEADLINE_TERMS:
        return None
    text = cased_like(text, claim).rstrip("?!")
    return f"{text[:1].upper()}{text[1:]}."


def cased_like(text: str, model: str) -> str:
    """In Title Case or capitals every word looks like a name, so those take their case from `model`."""
    long_words = [word for word in _WORD.findall(text) if len(word) > 3]
    is_headline = len(long_words) > 2 and sum(word[0].isupper() for word in long_words) > 0.75 * len(
        long_words
    )
    spelling: dict[str, str] = {word.lower(): word for word in _WORD.findall(model)}

    def cased(word: re.Match[str]) -> str:
        is_capitals = word[0].isupper()
        if (is_capitals and len(word[0]) > 3) or (is_headline and not (is_capitals and not text.isupper())):
            return spelling.get(word[0].lower(), word[0].lower())
        return word[0]

    return _WORD.sub(cased, text)
