"""The `match` task: the fact-checks of a post."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ..claims.queries import SIGNATURE
from ..evidence.retrieval import Hit
from ..files import as_id, parse_date
from ..schemas import BadRecordError, Claim, SetupError
from ..streams.resources import Resources
from ..streams.settings import Settings
from ..verification.leads import LeadFinder
from ..verification.ranking import THOROUGH
from .cases import claim_of, own_evidence
from .examples import Example
from .metrics import Figure, mean_figure
from .task import Prediction, Predictor, Task


def signed(claim: Claim) -> Claim:
    """With the author and the day of an embedded tweet's signature, where the row gives none."""
    if not (signature := SIGNATURE.search(claim.text)):
        return claim
    day = None
    with suppress(BadRecordError):
        day = parse_date(signature[2])
    return claim.model_copy(
        update={"speaker": claim.speaker or signature[1], "posted_at": claim.posted_at or day}
    )


class Match(Task):
    """A row's score is the chance that its first fact-check is about it, and its label 1 from a half up."""

    batch_size = 64

    @contextmanager
    def predictor(self, method: str, settings: Settings) -> Iterator[Predictor]:
        if method != "default":
            raise SetupError(f"There is no match method {method!r}. Choose default.")
        with Resources(settings) as resources:
            yield lambda examples: [self._prediction(hits) for hits in self._ranked(examples, resources)]

    def _ranked(self, examples: Sequence[Example], resources: Resources) -> list[list[Hit]]:
        finder = LeadFinder(resources)
        rows = [(signed(claim_of(example)), own_evidence(example)) for example in examples]
        searching = [claim for claim, evidence in rows if evidence is None]
        if searching and not any(collection.fact_checks for collection in resources.index.collections()):
            raise SetupError("The index has no fact-checks. Add some with `claimstream evidence add PATH`.")
        searched = iter(finder.fact_checks(searching, THOROUGH))
        return [
            next(searched) if evidence is None else finder.fact_checks_among(claim, evidence)
            for claim, evidence in rows
        ]

    def _prediction(self, hits: Sequence[Hit]) -> Prediction:
        score = round(hits[0].score, 4) if hits else 0.0
        matches = list(dict.fromkeys(hit.entry.evidence.id for hit in hits))
        return {"label": int(score >= 0.5), "score": score, "matches": matches}

    def answer(self, example: Example) -> set[str | None]:
        matches = example.fields.get("matches")
        if not isinstance(matches, list) or not matches:
            raise BadRecordError('it needs "matches", a list of the ids of its fact-checks')
        return {as_id(match) for match in matches}

    def figures(self, answers: Sequence[Any], predictions: Sequence[Prediction]) -> list[Figure]:
        found = [
            [m in right for m in given["matches"]] for right, given in zip(answers, predictions, strict=True)
        ]
        precisions = [
            sum(sum(hits[:rank]) / rank for rank, hit in enumerate(hits, 1) if hit) / min(len(right), 5)
            for hits, right in zip(found, answers, strict=True)
        ]
        return [mean_figure("map_at_5", precisions), mean_figure("found_in_5", [any(hits) for hits in found])]
