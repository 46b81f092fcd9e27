"""A sentence as a row of places, dates, figures and words."""

import re
from datetime import date
from functools import lru_cache

from ....evidence.statistics.places import unaccented
from ....text.normalise import normalise
from ....text.quantities.scanner import finish, scan
from ....text.quantities.tagger import tag
from ....text.quantities.tokens import Tokens
from .item import Item
from .lexicon import Spellings, place_spellings, senses, stems
from .word_roles import in_context, with_tag

_DASH = re.compile(r"\s[-–]+\s|—|\.{2,}")
_PER_NUMBER = re.compile(r"\d[\d,]*0|thousand|million")
_BEFORE_US = {"the", "than"}


def tokens_of(text: str) -> Tokens:
    words = _DASH.sub(" ; ", text).split()
    last = len(words)
    while last and words[last - 1].startswith(("#", "@", "http")):  # no part of the last clause
        last -= 1
    return Tokens(unaccented(normalise(" | ".join([" ".join(words[:last]), *words[last:]]))))


def words_of(text: str) -> list[Item]:
    """Quick: it looks for neither places nor figures."""
    tokens, items, at = tokens_of(text), [], 0
    while at < len(tokens):
        item, at = _word(tokens, at)
        items.append(item)
    return items


def items_of(text: str, today: date | None, local_places: Spellings[str]) -> list[Item]:
    tokens = tokens_of(text)
    figures = _figures(tokens, today)
    items, at = [], 0
    while at < len(tokens):
        word, word_stop = _word(tokens, at)
        options = [(word, word_stop), *_places(tokens, at, local_places)]
        if at in figures and not (
            word.has("YEAR_BACK", "MONTH_BACK", "TERM") and word_stop >= figures[at][1]
        ):
            options.append(figures[at])
        item, stop = max(reversed(options), key=lambda option: option[1])
        # A phrase must not swallow the start of a figure, as "in a year" would that of "a year and a half".
        at = next((n for n in range(at + 1, stop) if n in figures and figures[n][1] > stop), stop)
        items.append(item)
    items = [in_context(items, number) for number in range(len(items))]
    if all(item.roles for item in items):
        return items
    tags = _tags(text)
    return [with_tag(items, number, tags) for number in range(len(items))]


@lru_cache(maxsize=4)  # a sentence is read once for each series that it may name
def _tags(text: str) -> list[str]:
    tokens = tokens_of(text)
    return tag([(tokens, range(len(tokens)))])[0]


def _figures(tokens: Tokens, today: date | None) -> dict[int, tuple[Item, int]]:
    """By their first tokens, with where they stop."""
    first_at = {start: number for number, (start, _) in enumerate(tokens.spans)}
    stop_at = {end: number + 1 for number, (_, end) in enumerate(tokens.spans)}
    figures = {}
    for quantity in finish(tokens, scan(tokens, today), [""] * len(tokens)):
        first, stop = first_at[quantity.start], stop_at[quantity.end]
        is_times = quantity.kind == "count" and (tokens[stop] == "times" or tokens[stop - 1] == "twice")
        if is_times and place_spellings().starting(tokens, tokens.past(stop, "times")):  # "twice Spain's"
            quantity = quantity.model_copy(update={"kind": "multiple", "precision": None})
        roles = frozenset({"DATE" if quantity.kind == "date" else "FIGURE"})
        figures[first] = Item(first, quantity.text.lower(), roles, quantity=quantity), stop
    return figures


def _word(tokens: Tokens, at: int) -> tuple[Item, int]:
    word = tokens[at]
    is_name = tokens.written(at)[:1].isupper()
    if word == "per" and _PER_NUMBER.fullmatch(tokens[at + 1]):
        base = {"thousand": "1000", "million": "1000000"}.get(tokens[at + 1], tokens[at + 1].replace(",", ""))
        return Item(at, word, frozenset({"TERM"}), frozenset({f"per{base}"})), at + 2
    if found := senses().starting(tokens, at):
        (roles, terms), stop = found
        return Item(at, " ".join(tokens.words[at:stop]), roles, terms, is_name=is_name), stop
    if not word[0].isalnum():
        return Item(at, word, frozenset({"PLAIN"})), at + 1
    return Item(at, word, terms=stems(word), is_name=is_name), at + 1


def _places(tokens: Tokens, at: int, local_places: Spellings[str]) -> list[tuple[Item, int]]:
    options = []
    if found := place_spellings().starting(tokens, at):
        (code, is_demonym), stop = found
        text = " ".join(tokens.words[at:stop])
        is_pronoun = text == "us" and tokens.written(at) != "US" and tokens[at - 1] not in _BEFORE_US
        if not is_pronoun or (at == 0 and tokens[1] != "and"):
            roles = frozenset({"PLACE", "DEMONYM"} if is_demonym else {"PLACE"})
            options.append((Item(at, text, roles, stems(text), code), stop))
    local = local_places.starting(tokens, at)
    if (
        local and tokens.written(at)[:1].isupper() >= tokens.text[:1].isupper()
    ):  # Observation, but not reading
        text = " ".join(tokens.words[at : local[1]])
        options.insert(0, (Item(at, text, frozenset({"PLACE"}), stems(text), local[0]), local[1]))
    return options
