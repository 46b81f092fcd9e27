"""The remarks that people put before and after a claim, and which of them call it false."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...models.lexicon import Lexicon
from .spelling import words_in
from .word_lists import CHATTER, FUNCTION_WORDS, INTERJECTIONS, NEGATION, PERSONAL, QUALIFIERS

FEWEST_WORDS = 3  # of a claim
EMPTY = CHATTER | FUNCTION_WORDS | INTERJECTIONS
_LONGEST = 12  # words
_MOST_UNKNOWN = 3


def _cues(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_BREAK = re.compile(r"((?:[,;:!?]|\.\.+|(?<=[a-z]{3})\.)+[\"')\]]*\s+|\s+[-|/>]+\s+|--+|\s+[(\[]|[)\]]\s+)")
_SAYING = _cues(r"""
    ^(.{0,70}?\b(?:(?<=\s)that|knows?|believe|(?:heard?|read|learn(?:ed|t))(?!\ (?:on|from|about|at)\b)
      |say(?:s|ing)?|said|(?:told|tells|telling)\ (?:me|us|you)|think|(?:turns|found)\ out|shows?|proves?
      |confirms?|confirmed|remember|reminder|swears|insists|reali[sz]e|forget|missed\ it|in\ fact|just\ in
      |(?:truth|fact|word|thing)\ is|breaking\ news|fun\ fact|wake\ up(?:\ people)?
    ))\s+(?:that\s+)?
""")
_SIGN_OFF = _cues(r"""
    \s+(?:(?:and|but|so|yet|according\ to|(?:this|that|it|which)\ is)\s.*|wake\ up.*|just\ saying
      |(?:please\ )?share(?:\ this.*)?|look\ it\ up|think\ about\ it|let\ that\ sink\ in|pass\ it\ on
      |spread\ the\ word|do\ your\ (?:own\ )?research
    )$
""")
UNTRUE = r"""(?:false(?:ly)?|fake(?:\ news)?|hoax|myths?|debunk\w*|untrue|baseless|bogus|incorrect|made\ up
    |(?:mis|dis)information|misconception|(?<!not\ )(?<!gonna\ )(?<!to\ )lies?)"""
_DENIAL = _cues(rf"""
    \b(?:(?<!not\ )(?<!not\ a\ )(?<!no\ ){UNTRUE}|not\ (?:\w+\ )?(?:true|correct|the\ case)|never\ happened
      |(?:no|zero)\ (?:\w+\ )?(?:evidence|proof|truth)|(?<!can\ )(?<!will\ )(?<!would\ )not\ (?:believe|think)
      |stop\ (?:saying|spreading|claiming)|(?<!no\ )doubt\ that
    )\b
""")
# These may deny the claim, or only deplore what it tells.
_DOUBT = _cues(r"""
    \b(?:wrong|nonsense|rubbish|bullshit|bs|nope|unlikely|doubtful|misleading|unproven|disprove[dn]|refuted
      |satire|parody|rumou?rs?
    )\b
""")
_JUDGEMENT = _cues(r"^\W*(?:it|there)\ (?:is|was)\b")  # "it is impossible that"


class Cut(NamedTuple):
    rest: str
    aside: str
    place: Literal["joined", "heading", "before", "after"]


def denies(aside: str) -> bool:
    return bool(_DENIAL.search(aside))


def without_an_aside(text: str, lexicon: Lexicon) -> Cut | None:
    """The surest first: with "they say" gone, "they say last year," cannot pass for a lead-in."""
    for cut in sorted(_cuts(text), key=lambda cut: _substance(cut.aside)):
        # "That is false, the tax rose" says that it did rise.
        is_unclear = _may_deny(cut.aside, lexicon) or (cut.place == "before" and denies(cut.aside))
        if not is_unclear and is_aside(cut.aside, lexicon) and _substance(cut.rest) > _substance(cut.aside):
            return cut
    return None


def main_clauses(text: str, lexicon: Lexicon) -> list[str]:
    """What is left without a clause that could be a remark. It may not be a whole claim."""
    return [
        cut.rest
        for cut in _clause_cuts(text)
        if not (denies(cut.aside) or _may_deny(cut.aside, lexicon) or NEGATION.search(cut.aside))
        and not _bears_on_the_claim(words_in(cut.aside), lexicon)
        and len(words_in(cut.aside)) <= min(_LONGEST, len(words_in(cut.rest)))
        and len(words_in(cut.rest)) >= FEWEST_WORDS
    ]


def is_aside(text: str, lexicon: Lexicon) -> bool:
    words = words_in(_DENIAL.sub(" fact ", text))
    if len(words) > _LONGEST:
        return False
    if not (unknown := _substance(text)):
        return True
    signs = sum(word in CHATTER or word in PERSONAL for word in words)
    return unknown <= min(signs + (signs > 1), _MOST_UNKNOWN) and not _bears_on_the_claim(words, lexicon)


def _may_deny(aside: str, lexicon: Lexicon) -> bool:
    if _DOUBT.search(aside) or (_JUDGEMENT.match(aside) and _substance(aside)):
        return True
    if len(words := words_in(aside)) > _LONGEST:
        return False
    meant = (other for word in words if word not in lexicon for other in lexicon.corrections(word))
    return any(other == "not" or denies(other) for other in meant)


def _bears_on_the_claim(words: list[str], lexicon: Lexicon) -> bool:
    is_limit = any(word in QUALIFIERS for word in words[: 1 + (words[:1] in (["but"], ["and"]))])
    return is_limit or any(lexicon.name(word) or not word.isalpha() for word in words if word not in EMPTY)


def _cuts(text: str) -> Iterator[Cut]:
    words, cuts = text.split(), []
    if saying := _SAYING.match(text):
        cuts.append(Cut(text[saying.end() :], saying[1], "joined"))
    if sign_off := _SIGN_OFF.search(text):
        cuts.append(Cut(text[: sign_off.start()], sign_off[0], "after"))
    if words and words[0].lower() in INTERJECTIONS:
        cuts.append(Cut(" ".join(words[1:]), "", "before"))
    if words and words[-1].lower().strip(".!?") in INTERJECTIONS - {"well", "so", "ok", "okay", "yes"}:
        cuts.append(Cut(" ".join(words[:-1]), "", "after"))
    return (cut for cut in (*cuts, *_clause_cuts(text)) if len(words_in(cut.rest)) >= FEWEST_WORDS)


def _clause_cuts(text: str) -> list[Cut]:
    if len(parts := _BREAK.split(text)) == 1:
        return []
    first = Cut("".join(parts[2:]), parts[0], "heading" if ":" in parts[1] else "before")
    return [first, Cut("".join(parts[:-2]), parts[-1], "after")]


def _substance(text: str) -> int:
    return sum(word not in EMPTY for word in words_in(_DENIAL.sub("", text)))
