"""Fractions, multiples and ranks."""

from decimal import Decimal

from .candidate import Candidate
from .grammar import DETERMINERS, is_content
from .movement import COMPARATIVES, MOVES
from .names import is_label
from .numbers import CARDINALS, ORDINALS, is_digits, read_number, read_ordinal, read_part
from .tokens import Tokens, words
from .units import read_unit

_FACTORS = {
    word: Decimal(factor)
    for factor, listed in {
        "0.5": "halve halves halved halving",
        "2": "double doubles doubled doubling twice",
        "3": "triple triples tripled tripling treble trebled trebling thrice",
        "4": "quadruple quadruples quadrupled quadrupling",
        "5": "quintuple quintupled",
        "100": "hundredfold",
        "1000": "thousandfold",
    }.items()
    for word in listed.split()
} | {f"{word}fold": Decimal(value) for word, value in CARDINALS.items()}
_NOT_MULTIPLIED = words(
    """down standard standards digit digits figures check checked checking decker murder homicide whammy dip
    agent edged jeopardy talaq vaccinated jabbed dose blind crown jump lock mutant bed room engine taxation
    counting counted cross a"""
)
_COMPARED = words("as the what their its his her our your those")
_AFTER_THAT = words("of in for much many amount number figure rate size level sum")
_REPEATABLE_ACTS = ("rais", "hik", "cut", "lower", "los", "add", "slash", "boost")  # "raised taxes 9 times"
_NOT_RANKED = words(
    """lady ladies amendment amendments responder responders party parties world aid hand class nations
    reich thought thoughts coming minister family cousin name names degree street avenue circuit"""
)
_NOT_SHARED = words("first second other better latter last 1st 2nd st nd")
RATIO_WORDS = frozenset({*_FACTORS, *ORDINALS, "no", "number", "#"})


def read_ratio(tokens: Tokens, at: int) -> Candidate | None:
    """Such as "one in five", "3 out of every 10" and "doubled"."""
    if tokens[at] in _FACTORS:
        return _read_factor_word(tokens, at)
    number = read_number(tokens, at)
    if number is None:
        return None
    after = tokens.past_hyphen(number.stop)
    link = tokens[after]
    if link == "out" and tokens[tokens.past_hyphen(after + 1)] == "of":
        after = tokens.past_hyphen(after + 1)
    elif link not in ("in", "of"):
        return None
    every = tokens[after + 1] == "every"
    whole = read_number(tokens, tokens.past_hyphen(after + 1 + every))
    if whole is None or not 0 < number.value <= whole.value or (link == "of" and not every):
        return None
    if link == "in" and not every:
        is_round = whole.value <= 10 or whole.value % 10 == 0 or number.value == 1
        is_year = tokens[whole.stop - 1].isdecimal() and 1900 <= whole.value <= 2100
        if is_year or not is_round or read_unit(tokens, tokens.past_hyphen(whole.stop)):
            return None
    return Candidate(at, whole.stop, "fraction", number.value / whole.value, precision=None)


def multiply_if_times(tokens: Tokens, count: Candidate) -> None:
    """Turns the count in "3 times higher", "3x" and "three-fold" into a multiple."""
    at = tokens.past(tokens.past_hyphen(count.stop), "of")
    word = tokens[at]
    by_sign = word in ("x", "×") and not is_digits(tokens[at + 1])
    compares = word == "times" and _compares(tokens, count.first, at + 1)
    if count.kind == "count" and (word == "fold" or by_sign or compares):
        count.kind, count.stop = "multiple", at + 1


