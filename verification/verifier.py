"""Tries the methods from the most trustworthy down, and verifies a repeated claim once."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from ..schemas import Claim
from ..schemas.matches import Stance
from .dependencies import Dependencies
from .finding import MAX_EVIDENCE, Case, Finding, Learning, Method
from .leads import LeadFinder
from .reach import NO_METHOD, NOTHING_FOUND, turned_off, with_leads, within_reach

_NOT_ASSERTED = {
    "denies": "The post denies this sentence or mocks it, so it gets no verdict.",
    "discusses": "The post asks about this sentence or reports it, and does not assert it.",
}


class Verifier:
    def __init__(self, dependencies: Dependencies, methods: Sequence[Method], repeat_cache: int = 0) -> None:
        self.cache_hits = 0
        self._capacity = repeat_cache
        self._dependencies = dependencies
        self._leads = LeadFinder(dependencies)
        self._methods = methods
        self._cached_revision: list[str] = []
        self._cache: OrderedDict[Hashable, Finding] = OrderedDict()

    def resolved(self, claims: Sequence[Claim]) -> list[Claim]:
        return self._dependencies.resolver.resolved(claims)

    def verify(self, claims: Sequence[Claim]) -> list[Finding]:
        if not self._capacity:
            return self.judge(self._leads.cases(claims))
        if (revision := [self._dependencies.index.revision(), *self._catch_up()]) != self._cached_revision:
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


def _all_that_bears_on(claim: Claim) -> Hashable:
    around = claim.resolved, claim.context, claim.previous, claim.parent
    return claim.text, claim.lang, around, claim.speaker, claim.place, claim.day
