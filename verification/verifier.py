"""Tries the methods from the most trustworthy down, and verifies a repeated claim once."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from ..schemas import Claim
from .finding import MAX_EVIDENCE, Case, Finding, Learning, Method
from .leads import LeadFinder

NO_METHOD = "none"


class Verifier:
    def __init__(
        self, leads: LeadFinder, methods: Sequence[Method], revision: Callable[[], str], repeat_cache: int = 0
    ) -> None:
        self.cache_hits = 0
        self._capacity = repeat_cache
        self._leads = leads
        self._methods = methods
        self._evidence_revision = revision
        self._cached_revision: list[str] = []
        self._cache: OrderedDict[Hashable, Finding] = OrderedDict()

    def verify(self, claims: Sequence[Claim]) -> list[Finding]:
        if not self._capacity:
            return self.judge(self._leads.cases(claims))
        if (revision := [self._evidence_revision(), *self._catch_up()]) != self._cached_revision:
            self._cache.clear()
            self._cached_revision = revision
        keys = [_all_that_bears_on(claim) for claim in claims]
        fresh = {key: claim for key, claim in zip(keys, claims, strict=True) if key not in self._cache}
        if fresh:
            self._cache.update(zip(fresh, self._judge(self._leads.cases(list(fresh.values()))), strict=True))
        self.cache_hits += len(claims) - len(fresh)
        findings = [self._cache[key] for key in keys]
        for key in keys:
            self._cache.move_to_end(key)
        while len(self._cache) > self._capacity:
            self._cache.popitem(last=False)
        return findings

    def judge(self, cases: Sequence[Case]) -> list[Finding]:
        self._catch_up()
        return self._judge(cases)

    def _catch_up(self) -> list[str]:
        return [method.catch_up() for method in self._methods if isinstance(method, Learning)]

    def _judge(self, cases: Sequence[Case]) -> list[Finding]:
        findings: list[list[Finding]] = [[] for _ in cases]
        undecided = list(range(len(cases)))
        for method in self._methods:
            if not undecided:
                break
            for number, finding in zip(undecided, method.decide([cases[n] for n in undecided]), strict=True):
                if finding and all(finding.label != earlier.rules_out for earlier in findings[number]):
                    findings[number].append(finding)
            undecided = [n for n in undecided if not any(map(_settles, findings[n]))]
        return [
            _with_leads(_merged(each or [_open(case)]), case)
            for each, case in zip(findings, cases, strict=True)
        ]


def _settles(finding: Finding) -> bool:
    return finding.label != "unverified" or finding.is_final


def _merged(findings: Sequence[Finding]) -> Finding:
    """The one that settles the claim, or else the first, with the workings of them all."""
    workings = {name: shown for finding in findings for name, shown in finding.workings.items() if shown}
    return replace(next(filter(_settles, findings), findings[0]), workings=workings)


def _all_that_bears_on(claim: Claim) -> Hashable:
    return claim.text, claim.context, claim.previous, claim.speaker, claim.place, claim.day


def _open(case: Case) -> Finding:
    if case.fact_checks or case.passages:
        explanation = "The closest evidence does not settle this claim."
    else:
        explanation = "No evidence on this claim was found."
    return Finding("unverified", 0.0, NO_METHOD, explanation)


def _with_leads(finding: Finding, case: Case) -> Finding:
    """What decided comes first, and the closest other evidence fills the list."""
    shown = {(evidence.id, evidence.title): evidence for evidence in finding.evidence}
    for hit in sorted([*case.fact_checks, *case.passages], key=lambda hit: -hit.score):
        shown.setdefault((hit.entry.evidence.id, hit.entry.evidence.title), hit.entry.evidence)
    others = list(shown.values())[len({(evidence.id, evidence.title) for evidence in finding.evidence}) :]
    return replace(
        finding,
        method=NO_METHOD if finding.label == "unverified" and not finding.review else finding.method,
        evidence=(*finding.evidence, *others)[:MAX_EVIDENCE],
    )
