"""Gives a role to a word whose neighbours, or whose part of speech, show what it does."""

from collections.abc import Sequence
from dataclasses import replace

from ....evidence.statistics.places import is_group
from .item import NOTHING, Item, near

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


def in_context(items: Sequence[Item], number: int) -> Item:
    item, left, right = items[number], near(items, number - 1), near(items, number + 1)
    rest = [each for each in items[number + 1 :] if not each.has("PLAIN")]
    if item.text in ("since", "ever since", "during"):
        if next((each for each in rest if not each.has("NEUTRAL")), NOTHING).has("DATE"):
            return replace(item, text=item.text.split()[-1], roles=frozenset({"PLAIN"}))
    elif item.text == "as" and sum(each.text == "as" for each in items) == 1:
        return item.plus("BREAK")
    elif (
        item.text == "that" and (left.has("FIGURE") or right.text == "in") and not right.has("TERM", "PLACE")
    ):
        return replace(item, roles=frozenset({"THAN"}))
    elif item.has("UP", "DOWN") and item.text.endswith("ed") and left.text in _OWNERS and right.has("TERM"):
        return replace(item, roles=frozenset({"NARROW"}))  # "the expanded unemployment rate"
    elif item.text == "to" and _opens_a_forecast(items, number):
        return item.plus("UNREAL")
    elif item.text == "'s" and left.text in ("it", "that", "there"):
        return item.plus("PRESENT")
    elif item.text in ("tops", "topped", "leads", "led") and is_group(near(rest, 0).place or ""):
        return item if near(rest, 1).has("AVERAGE", "RATE") else replace(item, roles=frozenset({"MOST"}))
    return item


def _opens_a_forecast(items: Sequence[Item], number: int) -> bool:
    """As in the headline "Inflation to hit 18%", but not in "it rose to reach 18%"."""
    verb = near(items, number + 1)
    is_verb = verb.has("UP", "DOWN", "MOMENT", "PASSING") or verb.text in _BARE_VERBS
    follows_one = any(
        item.has("UP", "DOWN") or item.text.startswith(("continu", "manag")) for item in items[:number]
    )
    return is_verb and not follows_one


def with_tag(items: Sequence[Item], number: int, tags: Sequence[str]) -> Item:
    """An unknown word that cannot narrow the measure is LOOSE: a verb or an adverb, but never a noun."""
    item, left, right = items[number], near(items, number - 1), near(items, number + 1)
    tag = tags[item.at]
    if item.roles or (item.is_name and tag.startswith(("NN", "JJ"))):
        return item
    if left.text in ("more", "less", "most", "least"):  # "more educated"
        return item
    describes = right.has("TERM", "PLACE", "PEOPLE", "AGENT") or not right.roles or right.text in _LANDS
    if tag.startswith("JJ") or (right.has("FIGURE", "MOST", "LEAST") and left.text in ("a", "an")):
        return item if describes else item.plus("RHETORIC")
    if tag.startswith("VB"):
        has_subject = not left.has("BREAK", "PLAIN") or left.text in ("to", "we", "they", "it")
        is_modifier = describes and right.roles and not (has_subject and tag in (*_FINITE, "VB"))
        # The tagger takes the "benefits" of "unemployment benefits rose" for a verb.
        is_compound = left.has("TERM") and not (
            right.text in _AFTER_A_VERB or right.has("FIGURE", "UP", "DOWN")
        )
        is_compound |= left.has("TERM") and tag != "VBD" and right.has("UP", "DOWN")
        if is_modifier or is_compound:
            return item
        return item.plus(
            "LOOSE", "VERB", *["PAST"] * (tag == "VBD"), *["MOMENT"] * (right.text in ("to", "past"))
        )
    if tag.startswith("RB") and item.text.endswith("ly"):
        return item.plus("RHETORIC")
    return item.plus("LOOSE") if tag.startswith(_FUNCTION_TAGS) else item
