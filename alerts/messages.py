"""A message as JSON for a webhook, and as inert text for everything else."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from ..evidence.sites import link_host
from ..schemas import Evidence, Verdict
from ..schemas.alerts import Alert
from ..schemas.base import now
from ..schemas.citations import cited
from ..schemas.posts import PART_NAMES
from ..store.search import stance_of
from .escaping import escaped
from .records import Subscriber

AUTOMATIC = "A verdict is automatic, and can be wrong, until a person has ruled on it."
_GONE = "The post has since been deleted or changed."
_TEST = "This is a test. Alerts for this subscription will arrive here."
_STANCES = {"denies": "denies the claim", "discusses": "does not assert the claim"}
_MOST_SOURCES = 3
_MIN_TEXT_CHARS, _MAX_TEXT_CHARS = 1_000, 20_000


@dataclass(frozen=True)
class Message:
    """With no alerts, it is a test."""

    id: str
    subscription: Subscriber
    alerts: tuple[Alert, ...] = ()
    is_digest: bool = False
    desk_url: str | None = None
    is_markdown: bool = False

    @property
    def is_warning(self) -> bool:
        return any(alert.label in ("refuted", "disputed") for alert in self.alerts)

    def title(self) -> str:
        """It quotes no post, since it becomes a mail's header."""
        if self.is_digest:
            what = f"Digest of {len(self.alerts)} alert{'s' * (len(self.alerts) != 1)}"
        else:
            what = headline(self.alerts[0]) if self.alerts else "Test"
        return f"{what} · {escaped(self.subscription.name, 40)}"

    def text(self, limit: int = _MAX_TEXT_CHARS) -> str:
        """Within the service's limit: details give way, and the notice never does."""
        usable = min(max(limit, _MIN_TEXT_CHARS), _MAX_TEXT_CHARS) * 9 // 10  # a tenth is for escapes
        room = usable - len(self.title()) - len(AUTOMATIC)
        if self.is_digest:
            lines = self._digest_lines(room)
        elif self.alerts:
            desk = self._shown_link(self.alerts[0])
            lines = [*_fitting(_details(self.alerts[0]), room - len(desk or "")), *filter(None, [desk])]
        else:
            lines = [_TEST]
        return "\n\n".join([*lines, AUTOMATIC])

    def payload(self) -> dict[str, Any]:
        if self.is_digest:
            kind, data = "digest", {"alerts": [self._data(alert) for alert in self.alerts]}
        else:
            kind, data = (self.alerts[0].kind, self._data(self.alerts[0])) if self.alerts else ("test", {})
        return {
            "type": f"claimstream.{kind}",
            "timestamp": max((alert.at for alert in self.alerts), default=now()).isoformat(),
            "data": {
                "schema_version": 1,
                "subscription": {"id": self.subscription.id, "name": self.subscription.name},
                "notice": AUTOMATIC,
                "message": f"{self.title()}\n\n{self.text(2_000)}",
                **data,
            },
        }

    def _link(self, alert: Alert) -> str | None:
        if self.desk_url and alert.verdict:
            return f"{self.desk_url.rstrip('/')}/#/claims/{quote(alert.verdict_id, safe='')}"
        return None

    def _shown_link(self, alert: Alert) -> str | None:
        url = self._link(alert)
        return f"[Open in the desk]({url})" if url and self.is_markdown else url

    def _digest_lines(self, room: int) -> list[str]:
        counts = Counter(alert.label for alert in self.alerts)
        summary = ", ".join(f"{count} {label}" for label, count in counts.most_common()) + "."
        rest = "And {} more. All are listed by: claimstream alerts log"
        widest_first = sorted(self.alerts, key=lambda alert: -alert.spread.count if alert.spread else 0)
        entries = [
            " ".join(
                filter(None, [f"{headline(alert)}:", _quoted(alert.verdict, 160), self._shown_link(alert)])
            )
            for alert in widest_first
        ]
        shown = _fitting(entries, room - len(summary) - len(rest))
        return [summary, *shown, *([rest.format(len(entries) - len(shown))] if shown != entries else [])]

    def _data(self, alert: Alert) -> dict[str, Any]:
        claim = _claim(alert.verdict, 1 if self.is_digest else 3) if alert.verdict else None
        return {
            **alert.model_dump(mode="json", include={"id", "kind", "verdict_id", "spread", "follows"}),
            **alert.model_dump(include={"about", "withdraws_ruling"}),
            "verdict": alert.label,
            "previous_verdict": alert.previous_label,
            "automatic": not alert.is_reviewed,
            "desk_url": self._link(alert),
            "claim": claim,
        }


