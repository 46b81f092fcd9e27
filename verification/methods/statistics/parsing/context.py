"""The place and time of a statement that gives none: those of its post, unless other words cast doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from .....evidence.statistics.places import place_key
from .....evidence.statistics.series import NOWHERE
from .....schemas import Claim
from .....text.quantities.tokens import words
from ..measures import Measure
from .clauses import Statement
from .items import Item
from .times import NOW, Times, times_of

_PAST_FORMS = words("hit rose fell grew had shrank overtook lost cut sank slid leapt shot took brought drove")
_PERFECT = ("has", "have", "'ve", "hasn", "haven")
_OF_EXPERIENCE = words("been had seen faced endured suffered experienced witnessed recorded enjoyed")


@dataclass(frozen=True)
class Context:
    measure: Measure
    place: str
    today: date | None
    # The sentence before may have named another place or a date, or narrowed the subject to a part.
    is_place_doubtful: bool
    is_time_doubtful: bool
    is_narrowed: bool


def context_of(claim: Claim, previous: Sequence[Item], measure: Measure) -> Context:
    place = place_key(claim.place or NOWHERE)
    place = next((each for each in measure.figures if each.lower() == place.lower()), place)
    others = [item for item in previous if not measure.name.includes(item)]
    is_of_goods = measure.topic == "prices" and any(item.may_name_a_measure for item in others)
    return Context(
        measure,
        NOWHERE if NOWHERE in measure.figures else place,
        claim.day,
        is_place_doubtful=any(item.place not in (None, place) or _is_unknown_name(item) for item in previous),
        is_time_doubtful=any(item.has("DATE", "UNREAL") for item in previous),
        is_narrowed=is_of_goods or any(item.has("NARROW", "BASIS") for item in others),
    )


def _is_unknown_name(item: Item) -> bool:
    return item.is_name and not item.roles and (item.at > 0 or item.tag.startswith("NNP"))


def unsaid_place(statement: Statement, context: Context) -> tuple[str | None, bool]:
    """The place, if there is any telling, and whether it is a guess."""
    if elsewhere := {item.place for clause in statement.asides for item in clause if item.place}:
        return elsewhere.pop() if len(elsewhere) == 1 else None, True
    if any(not item.roles for clause in statement.core for item in clause):
        return None, True  # the unknown word may be the place
    others = [item for clause in statement.asides if not clause[0].has("ANCHOR", "SOURCE") for item in clause]
    may_name_one = any(item.has("NARROW") or _is_unknown_name(item) for item in others)
    return context.place, may_name_one or context.is_place_doubtful or _propositions_elsewhere(statement)


def _propositions_elsewhere(statement: Statement) -> bool:
    """As in "their inflation", "in that country" and "a market with a GDP of"."""
    said = [item for clause in statement.core for item in clause]
    lead = said[: next((number for number, item in enumerate(said) if item.has("OWN")), 0)]
    name = (clause for clause in statement.core if any(item.has("OWN") for item in clause))
    opener = next(name, said)[0]
    is_relative = opener.text in ("with", "which") and any(
        each[0].at < opener.at for each in statement.asides
    )
    is_that_one = any(
        one.text == "that" and other.text in ("country", "nation") for one, other in pairwise(lead)
    )
    is_theirs = any(
        item.text in ("their", "they", "its", "your") or (item.text, following.text) == ("you", "have")
        for item, following in pairwise(said[: len(lead) + 1])
    )
    return is_relative or is_that_one or is_theirs


def is_present(said: Sequence[Item]) -> bool:
    is_news = any(
        one.text == "just" and other.has("MOMENT", "UP", "DOWN", "PASSING") for one, other in pairwise(said)
    )
    return is_news or any(
        item.has("PRESENT", "NOW") or item.text in (*_PERFECT, "country of", "nation of", "there are")
        for item in said
    )


def is_past(said: Sequence[Item]) -> bool:
    verbs = [
        item
        for item in said
        if not item.has("PLACE", "RHETORIC") and (item.has("PAST") or not item.has("OWN"))
    ]
    has_form = any(item.has("PAST") or item.text in _PAST_FORMS or item.text.endswith("ed") for item in verbs)
    return has_form and not is_present(said)


def unsaid_time(said: Sequence[Item], statement: Statement, context: Context) -> tuple[Times, bool]:
    """The time, and whether it is a guess."""
    dated = [clause for clause in statement.asides if any(item.has("DATE") for item in clause)]
    is_anchored = any(clause[0].has("ANCHOR") for clause in (*statement.asides, *statement.core))
    if len(dated) == 1 and not is_present(said):
        times = times_of(dated[0], context.today)
        is_sure = dated[0][0].text in ("under", "during")  # "under Obama in 2009"
        return Times(at=times.at, is_unplaced=times.is_unplaced or not times.at), not is_sure
    if is_past(said):
        has_base = any(item.text == "since" for item in said)
        return Times(at=NOW, is_unplaced=is_anchored or bool(dated)), not has_base
    is_doubtful = context.is_time_doubtful and not is_present(said)
    # "According to the 1992 census, the population is" speaks of 1992.
    is_doubtful |= any(not clause[0].has("ANCHOR") for clause in dated)
    is_doubtful |= any(item.text == "census" for clause in statement.asides for item in clause)
    return Times(at=NOW), is_doubtful or _may_be_of_any_time(said, context.measure, is_anchored)


def _may_be_of_any_time(said: Sequence[Item], measure: Measure, is_anchored: bool) -> bool:
    """Words that are not in the past tense, yet need not be of the present."""
    texts = {item.text for item in said}
    if any(item.has("NOW", "STREAK") for item in said) or "since" in texts:
        return False
    is_perfect = not texts.isdisjoint(_PERFECT)
    is_experience = not texts.isdisjoint(_OF_EXPERIENCE) and not any(
        item.has("UP", "DOWN", "PRESENT") for item in said
    )
    is_rate = measure.is_volatile or measure.is_growth
    has_verb = (
        is_present(said) or "at" in texts or any(item.has("UP", "DOWN", "MOMENT", "THAN") for item in said)
    )
    return (
        (is_perfect and (is_experience or (is_anchored and any(item.has("MOMENT") for item in said))))
        or (is_rate and (not has_verb or "peak" in texts or any(_is_mean(said, n) for n in range(len(said)))))
        or (is_anchored and measure.topic == "inflation")  # perhaps over a whole term
    )


def _is_mean(said: Sequence[Item], number: int) -> bool:
    """As in "the average rate is 5%", but not "above the EU average"."""
    return said[number].has("AVERAGE") and not any(item.has("THAN", "FIGURE") for item in said[:number])