def read_fraction(tokens: Tokens, at: int) -> Candidate | None:
    part = read_part(tokens, at)
    if part is None or tokens[at - 1] in _NOT_SHARED:
        return None
    after = tokens[part.stop]
    if tokens.hyphen(part.stop) or after in ("mast", "staff", "time", "brother", "sister", "marathon"):
        return None
    if tokens[at] in ("a", "an") and is_content(after) and after not in COMPARATIVES:
        ranks = tokens[part.stop - 1] in ORDINALS  # "a third term"
        if ranks and not after.endswith("ed"):
            return None
    if (
        tokens[at].isdecimal()
        and after != "of"
        and (int(tokens[at + 2]) > 10 or tokens.opens_line(at) or tokens[at - 1] == "on")
    ):
        return None  # a day of the month, or a post's place in a thread
    if tokens[at] == "half" and tokens[at - 1] == "in":
        return Candidate(at, part.stop, "fraction" if after == "of" else "multiple", part.value)
    return Candidate(at, part.stop, "fraction", part.value)


def read_rank(tokens: Tokens, at: int) -> Candidate | None:
    word, before = tokens[at], tokens[at - 1]
    if word in ("no", "number", "#"):
        number_at = tokens.past(at + 1, ".")
        number = read_number(tokens, number_at)
        named = tokens.capitalised(at - 1) and not tokens.opens_sentence(at - 1)
        labelled = named or is_label(tokens, at - 1)  # "Order No. 5"
        if number is None or labelled or number.value > 200 or (word == "no" and tokens[number_at].isalpha()):
            return None
        if tokens[number.stop] == "," and (before == "," or tokens.opens_sentence(at)):
            return None  # a speaker's list
        if tokens[number.stop] == "%" or (word == "no" and number_at == at + 1 and number.value != 1):
            return None
        return Candidate(at, number.stop, "ordinal", number.value)
    found = read_ordinal(tokens, at)
    if found is None:
        return None
    place, stop = found
    after = tokens[tokens.past_hyphen(stop)]
    named = tokens.capitalised(at) and not tokens.opens_sentence(at)
    if tokens[at - 1] == "/" or after in _NOT_RANKED or named or (tokens.opens_sentence(at) and after == ","):
        return None
    if word == "second" and (
        before in ("per", "every", "split", "another") or (before == "a" and not is_content(after))
    ):
        return None
    if word == "first" and _first_is_adverb(tokens, at):
        return None
    return Candidate(at, stop, "ordinal", Decimal(place))


def _first_is_adverb(tokens: Tokens, at: int) -> bool:
    before, after = tokens[at - 1], tokens[at + 1]
    if (tokens[at - 2], before, after) == ("in", "the", "place"):
        return True
    if before in DETERMINERS or before in ("very", "ranks", "ranked", "rank", "finished", "'"):
        return False
    if after in ("time", "place", "-", "ever") or (after == "in" and before in ("is", "are", "was", "'re")):
        return False
    return not is_content(after) or after.endswith("ed") or before in ("i", "we", "he", "she", "they", "you")


def _read_factor_word(tokens: Tokens, at: int) -> Candidate | None:
    word = tokens[at]
    if word in ("twice", "thrice"):
        if _compares(tokens, at, at + 1):
            return Candidate(at, at + 1, "multiple", _FACTORS[word])
        return Candidate(at, at + 1, "count", _FACTORS[word], precision=Decimal(1), counted="times")
    idiom = tokens[at + 1] in _NOT_MULTIPLIED and (word.endswith("le") or tokens[at + 1] == "down")
    named = tokens.capitalised(at) and not tokens.opens_sentence(at)
    if idiom or named or tokens.hyphen(at + 1) or tokens[at - 1] in ("body", "two", "both"):
        return None
    return Candidate(at, at + 1, "multiple", _FACTORS[word])


def _compares(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether "three times" is a factor, and not three occasions."""
    after = tokens[stop]
    if after == "that":  # "twice that of France", but "the four times that he ran"
        return tokens[stop + 1] in _AFTER_THAT or not tokens[stop + 1].isalpha()
    if after in COMPARATIVES or after in _COMPARED or tokens[stop + 1] == "than":
        return True
    moves = [word for back in (1, 2, 3) if (word := tokens[first - back]) in MOVES]
    if not moves or after in ("a", "per"):
        return False
    return tokens[first - 1] == "by" or not moves[0].startswith(_REPEATABLE_ACTS)
