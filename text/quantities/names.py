"""Bare numbers that count nothing: parts of names and codes, list numbers, ages and the pronoun "one"."""

from collections.abc import Sequence

from .candidate import Candidate
from .grammar import AUXILIARIES, DETERMINERS, PREPOSITIONS, is_content, looks_plural
from .numbers import is_digits
from .tokens import OPAQUE, Tokens, words

_LABELS = words(
    """section sec article art chapter clause paragraph page verse bill act law order rule resolution
    amendment proposition prop measure issue question title schedule form part phase stage step type category
    cat grade level tier class group zone sector ward district precinct room gate terminal platform route
    highway interstate flight channel episode season series version model windows iphone galaxy playstation
    xbox apollo boeing airbus area agenda project covid omega vitamin figure table size code no number # §
    day term pages scope round bowl"""
)
_CALLED = words("call dial text called calling calls helpline hotline whatsapp phone ext pin zip ring press")
_QUANTITY_PREFIXES = words("mid pre post early late under over top sub near to and or in of a age aged")
_BEFORE_PRONOUN = (DETERMINERS - {"a", "an"}) | words("which another last next new first loved little")
_AFTER_PRONOUN = (AUXILIARIES - {"is", "was"}) | words(
    "of who that which where 's i we you they he she knows"
)
_AFTER_TO_OR_FOR = words("u you me ur your my be see get go")  # as in "thanks 4 your help"
_STREETS = words("street st avenue ave road rd boulevard downing")
_AGE_WORDS = words("age aged ages")
_PEOPLE = words(
    "man woman boy girl children kids adults seniors teens teenagers men women anyone those people"
)
_SUBJECTS = words("i he she")
_VERBS = words("am 'm is 's was turned turns")
_OLDEST = 120


def is_in_code(tokens: Tokens, reading: Candidate) -> bool:
    """Whether it touches something that makes it a code: H1N1, F-35, 221B, 12/34/56."""
    first, stop = reading.first, reading.stop
    before, after = tokens[first - 1], tokens[stop]
    if is_digits(tokens[first]) and tokens.glued(first):
        if before.isalpha() or before in ("_", OPAQUE):
            return True
        if before in ("/", ":") and tokens.glued(first - 1) and is_digits(tokens[first - 2]):
            return True
    if tokens.hyphen(first - 1) and reading.kind == "count":
        stem = tokens[first - 2]
        if stem == OPAQUE or (stem.isalpha() and stem not in _QUANTITY_PREFIXES):
            return True
    if reading.kind not in ("count", "date") or not is_digits(tokens[stop - 1]):
        return False
    lettered = after.isalpha() and not (looks_plural(after) and len(after) > 4)  # "300jobs" lacks a space
    chained = after in ("/", ":") and tokens.glued(stop + 1) and is_digits(tokens[stop + 1])
    if tokens.glued(stop) and (lettered or chained or after == "_"):
        return reading.kind == "count" or stop == first + 1
    identifier = tokens[first].isdecimal() and (len(tokens[first]) > 9 or tokens[first].startswith("0"))
    return reading.kind == "count" and identifier and len(tokens[first]) > 1


def list_number(tokens: Tokens, count: Candidate, expected: int) -> int | None:
    """The item's number, if this opens an item of a list. `expected` would go on from the last item."""
    at, mark = count.first, tokens[count.stop]
    if not (
        len(tokens[at]) <= 2 and tokens[at].isdecimal() and count.stop == at + 1 and tokens.glued(at + 1)
    ):
        return None
    if mark not in (".", ")", "/", ":") or (is_digits(tokens[at + 2]) and tokens.glued(at + 2)):
        return None
    number = int(tokens[at])
    opens = tokens.opens_sentence(at) or (mark == ")" and tokens[at - 1] in (",", ";", "and"))
    return number if (opens or number == expected) and tokens[at + 2] else None


