"""A real store with alerts on it, and a clock that tests can move."""

from datetime import timedelta

from claimstream.alerts.service import Alerts
from claimstream.schemas import Retraction, Review, Verdict
from claimstream.schemas.alerts import Rule, Terms
from claimstream.schemas.base import digest, now
from claimstream.schemas.narratives import Narrative
from claimstream.store.narratives import NARRATIVES
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings


def verdict(post, narrative=None, label="refuted", **fields):
    return Verdict(
        **{
            "id": digest(str(post)),
            "post_id": str(post),
            "post_key": f"post:{post}",
            "text": f"Claim {post} says that the bridge cost nine billion.",
            "author": f"author-{post}",
            "verdict": label,
            "confidence": 0.9,
            "method": "fact-check",
            "explanation": "A fact-check rates it false.",
            "decided_at": now(),
            "narrative_id": narrative or f"narrative-{post}",
            **fields,
        }
    )


class Newsroom(Resources):
    def __init__(self, home, **settings):
        super().__init__(load_settings(home=home, **settings))
        self._ahead = timedelta()
        self.alerts = Alerts(self, self.settings, lambda: now() + self._ahead)

    def later(self, **time):
        self._ahead += timedelta(**time)

    def subscribe(
        self, target, name="desk", *, from_http=False, digest_minutes=None, max_per_hour=None, **rule
    ):
        terms = Terms(name=name, rule=Rule(**rule), digest_minutes=digest_minutes, max_per_hour=max_per_hour)
        return self.alerts.subscribe(terms, target, from_http=from_http)[1]

    def status(self, name="desk"):
        return next(each for each in self.alerts.subscriptions() if each.name == name)

    def decide(self, *verdicts):
        stored = self.store.put_verdicts(verdicts)
        self.alerts.consider(stored)
        return stored

    def revise(self, old, label):
        return self.decide(old.model_copy(update={"verdict": label, "decided_at": now()}))[0]

    def review(self, old, label, **fields):
        review = Review(
            verdict=label, reviewer="reviewer-1", note="Checked the accounts.", reviewed_at=now(), **fields
        )
        changes = {"verdict": label, "method": "review", "review": review, "decided_at": now()}
        return self.decide(old.model_copy(update=changes))[0]

    def withdraw(self, automatic):
        return self.decide(automatic.model_copy(update={"withdrawn_at": now(), "decided_at": now()}))[0]

    def delete(self, old):
        self.store.put_verdicts([Retraction(post_key=old.post_key, post_version=1, deleted=True)])

    def spread(self, leading, rate):
        times = dict.fromkeys(("first_seen", "last_seen", "counted_at"), now())
        row = Narrative(
            id=leading.narrative_id,
            verdict_id=leading.id,
            labels={leading.verdict: rate},
            earlier_rate=0,
            **dict.fromkeys(("count", "authors", "rate"), rate),
            **leading.model_dump(include={"text", "verdict", "confidence", "method"}),
            **times,
        )
        self.repository(NARRATIVES).put({row.id: row})
