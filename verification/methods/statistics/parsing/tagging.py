"""A sentence as a row of places, dates, figures and words, each with its role."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from .....evidence.statistics.places import is_group, unaccented
from .....schemas import Quantity
from .....text.normalise import normalise
from .....text.quantities.scanner import finish, scan
from .....text.quantities.tagger import tag
from .....text.quantities.tokens import Tokens
from .items import NOTHING, PREDICATES, Item, Spellings, near, place_spellings, senses, stems

_DASH = re.compile(r"\s[-–]+\s|—|\.{2,}")
_PER_NUMBER = re.compile(r"\d[\d,]*0|thousand|million")
_STREAK_UNITS = ("year", "quarter", "month")
_IN_A_ROW = re.compile("straight|consecutive|successive")
_DIGITS = {"double": 10.0, "triple": 100.0}
_ECONOMY = ("gdp", "economy")
_BOUND_WORDS = re.compile(r"^\w+ (?:than |of )?")
_OPPOSITES = {"more_than": "at_most", "less_than": "at_least"}
_BEFORE_US = {"the", "than"}


def tokens_of(text: str) -> Tokens:
    words = _DASH.sub(" ; ", text).split()
    last = len(words)
    while last and words[last - 1].startswith(("#", "@", "http")):  # no part of the last clause
        last -= 1
    return Tokens(unaccented(normalise(" | ".join([" ".join(words[:last]), *words[last:]]))))


@lru_cache(maxsize=64)
def words_of(text: str) -> list[Item]:
    """Quick: it looks for neither places nor figures."""
    tokens, items, at = tokens_of(text), [], 0
    while at < len(tokens):
        item, at = _word(tokens, at)
        items.append(item)
    return items


def names_a_country(text: str) -> bool:
    """Or a group of them."""
    tokens = tokens_of(text)
    return any(place_spellings().starting(tokens, at) for at in range(len(tokens)))


def may_state_a_figure(text: str) -> bool:
    """Or a change, a comparison or a record."""
    if any(item.has("THAN", *PREDICATES) for item in words_of(text)):
        return True
    return any(not item.has("DATE") for item, _ in _figures(tokens_of(text), None).values())


@lru_cache(maxsize=64)
def _spellings(places: frozenset[str]) -> Spellings[str]:
    return Spellings({place: place for place in places})


@lru_cache(maxsize=16)  # a sentence is read once for each series that it may name
def items_of(text: str, today: date | None, places: frozenset[str] = frozenset()) -> list[Item]:
    """`places` are those that only one table knows."""
    local_places = _spellings(places)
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
    items = [
        item if item.roles else replace(item, tag=_tags(text)[item.at])
        for item in _with_streaks(_without_negated_bound(items))
    ]
    items = [_in_context(items, number) for number in range(len(items))]
    return [_by_part_of_speech(items, number) for number in range(len(items))]


def _without_negated_bound(items: list[Item]) -> list[Item]:
    """ "Has not been above 5% since 2021" is "has been at most 5% since 2021"."""
    for number, item in enumerate(items[:-3]):
        verb, figure, link = items[number + 1 : number + 4]
        bound = _OPPOSITES.get(figure.quantity.bound or "") if figure.quantity else None
        if (
            item.text in ("not", "'t")
            and verb.text == "been"
            and link.text == "since"
            and figure.quantity
            and bound
        ):
            text = f"{bound.replace('_', ' ')} {re.sub(_BOUND_WORDS, '', figure.text)}"
            opposite = figure.quantity.model_copy(update={"bound": bound, "text": text})
            return [*items[:number], verb, replace(figure, quantity=opposite), *items[number + 3 :]]
    return items


def _with_streaks(items: list[Item]) -> list[Item]:
    """ "For the third year in a row" and "six straight quarters" become lengths of time."""
    for number, item in enumerate(items):
        quantity, following = item.quantity, items[number + 1 : number + 3]
        if quantity is None or not item.has("FIGURE"):
            continue
        marks = [each for each in following if each.has("STREAK") or each.text == "running"]
        unit = next((u for each in following if (u := each.text.removesuffix("s")) in _STREAK_UNITS), None)
        if quantity.kind == "duration" and (following[:1] == marks[:1] != [] or _IN_A_ROW.search(item.text)):
            stop = number + 1 + (following[:1] == marks[:1])
        elif quantity.kind in ("count", "ordinal") and marks and unit:
            quantity, stop = quantity.model_copy(update={"kind": "duration", "unit": unit}), number + 3
        else:
            continue
        streak = replace(item, quantity=quantity).plus("STREAK")
        return [*items[:number], streak, *items[stop:]]
    return items


@lru_cache(maxsize=4)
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
    for at, word in enumerate(tokens.words):
        unit = tokens.past_hyphen(at + 1)
        if word in _DIGITS and tokens[unit] in ("digit", "digits", "figures"):
            text = tokens.written(at, unit + 1)
            said = Quantity(text=text, start=0, end=0, kind="percent", value=_DIGITS[word], bound="at_least")
            figures[at] = Item(at, text.lower(), frozenset({"FIGURE"}), quantity=said), unit + 1
    return figures


def _word(tokens: Tokens, at: int) -> tuple[Item, int]:
    word = tokens[at]
    is_name = tokens.written(at)[:1].isupper()
    if word == "per" and _PER_NUMBER.fullmatch(tokens[at + 1]):
        base = {"thousand": "1000", "million": "1000000"}.get(tokens[at + 1], tokens[at + 1].replace(",", ""))
        return Item(at, word, frozenset({"TERM"}), frozenset({f"per{base}"})), at + 2
    if (word, tokens.written(at + 1)) == ("of", "US"):  # and not "of us"
        return Item(at, word, frozenset({"PLAIN"})), at + 1
    if found := senses().starting(tokens, at):
        (roles, terms), stop = found
        return Item(at, " ".join(tokens.words[at:stop]), roles, terms, is_name=is_name), stop
    if not word[0].isalnum():
        return Item(at, word, frozenset({"PLAIN"})), at + 1
    stop = at + 1 + (word.isalpha() and tokens.glued(at + 1) and tokens[at + 1][0].isdigit())  # "CO2"
    if tokens[at + 1] == "&" and tokens.glued(at + 1) and tokens.glued(at + 2):  # "R&D"
        stop = at + 3
    word, written = "".join(tokens.words[at:stop]), tokens.written(at, stop)
    is_abbreviation = written.isupper() and len(written) < 5
    return Item(at, word, terms=stems(word), is_name=is_name, written=written * is_abbreviation), stop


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


_FUNCTION_TAGS = ("RB", "RP", "IN", "TO", "DT", "PRP", "UH", "WRB", "WP", "EX")
_BARE_VERBS = (
    "be",
    "become",
    "have",
    "top",
    "double",
    "triple",
    "halve",
    "exceed",
    "stay",
    "remain",
    "average",
)
_LANDS = ("country", "countries", "nation", "nations", "member", "members")
_OWNERS = ("the", "a", "an", "'s", "'", "its", "our", "their")
_FINITE = ("VBD", "VBZ", "VBP")
_AFTER_A_VERB = ("to", "at", "by", "past", "out", "from", "into", "around", "in")


def _in_context(items: Sequence[Item], number: int) -> Item:
    item, left, right = items[number], near(items, number - 1), near(items, number + 1)
    rest = [each for each in items[number + 1 :] if not each.has("PLAIN")]
    if item.text in ("since", "ever since", "during"):
        if next((each for each in rest if not each.has("NEUTRAL")), NOTHING).has("DATE"):
            return replace(item, text=item.text.split()[-1], roles=frozenset({"PLAIN"}))
    elif item.text == "as" and sum(each.text == "as" for each in items) == 1:
        return item.plus("BREAK")
    elif (
        item.text == "that"
        and (left.has("FIGURE") or right.text == "in")
        and right.roles
        and not right.has("TERM", "PLACE")
    ):
        return replace(item, roles=frozenset({"THAN"}))
    elif (
        item.has("UP", "DOWN")
        and item.text.endswith("ed")
        and left.text in _OWNERS
        and (not right.roles or right.has("TERM"))
    ):
        return replace(item, roles=frozenset({"NARROW"}))  # "the expanded unemployment rate"
    elif item.text == "to" and right.text == "become" and any(each.has("PASSING") for each in items[:number]):
        return item.plus("BREAK")
    elif item.text in _ECONOMY and _is_what_a_share_is_of(items[:number]):
        return replace(item, roles=frozenset({"TERM", "BASIS"}), terms=frozenset({"ofgdp"}), tag="")
    elif item.text == "to" and _opens_a_forecast(items, number):
        return item.plus("UNREAL")
    elif item.text == "'s" and left.text in ("it", "that", "there"):
        return item.plus("PRESENT")
    elif item.text in ("tops", "topped", "leads", "led") and is_group(near(rest, 0).place or ""):
        return item if near(rest, 1).has("AVERAGE", "RATE") else replace(item, roles=frozenset({"MOST"}))
    return item


def _is_what_a_share_is_of(lead: Sequence[Item]) -> bool:
    """As in "exports are half of Germany's GDP", but not "our economy is half of Germany's GDP"."""
    said = [item for item in lead if item.text not in ("the", "'s", "'", "entire", "total", "whole")]
    is_after_share = (
        len(said) > 2 and said[-1].has("PLACE") and said[-2].text == "of" and said[-3].has("FIGURE")
    )
    return is_after_share and not any(item.text in _ECONOMY for item in lead)


def _opens_a_forecast(items: Sequence[Item], number: int) -> bool:
    """As in the headline "Inflation to hit 18%", but not in "it rose to reach 18%"."""
    verb = near(items, number + 1)
    is_verb = verb.has("UP", "DOWN", "MOMENT", "PASSING") or verb.text in _BARE_VERBS
    follows_one = any(
        item.has("UP", "DOWN") or item.text.startswith(("continu", "manag")) for item in items[:number]
    )
    return is_verb and not follows_one


def _by_part_of_speech(items: Sequence[Item], number: int) -> Item:
    """An unknown word that cannot narrow the measure is LOOSE: a verb or an adverb, but never a noun."""
    item, left, right = items[number], near(items, number - 1), near(items, number + 1)
    tag = item.tag
    if item.roles or (item.is_name and tag.startswith(("NN", "JJ"))):
        return item
    if left.text in ("more", "less", "most", "least"):  # "more educated"
        return item
    describes = right.has("TERM", "PLACE", "PEOPLE", "AGENT") or not right.roles or right.text in _LANDS
    if tag.startswith("JJ") or (right.has("FIGURE", "MOST", "LEAST") and left.text in ("a", "an")):
        return item if describes else item.plus("RHETORIC")
    if tag.startswith("VB"):
        has_subject = not left.has("BREAK", "PLAIN") or left.text in ("to", "we", "they", "it")
        is_modifier = (
            describes
            and (right.roles or right.may_name_a_measure)
            and not (has_subject and tag in (*_FINITE, "VB"))
        )
        # The tagger takes the "benefits" of "unemployment benefits rose" for a verb.
        is_compound = left.may_name_a_measure and not (
            right.text in _AFTER_A_VERB or right.has("FIGURE", "UP", "DOWN")
        )
        is_compound |= left.may_name_a_measure and tag != "VBD" and right.has("UP", "DOWN")
        if is_modifier or is_compound:
            return item
        return item.plus(
            "LOOSE", "VERB", *["PAST"] * (tag == "VBD"), *["MOMENT"] * (right.text in ("to", "past"))
        )
    if tag.startswith("RB") and item.text.endswith("ly"):
        return item.plus("RHETORIC")
    return item.plus("LOOSE") if tag.startswith(_FUNCTION_TAGS) else item
