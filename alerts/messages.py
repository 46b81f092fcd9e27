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
from ..text.bidi import with_runs_isolated
from ..text.languages import ENGLISH
from ..text.languages.display import is_multilingual, name_of
from .escaping import escaped, inline
from .paragraphs import Paragraph, Quotation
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

    @property
    def is_multilingual(self) -> bool:
        return any(alert.verdict and is_multilingual(alert.verdict) for alert in self.alerts)

    def title(self) -> str:
        """It quotes no post, since it becomes a mail's header."""
        if self.is_digest:
            what = f"Digest of {len(self.alerts)} alert{'s' * (len(self.alerts) != 1)}"
        else:
            what = headline(self.alerts[0]) if self.alerts else "Test"
        return f"{what} · {inline(self.subscription.name, 40)}"

    def text(self, limit: int = _MAX_TEXT_CHARS) -> str:
        return "\n\n".join(each.text() for each in self._paragraphs(limit))

    def html(self, limit: int = _MAX_TEXT_CHARS) -> str:
        """For a mail, where only markup can give a paragraph its language and direction."""
        return f'<div lang="en" dir="ltr">{"".join(each.html() for each in self._paragraphs(limit))}</div>'

    def _paragraphs(self, limit: int) -> list[Paragraph]:
        """Within the service's limit: details give way, and the notice never does."""
        usable = min(max(limit, _MIN_TEXT_CHARS), _MAX_TEXT_CHARS) * 9 // 10  # a tenth is for escapes
        room = usable - len(self.title()) - len(AUTOMATIC)
        if self.is_digest:
            lines = self._digest_lines(room)
        elif self.alerts:
            desk = self._shown_link(self.alerts[0])
            lines = _fitting(_details(self.alerts[0]), room - len(desk or ""))
            lines += [Paragraph(link=desk)] if desk else []
        else:
            lines = [Paragraph(_TEST)]
        return [*lines, Paragraph(AUTOMATIC)]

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

    def _digest_lines(self, room: int) -> list[Paragraph]:
        counts = Counter(alert.label for alert in self.alerts)
        summary = ", ".join(f"{count} {label}" for label, count in counts.most_common()) + "."
        rest = "And {} more. All are listed by: claimstream alerts log"
        widest_first = sorted(self.alerts, key=lambda alert: -alert.spread.count if alert.spread else 0)
        entries = [self._digest_entry(alert) for alert in widest_first]
        shown = _fitting(entries, room - len(summary) - len(rest))
        left_out = len(entries) - len(shown)
        return [Paragraph(summary), *shown, *([Paragraph(rest.format(left_out))] if left_out else [])]

    def _digest_entry(self, alert: Alert) -> Paragraph:
        if (verdict := alert.verdict) is None:
            return Paragraph(f"{headline(alert)}: {_GONE}")
        lead = f"{headline(alert)}{_in_language(verdict.lang, verdict.lang != ENGLISH)}:"
        return Paragraph(lead, Quotation(verdict.text, 160, verdict.lang), link=self._shown_link(alert))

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


def _fitting(lines: list[Paragraph], room: int) -> list[Paragraph]:
    kept = []
    for line in lines:
        if (room := room - len(line.text()) - 2) < 0:
            break
        kept.append(line)
    return kept


def _in_language(lang: str | None, is_named: bool) -> str:
    return f", in {escaped(name_of(lang), 30)}" if lang and is_named else ""


def _details(alert: Alert) -> list[Paragraph]:
    """In order of importance."""
    verdict, spread = alert.verdict, alert.spread
    if verdict is None:
        return [Paragraph(f"{_GONE} It was reported in message {alert.follows}.")]
    who = verdict.speaker or verdict.author
    names_languages = is_multilingual(verdict)
    lead = f"Claim{_in_language(verdict.lang, names_languages)}:"
    said = [Paragraph(lead, Quotation(verdict.text, 280, verdict.lang))]
    if verdict.resolved and verdict.resolved != verdict.text:
        said.append(Paragraph("Read as:", Quotation(verdict.resolved, 280, verdict.lang)))
    lines = []
    if spread and spread.count > 1 and alert.about == "claim":
        lines.append(
            f"Seen {spread.count:,} times, from {spread.authors:,} authors; {spread.rate:,.0f} an hour."
        )
    if review := verdict.review if alert.is_reviewed else None:
        note = f": {inline(review.note, 200)}" if review.note else "."
        ruled = f"Rated “{inline(review.rating, 40)}”" if review.rating else "Ruled on"
        lines.append(f"{ruled} by {inline(review.reviewer, 60)}{note}")
    else:
        # Rounding must not turn a model's guess into certainty.
        sure = "" if alert.label == "unverified" else f" (confidence {min(verdict.confidence, 0.99):.2f})"
        lines.append(f"Why{sure}: {with_runs_isolated(escaped(verdict.explanation, 240))}")
    place = inline(verdict.source, 30) + (f", {PART_NAMES[verdict.part]}" if verdict.part else "")
    author = f"{inline(who, 60) if who else 'no named author'} ({place})"
    stance = _STANCES.get(stance_of(verdict))
    lines.append(f"From: {author}, who {stance}" if stance else f"From: {author}")
    sources = [_cited(each, names_languages) for each in cited(verdict)[:_MOST_SOURCES]]
    post = [Paragraph(f"Post: {inline(verdict.url, 200)}")] if verdict.url else []
    return [*said, *map(Paragraph, lines), *sources, *post]


def _cited(evidence: Evidence, names_language: bool) -> Paragraph:
    # The rating comes first: a fact-check's quoted claim is often the falsehood itself.
    rated = f" rated {inline(evidence.rating, 40)}:" if evidence.rating else ""
    # Whoever wrote the evidence chose its publisher's name, so the host says where it really comes from.
    words = evidence.text or evidence.title
    name = evidence.publisher or (evidence.title if evidence.text else None)
    parts = [inline(part, 80) for part in (name, evidence.location, evidence.date) if part]
    source = ", ".join([*parts, *([inline(host, 300)] if (host := link_host(evidence.url)) else [])])
    if not words:
        return Paragraph(f"Evidence: {source}")
    lead = f"Evidence{_in_language(evidence.lang, names_language)}:{rated}"
    return Paragraph(lead, Quotation(words, 200, evidence.lang), source and f"({source})")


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
    names = {"title", "text", "lang", "url", "publisher", "date", "rating", "location"}
    fields = evidence.model_dump(include=names)
    return _shortened(fields | {"host": link_host(evidence.url)}, 500)


def _shortened(fields: dict[str, Any], limit: int) -> dict[str, Any]:
    return {name: value[:limit] if isinstance(value, str) else value for name, value in fields.items()}