def is_name(tokens: Tokens, count: Candidate, tags: Sequence[str]) -> bool:
    """Whether a bare count is really a label ("Apollo 8") or a pronoun ("the one who")."""
    at, stop = count.first, count.stop
    word, before, after = tokens[at], tokens[at - 1], tokens[stop]
    if count.value is None or count.bound or "," in word:
        return False
    if stop > at + 1:  # "Law 92-313"
        return count.upper is not None and is_label(tokens, at - 1) and not looks_plural(after)
    if word in ("2", "4") and after in _AFTER_TO_OR_FOR and tokens[at - 1] not in PREPOSITIONS:
        return True
    if word.endswith(".0") and tokens.capitalised(at - 1):  # "Web 2.0"
        return True
    if word == "one" and _one_is_pronoun(tokens, at, tags):
        return True
    counts_things = count.value != 1 and _plural_follows(tokens, stop, tags)
    if word.isalpha() and tokens.capitalised(at) and not tokens.opens_sentence(at):
        return tokens.capitalised(at - 1) or tokens.capitalised(stop)
    if before == "." and tokens[at - 2] in ("no", "sec", "art", "prop", "r", "b", "s", "res"):
        return True
    if before in _LABELS:
        return (
            not counts_things
            or (tokens.capitalised(at - 1) and not tokens.opens_sentence(at - 1))
            or before in ("apollo", "boeing", "#")
        )
    if word.isalpha():
        return False
    if (before in _CALLED and not counts_things) or (word == "911" and tags[stop : stop + 1] != ["NNS"]):
        return True
    if tokens.capitalised(stop) and (after in _STREETS or tokens[stop + 1] in _STREETS):
        return True
    follows_name = at > 0 and tags[at - 1].startswith("NNP") and tokens.written(at - 1) != before
    if follows_name and tokens.capitals_mark_names and not tokens.opens_line(at):
        return not counts_things and after not in ("-", "to", "of", "times")
    return False


def is_label(tokens: Tokens, at: int) -> bool:
    return tokens[at] in _LABELS


def _plural_follows(tokens: Tokens, at: int, tags: Sequence[str]) -> bool:
    for place in range(at, min(at + 3, len(tokens))):
        if not is_content(tokens[place]):
            break
        if looks_plural(tokens[place]) and tags[place] != "VBZ":
            return True
    return False


def _one_is_pronoun(tokens: Tokens, at: int, tags: Sequence[str]) -> bool:
    before, after = tokens[at - 1], tokens[at + 1]
    if before in ("only", "exactly") and tokens[at - 2] != "the":
        return False
    if tokens.opens_sentence(at) and after in (",", "is", "was"):  # a speaker's list
        return True
    if (
        after in _AFTER_PRONOUN
        or tags[at] == "PRP"
        or after in ("thing", "point", "way", "hand", "day", "time")
    ):
        return True
    if tokens.hyphen(at + 1):
        return tokens[at + 2] in ("sided", "way", "off", "stop", "time", "size")
    if is_content(after):
        counts = tags[at + 1].startswith(("NN", "JJ"))
        return not counts and (before in _BEFORE_PRONOUN or (at > 0 and tags[at - 1].startswith("JJ")))
    return before in _BEFORE_PRONOUN or (at > 0 and tags[at - 1].startswith(("JJ", "VB")))


def mark_if_age(tokens: Tokens, count: Candidate) -> None:
    if count.kind == "count" and count.value and 0 < count.value <= _OLDEST and _is_age(tokens, count):
        count.kind, count.unit = "duration", "year"


def _is_age(tokens: Tokens, count: Candidate) -> bool:
    earlier, before, after = tokens[count.first - 2], tokens[count.first - 1], tokens[count.stop]
    if before in _AGE_WORDS or (earlier in _AGE_WORDS and before in ("of", "to", "from", "is", "at")):
        return True
    if tokens[count.stop - 1] in ("older", "younger") or tokens[count.first] in ("older", "younger"):
        return True
    if is_content(after):
        return False
    if before == "," and after == ",":  # "Ann Lee, 53, said"
        return earlier in _PEOPLE or tokens.capitalised(count.first - 2)
    if before in _PEOPLE:
        return count.bound not in (None, "about", "nearly") or tokens[count.first] == "between"
    return earlier in _SUBJECTS and before in _VERBS and after not in ("of", "in", "for")
