"""Whether a figure is a level or a change, and which way it went."""

from ...schemas.quantities import Direction
from .candidate import Candidate
from .grammar import is_content
from .tokens import Tokens, words


def _directions(up: str, down: str) -> dict[str, Direction]:
    rising: dict[str, Direction] = dict.fromkeys(up.split(), "up")
    return rising | dict.fromkeys(down.split(), "down")


MOVES = _directions(
    up="""up rise rises rose risen rising increase increases increased increasing grow grows grew grown
    growing growth jump jumps jumped climb climbs climbed soar soars soared soaring surge surges surged spike
    spikes spiked skyrocket skyrockets skyrocketed raise raises raised raising hike hikes hiked boost boosts
    boosted gain gains gained add adds added adding expand expands expanded expansion ballooned swelled""",
    down="""down fall falls fell fallen falling drop drops dropped dropping decrease decreases decreased
    decreasing decline declines declined declining cut cuts cutting reduce reduces reduced reducing reduction
    slash slashes slashed shrink shrinks shrank shrunk shrinking plunge plunges plunged plummet plummets
    plummeted lowers lowered lowering lose loses lost losing loss slump slumped tumbled sank dip dipped
    contracted shed""",
)
COMPARATIVES = _directions(
    up="more higher greater larger bigger faster longer older above extra additional warmer hotter richer",
    down="less fewer lower smaller slower shorter younger below cheaper cooler colder poorer",
)
_VERBS = MOVES | _directions(up="doubled tripled", down="lower halved")
_NOUNS = words(
    """rise increase increases growth jump surge spike raise hike boost gain expansion fall drop decrease
    decline cut cuts reduction loss slump dip"""
)
_PHRASAL = words(  # their "up" and "down" go nowhere
    """make makes made making set sets setting pick picked sign signed give gave given take takes took taken
    round rounded lock locked shut tore torn burned burnt gunned shot turned end ended racked back blew
    put puts serve served wake woke use used eat ate built build showed beat bought sat laid knocked"""
)
_CLAUSE_ENDS = frozenset({".", ";", "!", "?", ":", "but", "while", "and", "that", "who", "which", ""})
_REACH = 10


def add_movement(tokens: Tokens, reading: Candidate, previous: Candidate | None) -> None:
    before = tokens[reading.first - 1]
    if reading.kind == "multiple":
        _add_factor_movement(tokens, reading)
    elif tokens[reading.first] in ("above", "below") and before in _VERBS:  # "fell below 5%"
        reading.direction = _VERBS[before]
    elif direction := _named_after(tokens, reading) or _named_just_before(tokens, reading):
        reading.direction, reading.role = direction, "change"
    elif before in ("by", "to", "from") and (direction := _verb_before(tokens, reading.first - 1)):
        reading.direction = direction
        reading.role = "change" if before == "by" else "baseline" if before == "from" else "level"
    if previous and tokens[previous.first - 1] == "from" and before == "to":
        _join_move(previous, reading)


def _add_factor_movement(tokens: Tokens, reading: Candidate) -> None:
    stated = COMPARATIVES.get(tokens[reading.stop])
    if tokens[reading.stop - 1].endswith(("times", "fold", "x")):  # "fell threefold"
        stated = stated or _verb_before(tokens, reading.first, reach=3)
    shrinks = stated == "down" or (reading.value is not None and reading.value < 1)
    reading.direction, reading.role = "down" if shrinks else "up", "change"


def _join_move(start: Candidate, end: Candidate) -> None:
    """A move "from 3% to 5%" has a direction even with no verb."""
    if start.kind != end.kind or end.first - start.stop > 6 or start.value is None or end.value is None:
        return
    start.role, end.role = "baseline", "level"
    if start.value != end.value:
        start.direction = end.direction = "up" if end.value > start.value else "down"


def _named_after(tokens: Tokens, reading: Candidate) -> Direction | None:
    """As in "40% higher", "a $2bn tax cut"."""
    after = tokens[reading.stop]
    if after in COMPARATIVES and not (reading.kind == "measure" and after in ("above", "below")):
        return COMPARATIVES[after]
    if reading.kind in ("count", "duration") or after == "growth":  # a growth rate is a level of growth
        return None
    for at in (reading.stop, reading.stop + 1):
        if tokens[at] in _NOUNS and tokens[at] != "growth" and tokens[at + 1] not in ("to", "into", "below"):
            return MOVES[tokens[at]]
        if not is_content(tokens[at]):
            break
    return None


def _named_just_before(tokens: Tokens, reading: Candidate) -> Direction | None:
    """As in "rose 40%", "a fall of 3 points", "+5%"."""
    at = reading.first - 1
    word = tokens[at]
    if word == "+" and not tokens.glued(at):
        return "up"
    if word == "of":
        return MOVES[tokens[at - 1]] if tokens[at - 1] in _NOUNS else None
    if word in ("another", "a", "an"):
        at, word = at - 1, tokens[at - 1]
    if word.startswith("rais") and reading.kind not in ("percent", "percentage_points"):
        return None  # money or children were raised
    if reading.kind == "duration" and not word.startswith(("add", "lo", "gain")):
        return None
    if reading.kind in ("percent", "percentage_points") and is_content(word) and word not in _VERBS:
        return _verb_at(tokens, at - 1) if tokens[at - 1] not in _NOUNS - {"cut"} else None  # "cut taxes 5%"
    return _verb_at(tokens, at)


def _verb_at(tokens: Tokens, at: int) -> Direction | None:
    if tokens[at] in ("up", "down") and tokens[at - 1] in _PHRASAL:
        return None
    return _VERBS.get(tokens[at])


def _verb_before(tokens: Tokens, stop: int, reach: int = _REACH) -> Direction | None:
    for at in range(stop - 1, stop - 1 - reach, -1):
        if tokens[at] in _CLAUSE_ENDS and not (tokens[at] == "." and len(tokens[at - 1]) == 1):
            break
        if direction := _verb_at(tokens, at):
            return direction
    return None