def headline(alert: Alert) -> str:
    how = "reviewed" if alert.is_reviewed else "automatic"
    match alert.kind:
        case "correction" if alert.about == "post":
            return f"Correction: this post does not assert the claim ({how})"
        case "correction" if alert.withdraws_ruling:
            return f"Correction: the ruling was withdrawn, now {alert.label} ({how})"
        case "correction":
            return f"Correction: now {alert.label} ({how}), was {alert.previous_label}"
        case "confirmation":
            return f"A reviewer confirms: {alert.label}"
        case "surge":
            unchecked = alert.label == "unverified" and not alert.is_reviewed
            return f"Spreading fast: {'not checked yet' if unchecked else alert.label} ({how})"
    return f"{alert.label.capitalize()} ({how})"


def _fitting(lines: list[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if (room := room - len(line) - 2) < 0:
            break
        kept.append(line)
    return kept


def _quoted(verdict: Verdict | None, limit: int) -> str:
    return f"“{escaped(verdict.text, limit)}”" if verdict else _GONE


def _details(alert: Alert) -> list[str]:
    """In order of importance."""
    verdict, spread = alert.verdict, alert.spread
    if verdict is None:
        return [f"{_GONE} It was reported in message {alert.follows}."]
    who = verdict.speaker or verdict.author
    lines = [f"Claim: {_quoted(verdict, 280)}"]
    if verdict.resolved and verdict.resolved != verdict.text:
        lines.append(f"Read as: “{escaped(verdict.resolved, 280)}”")
    if spread and spread.count > 1 and alert.about == "claim":
        lines.append(
            f"Seen {spread.count:,} times, from {spread.authors:,} authors; {spread.rate:,.0f} an hour."
        )
    if review := verdict.review if alert.is_reviewed else None:
        note = f": {escaped(review.note, 200)}" if review.note else "."
        ruled = f"Rated “{escaped(review.rating, 40)}”" if review.rating else "Ruled on"
        lines.append(f"{ruled} by {escaped(review.reviewer, 60)}{note}")
    else:
        # Rounding must not turn a model's guess into certainty.
        sure = "" if alert.label == "unverified" else f" (confidence {min(verdict.confidence, 0.99):.2f})"
        lines.append(f"Why{sure}: {escaped(verdict.explanation, 240)}")
    place = escaped(verdict.source, 30) + (f", {PART_NAMES[verdict.part]}" if verdict.part else "")
    author = f"{escaped(who, 60) if who else 'no named author'} ({place})"
    stance = _STANCES.get(stance_of(verdict))
    lines.append(f"From: {author}, who {stance}" if stance else f"From: {author}")
    lines += [f"Evidence: {_cited(each)}" for each in cited(verdict)[:_MOST_SOURCES]]
    return [*lines, *([f"Post: {escaped(verdict.url, 200)}"] if verdict.url else [])]


def _cited(evidence: Evidence) -> str:
    # The rating comes first: a fact-check's quoted claim is often the falsehood itself.
    rated = f"rated {escaped(evidence.rating, 40)}: " if evidence.rating else ""
    # Whoever wrote the evidence chose its publisher's name, so the host says where it really comes from.
    words = evidence.text or evidence.title
    name = evidence.publisher or (evidence.title if evidence.text else None)
    parts = [escaped(part, 80) for part in (name, evidence.location, evidence.date) if part]
    source = ", ".join([*parts, *([escaped(host, 300)] if (host := link_host(evidence.url)) else [])])
    if not words:
        return source
    return f"{rated}“{escaped(words, 200)}”" + (f" ({source})" if source else "")


def _claim(verdict: Verdict, most_evidence: int) -> dict[str, Any]:
    """Other people's text as it was written, cut short: the receiver must escape it."""
    fields = {"text", "confidence", "method", "explanation", "revision", "review", "narrative_id", "post_id"}
    fields |= {"resolved", "lang", "already_checked", "part"}
    fields |= {"source", "author", "speaker", "url", "posted_at"}
    return {
        **_shortened(verdict.model_dump(mode="json", include=fields), 2_000),
        "stance": stance_of(verdict),
        "evidence": [_source(each) for each in verdict.evidence[:most_evidence]],
        "cited": [_source(each) for each in cited(verdict)[:most_evidence]],
    }


def _source(evidence: Evidence) -> dict[str, Any]:
    fields = evidence.model_dump(include={"title", "text", "url", "publisher", "date", "rating", "location"})
    return _shortened(fields | {"host": link_host(evidence.url)}, 500)


def _shortened(fields: dict[str, Any], limit: int) -> dict[str, Any]:
    return {name: value[:limit] if isinstance(value, str) else value for name, value in fields.items()}
