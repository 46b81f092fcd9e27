"""Tries the methods from the most trustworthy down."""

from collections.abc import Sequence
from dataclasses import replace

from ..schemas import Claim
from ..schemas.matches import Stance
from .dependencies import Dependencies
from .finding import MAX_EVIDENCE, Case, Finding, Learning, Method
from .leads import LeadFinder
from .methods.rulings import Rulings
from .reach import NO_METHOD, NOTHING_FOUND, turned_off, with_leads, within_reach

_NOT_ASSERTED = {
    "denies": "The post denies this sentence or mocks it, so it gets no verdict.",
    "discusses": "The post asks about this sentence or reports it, and does not assert it.",
}


class Verifier:
    def __init__(self, dependencies: Dependencies, methods: Sequence[Method]) -> None:
        self._dependencies = dependencies
        self._leads = LeadFinder(dependencies)
        self._methods = methods

    def resolved(self, claims: Sequence[Claim]) -> list[Claim]:
        return self._dependencies.resolver.resolved(claims)

    def revision(self) -> tuple[str, ...]:
        """Changes whenever a claim's finding might: with the evidence, the rulings or the examples."""
        return self._dependencies.index.revision(), *self._catch_up()

    def singled_out(self) -> frozenset[str]:
        """As of the last revision, the keys of the posts whose findings may not be those of their copies."""
        rulings = (method for method in self._methods if isinstance(method, Rulings))
        return frozenset().union(*(method.singled_out() for method in rulings))

    def verify(self, claims: Sequence[Claim]) -> list[Finding]:
        return self.judge(self._leads.cases(claims))

    def judge(self, cases: Sequence[Case]) -> list[Finding]:
        self._catch_up()
        return self._judge(cases)

    def _catch_up(self) -> list[str]:
        return [method.catch_up() for method in self._methods if isinstance(method, Learning)]

    def _judge(self, cases: Sequence[Case]) -> list[Finding]:
        findings = [
            [] if self._leads.is_in_use(each.claim.lang) else [turned_off(each.claim.lang)] for each in cases
        ]
        undecided = [number for number, each in enumerate(findings) if not each]
        for method in self._methods:
            asked = {n: case for n in undecided if (case := within_reach(cases[n], method.name))}
            if not asked:
                continue
            for number, finding in zip(asked, method.decide(list(asked.values())), strict=True):
                if finding and all(finding.label != earlier.rules_out for earlier in findings[number]):
                    findings[number].append(finding)
            undecided = [n for n in undecided if not any(map(_settles, findings[n]))]
        merged = list(map(_merged, findings))
        # Evidence can say that a sentence is false, but not that the post meant it.
        unread = [n for n, each in enumerate(merged) if each.label != "unverified" and not each.is_asserted]
        if unread:
            stances = self._dependencies.comparer.stances([cases[n].claim for n in unread])
            for number, stance in zip(unread, stances, strict=True):
                merged[number] = _given(stance, merged[number])
        return list(map(with_leads, merged, cases))


def _settles(finding: Finding) -> bool:
    return finding.label != "unverified" or finding.is_final


def _merged(findings: Sequence[Finding]) -> Finding:
    """The one that settles the claim, or else the first, with the workings and the evidence of them all."""
    if not findings:
        return NOTHING_FOUND
    main = next(filter(_settles, findings), findings[0])
    shown = {(each.id, each.title) for each in main.evidence}
    others = {(each.id, each.title): each for finding in findings for each in finding.evidence}
    return replace(
        main,
        method=NO_METHOD if main.label == "unverified" and not main.review else main.method,
        workings={name: each for finding in findings for name, each in finding.workings.items() if each},
        evidence=(*main.evidence, *(each for key, each in others.items() if key not in shown))[:MAX_EVIDENCE],
    )


def _given(stance: Stance, finding: Finding) -> Finding:
    if stance == "asserts":  # it may still deny a checked claim, which is the stance that counts
        return replace(finding, workings={"stance": stance, **finding.workings})
    workings = {**finding.workings, "stance": stance}
    return Finding("unverified", 0.0, NO_METHOD, _NOT_ASSERTED[stance], finding.evidence, workings)
