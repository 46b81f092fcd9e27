"""A reviewer asks for more evidence on a claim."""

from typing import NamedTuple

from ..evidence.looking_further import Found, Searcher
from ..schemas import BadRecordError, Verdict
from ..streams.resources import Resources
from ..streams.upkeep.rechecking import Rechecking


class LookedFurther(NamedTuple):
    found: Found
    verdict: Verdict  # as it now stands


def look_further(resources: Resources, verdict_id: str) -> LookedFurther:
    """Search the services of the setting `look_further`, keep what is found, and check the claim again.

    Raises SetupError if that is off, BadRecordError if there is no such verdict, and UnavailableError if no
    service answers or, as BudgetSpentError, if the day's budget is spent.
    """
    searcher = Searcher(resources)
    if not (verdict := resources.store.get_verdicts([verdict_id]).get(verdict_id)):
        raise BadRecordError(f"There is no stored verdict with the id {verdict_id[:40]!r}.")
    found = searcher.search(verdict.resolved or verdict.text)
    if found.kept:
        Rechecking(resources).check([verdict])
    return LookedFurther(found, resources.store.get_verdicts([verdict_id]).get(verdict_id, verdict))
