"""Whether other words could make a claim one about something else.

Near the measure, a word that is not understood rules out any verdict. Further off, it rules out `refuted`.
"""

from itertools import pairwise

from ..measures import Measure
from .items import Clause, Item, before, near
from .times import is_window

_PREPOSITIONS = {"in", "for", "of", "at", "on", "by", "across", "within", "from", "to", "among", "per"}
_MAX_LOOSE_WORDS = 2
_NOT_STATES = ("unemployment", "population", "inflation")  # unlike "unemployed" and "out of work"
_WORKFORCE = ("workforce", "force")


def is_unexplained(item: Item) -> bool:
    return not item.has("OWN") and (not item.roles or item.has("TERM", "NARROW", "NEGATION", "UNREAL"))


def is_barred(clause: Clause, measure: Measure) -> bool:
    unexplained = [number for number, item in enumerate(clause) if is_unexplained(item)]
    if len(unexplained) > _MAX_LOOSE_WORDS or any(_is_attached(clause, number) for number in unexplained):
        return True
    return any(_narrows(clause, n) or _is_a_share_of_it(clause, n, measure) for n in range(len(clause)))


def is_doubtful(clause: Clause, following: Clause, measure: Measure) -> bool:
    counts_years = measure.unit.kind == "duration"
    for number, item in enumerate(clause):
        # "It swallowed 20%" gives no level, though "it suffered 20% inflation" does.
        takes_figure = item.has("FIGURE") and before(clause, number).has("LOOSE")
        is_object = (
            takes_figure and before(clause, number).has("VERB") and not near(clause, number + 1).has("OWN")
        )
        is_only_some = item.has("HEADCOUNT") and near(following, 0).text in ("with", "that", "which", "under")
        if is_unexplained(item) or item.has("DOUBT") or is_object or is_only_some:
            return True
    figures = [
        number
        for number, item in enumerate(clause)
        if item.has("FIGURE") and not item.is_ordinal and not is_window(clause, number, counts_years)
    ]
    return not all(any(map(_links, clause[first:second])) for first, second in pairwise(figures))


def _links(item: Item) -> bool:
    """Of two figures with no such word between them, one may qualify the other."""
    return item.text in ("from", "to", "at", "of") or item.has("THAN", "UP", "DOWN", "MOST", "LEAST")


def _narrows(clause: Clause, number: int) -> bool:
    """As in "Mexican Americans" and "household debt"."""
    item, right = clause[number], near(clause, number + 1)
    if item.has("DEMONYM") and near(clause, number - 1).text in ("our", "its", "their", "'s"):
        return not right.has("PEOPLE", "AGENT", "BREAK")
    if item.has("DEMONYM"):
        return near(clause, number + 1 + (right.text == "-")).has("DEMONYM")
    is_subject = right.text.startswith(("can ", "could ", "live", "spen"))
    is_owner = (right.has("OWN") and not is_subject) or right.text in ("'s", "'")
    return item.has("AGENT") and not item.has("OWN") and is_owner


def _is_a_share_of_it(clause: Clause, number: int, measure: Measure) -> bool:
    """As in "20% of the unemployed", "inflation hit 80% of us" and "$5bn into the economy"."""
    figure, link, rest = clause[number].quantity, near(clause, number + 1).text, clause[number + 2 :]
    if figure is None or not clause[number].has("FIGURE") or figure.kind in ("ordinal", "duration"):
        return False
    head = next((item for item in rest if not item.has("PLAIN", "PLACE")), None)
    is_of_it = head is not None and head.has("OWN") and bool(head.terms & measure.name.required)
    if link in ("into", "to", "from", "for", "on"):
        return is_of_it and measure.topic in ("GDP", "population")
    if link != "of" or any(item.text in ("'s", "'", "ours") for item in rest[-1:]):  # "a third of Spain's"
        return False
    if near(rest, 0).has("THAN"):  # "half of what it was"
        return False
    if figure.kind == "count":
        return is_of_it and measure.topic == "population"
    if not measure.is_volatile or any(item.text in _WORKFORCE for item in rest):
        return False
    states = [item for item in rest if item.has("OWN") and item.text not in _NOT_STATES]
    is_of_it = is_of_it and head is not None and head.text in ("unemployed", "jobless", *_NOT_STATES)
    return is_of_it or measure.topic == "inflation" or not states or any(item.text == "been" for item in rest)


def _is_attached(clause: Clause, number: int) -> bool:
    item, left, right = clause[number], near(clause, number - 1), near(clause, number + 1)
    if left.text in ("-", "'s", "'"):
        left = near(clause, number - 2).plus("OWN")
    if right.text in ("-", "'s", "'", "of"):
        return True
    return (
        bool(item.roles)
        or item.is_name
        or left.has("OWN", "FIGURE", "DEMONYM", "RATE", "MOST", "LEAST")
        or right.has("OWN", "PLACE")
        or before(clause, number).text in _PREPOSITIONS
    )


def doubt_from(aside: Clause, following: Clause) -> bool | None:
    """Whether a clause of other words could bear on the statement. None if it surely does."""
    words = [item for item in aside if not item.has("BREAK")]
    unexplained = [item for item in words if is_unexplained(item)]
    if aside[0].has("SOURCE") or not unexplained:
        return False
    if aside[0].text == "|" and not following:  # a hashtag
        return any(item.has("NARROW", "TERM") for item in unexplained)
    has_own_point = any(item.has("FIGURE", "PRESENT", "HOLDS", "PAST", "UP", "DOWN") for item in words)
    is_phrase = any(item.text in _PREPOSITIONS for item in words[:2]) and not aside[0].has("ANCHOR")
    opener, first = near(following, 0), near(following, 1)
    marks = ("TERM", "NARROW") if opener.text == "but" else ("TERM", "NARROW", "UNREAL")
    is_marked = any(item.has(*marks) for item in unexplained)
    if (is_phrase and not has_own_point) or any(item.text in ("if", "unless") for item in words):
        return None
    if is_marked and not has_own_point and not aside[0].has("ANCHOR") and len(words) < 5:
        return None
    if opener.text == "that":  # "the myth that", "the towns that have"
        return None if any(item.has("NEGATION", "UNREAL") for item in unexplained) else True
    is_heading = opener.text in (",", ":", ";", "(") and not has_own_point and not aside[0].has("ANCHOR")
    if is_heading and words[-1] in unexplained and words[-1].is_name and first.has("PLACE"):
        is_address = opener.text in (",", "(") and not first.has("DEMONYM")  # "Paris, France"
        return None if is_address else True
    return (is_marked and not has_own_point) or (is_heading and words[-1] in unexplained)
