"""The countries that a statement names, in any language. They are known by ISO 3166-1 alpha-3 code."""

from functools import cache

from ..evidence.statistics.places import known_places, place_key
from ..text.folding import folded
from ..text.languages import ENGLISH, available, language
from ..text.phrases import PhraseTable, tokens_of
from .naming import country_of
from .statements import Statement, words_of

_STEM = 4  # the letters that a country's name shares with its adjective: Francia, francés
_SURELY_A_NAME = 5  # letters, for a name in a text that has no capitals: "usa" is a Spanish verb


def countries_in(statement: Statement) -> dict[str, str]:
    """Each with its name as written. An adjective, as in "French fries", names none."""
    if statement.lang == ENGLISH:
        keyed = {place_key(name.text.removesuffix("'s")): name.text for name in statement.names}
        return {code: name for code, name in keyed.items() if code in _codes()}
    if statement.lang not in available():
        return {}
    text, table = statement.text, _table(statement.lang)
    tokens, countries, at = tokens_of(text), {}, 0
    while at < len(tokens):
        found = table.starting(tokens, at)
        if found and found.meaning:
            name = text[tokens[at].start : tokens[found.stop - 1].end]
            if not name.islower() or (text[1:].islower() and len(name) >= _SURELY_A_NAME):
                countries[found.meaning] = name
        at = found.stop if found else at + 1
    return countries


def may_speak_of(code: str, statement: Statement, around: frozenset[str]) -> bool:
    """Generous, since a country that is wrongly missed here becomes a conflict. `around` is more words."""
    place = known_places()[code]
    spellings = (words_of(name) for name in (*place.names, *place.demonyms))
    words = words_of(statement.text) | around
    if any(each and each <= words for each in spellings):
        return True
    if statement.lang == ENGLISH:
        return code in map(country_of, statement.names)
    if statement.lang not in available() or code in countries_in(statement):
        return True
    prefixes = ("", *language(statement.lang).words.prefixes)
    stems = tuple(prefix + stem for stem in _stems(statement.lang, code) for prefix in prefixes)
    return any(
        word.startswith(stems) for word in (*(each.key for each in tokens_of(statement.text)), *around)
    )


@cache
def _codes() -> frozenset[str]:
    return frozenset(code for code, place in known_places().items() if place.kind == "countries") | {
        "PSE",
        "TWN",
    }


@cache
def _names(lang: str) -> dict[str, set[str]]:
    from babel import Locale
    from babel.core import get_global

    two_letters = get_global("territory_aliases")
    locales = [Locale.parse(name) for name in language(lang).locales]
    return {
        code: {locale.territories[two_letters[code][0]] for locale in locales if code in two_letters}
        | set(language(lang).countries.names.get(code, ()))
        for code in sorted(_codes())
    }


@cache
def _table(lang: str) -> PhraseTable[str | None]:
    names: list[tuple[str, str | None]] = [
        (name, code) for code, each in _names(lang).items() for name in each
    ]
    names += [(name, None) for name in language(lang).countries.ambiguous]
    return PhraseTable(names, language(lang).words.prefixes)


@cache
def _stems(lang: str, code: str) -> frozenset[str]:
    rules = language(lang)
    stems = set(map(folded, rules.countries.adjectives.get(code, ())))
    for name in _names(lang)[code]:
        word = tokens_of(name)[0].key
        article = max(
            (each for each in rules.words.prefixes if len(each) > 1 and word.startswith(each)),
            key=len,
            default="",
        )
        word = word.removeprefix(article)
        if len(word) > 2:
            stems.add(word[: max(3, min(_STEM, len(word) - 2))])  # Rusia, ruso
    return frozenset(stems)
