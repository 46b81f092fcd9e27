"""Gives each claim its verdict."""

from collections.abc import Sequence

from ..schemas import Claim, Topic, Verdict
from ..schemas.accounting import JUDGED
from ..schemas.base import now
from ..verification.verifier import Verifier
from .repeats import Knowledge, Remembering
from .stage import Routed, receipt

NUMBERS = "verify-numbers"
TEXT = "verify-text"


class Verify(Remembering[Claim]):
    def __init__(self, name: str, verifier: Verifier, repeat_cache: int = 0) -> None:
        super().__init__(
            _Judging(name, verifier),
            repeat_cache,
            lambda: Knowledge(verifier.revision(), verifier.singled_out()),
        )

    def verdicts(self, claims: Sequence[Claim]) -> list[Verdict]:
        return [record for _, record in self.process(claims) if isinstance(record, Verdict)]


class _Judging:
    def __init__(self, name: str, verifier: Verifier) -> None:
        self._name = name
        self._verifier = verifier

    def process(self, records: Sequence[Claim]) -> list[Routed]:
        outputs = []
        for claim, verdict in zip(records, self._verdicts(records), strict=True):
            outputs += [
                Routed(Topic.VERDICTS, verdict),
                receipt(claim, self._name, JUDGED, verdict.confidence),
            ]
        return outputs

    def _verdicts(self, claims: Sequence[Claim]) -> list[Verdict]:
        claims = self._verifier.resolved(claims)
        return [
            Verdict(
                **claim.origin(),
                id=claim.id,
                post_id=claim.post_id,
                post_key=claim.post_key,
                post_version=claim.post_version,
                text=claim.text,
                lang=claim.lang,
                resolved=claim.resolved,
                position=claim.position,
                previous=claim.previous,
                context=claim.context,
                checkworthiness=claim.checkworthiness,
                quantities=claim.quantities,
                decided_at=now(),
                verdict=finding.label,
                confidence=round(finding.confidence, 3),
                method=finding.method,
                review=finding.review,
                explanation=finding.explanation,
                evidence=finding.evidence,
                **finding.workings,
            )
            for claim, finding in zip(claims, self._verifier.verify(claims), strict=True)
        ]
