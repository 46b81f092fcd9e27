"""What a rule would have sent, from the verdicts as they are stored now."""

from bisect import bisect_right, insort
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice

from ..schemas import BadRecordError, Verdict
from ..schemas.alerts import Alert, Preview, Rule, Spread
from ..schemas.narratives import HOUR
from ..store.search import EVERYTHING, stance_of
from .matching import RuleMatcher, fits, search_for
from .records import Dependencies, narrative_of

MAX_EXAMINED = 100_000
MAX_ENCODED = 3_000
MAX_ALERTS = 1_000
_BATCH = 256


@dataclass
class _Sightings:
    times: list[datetime] = field(default_factory=list)
    posts: set[str] = field(default_factory=set)
    authors: set[str] = field(default_factory=set)
    decided: Verdict | None = None

    def add(self, verdict: Verdict) -> tuple[Verdict, Spread]:
        """The verdict that a surge would show, and the spread so far."""
        if verdict.post_key not in self.posts:
            self.posts.add(verdict.post_key)
            insort(self.times, verdict.posted_at or verdict.seen_at)
        self.authors.update(filter(None, [verdict.author_id or verdict.author or verdict.speaker]))
        if verdict.verdict != "unverified" and stance_of(verdict) == "asserts":
            self.decided = verdict
        rate = len(self.times) - bisect_right(self.times, self.times[-1] - HOUR)
        return self.decided or verdict, Spread(count=len(self.times), authors=len(self.authors), rate=rate)


def preview(dependencies: Dependencies, rule: Rule, since: datetime, until: datetime) -> Preview:
    since, until = (moment.replace(tzinfo=moment.tzinfo or UTC) for moment in (since, until))
    if since >= until:
        raise BadRecordError("The period to preview must start before it ends.")
    search = EVERYTHING if rule.surge else search_for(rule)  # a surge counts the posts that do not fit, too
    verdicts = dependencies.store.matching(replace(search, since=since, until=until))
    sightings: dict[str, _Sightings] = defaultdict(_Sightings)
    matcher, examined = RuleMatcher(dependencies), 0
    alerts: dict[str, Alert] = {}
    while batch := list(islice(verdicts, _BATCH)):
        if examined >= MAX_EXAMINED or matcher.encoded >= MAX_ENCODED or len(alerts) >= MAX_ALERTS:
            break
        examined += len(batch)
        found: list[tuple[Verdict, Spread | None, datetime]] = []
        for seen in batch:
            if narrative_of(seen) not in alerts:
                verdict, spread = sightings[narrative_of(seen)].add(seen) if rule.surge else (seen, None)
                if fits(rule, verdict) and (spread is None or spread.rate >= (rule.surge or 0)):
                    found.append((verdict, spread, seen.seen_at))
        on_topic = {each.id for each in matcher.on_topic(rule, [verdict for verdict, _, _ in found])}
        for verdict, spread, at in found:
            if verdict.id in on_topic and narrative_of(verdict) not in alerts:
                alerts[narrative_of(verdict)] = Alert(
                    id=f"preview_{verdict.id}",
                    kind="surge" if rule.surge else "alert",
                    label=verdict.verdict,
                    is_reviewed=verdict.review is not None,
                    at=at,
                    verdict_id=verdict.id,
                    verdict=verdict,
                    spread=spread,
                )
    return Preview(
        since=since, until=until, examined=examined, is_complete=not batch, alerts=tuple(alerts.values())
    )
