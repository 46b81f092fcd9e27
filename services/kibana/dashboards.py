"""What the two dashboards show. `deploy/kibana/claimstream.ndjson` is made from this."""

import json

from ...agents import checkworthiness, segment, subjectivity
from ...schemas.accounting import JUDGED
from ...store.server.definitions import DEAD_LETTERS, RECEIPTS, VERDICTS
from . import lens
from .lens import Control, Json, Panel, View, count, distinct, latest, latest_time, top

_COLOURS = {"refuted": "#cc4b3c", "disputed": "#e0a030", "unverified": "#8595ab", "supported": "#3c9a6e"}
_LAST_HOUR, _HOUR_BEFORE = "seen_at:[now-1h TO *]", "seen_at:[now-2h TO now-1h}"
_ASSERTS, _DENIES = "facts.stance:asserts", "facts.stance:denies"
_CONTROLS = {
    "Verdict": "verdict",
    "Stance": "facts.stance",
    "Already checked": "already_checked",
    "Language": "lang",
    "Source": "source",
}


def saved_objects(prefix: str) -> list[Json]:
    verdicts = View(f"{prefix}-{VERDICTS.name}", "seen_at", links=("url", "deciding.url", "evidence.url"))
    receipts, letters = (View(f"{prefix}-{each.name}", "at") for each in (RECEIPTS, DEAD_LETTERS))
    return [
        *(view.saved() for view in (verdicts, receipts, letters)),
        lens.dashboard(
            f"{prefix}-claims",
            f"{prefix}: claims",
            "Flagged claims, and how they spread. A verdict is automatic unless its method is review.",
            _claims(verdicts),
            [Control(title, verdicts, field) for title, field in _CONTROLS.items()],
        ),
        lens.dashboard(
            f"{prefix}-funnel",
            f"{prefix}: funnel",
            "How far sentences got through the cascade, and why they stopped.",
            _funnel(receipts, letters),
        ),
    ]


def as_file(objects: list[Json]) -> str:
    return "".join(json.dumps(each, sort_keys=True) + "\n" for each in objects)


def _claims(view: View) -> list[Panel]:
    by_verdict = {label: count(label.capitalize(), f"verdict:{label}") for label in _COLOURS}
    claim = {
        "text": latest("Claim", "text.keyword", view),
        "verdict": latest("Verdict", "verdict", view),
        "method": latest("Method", "method", view),
    }
    authors = {"authors": distinct("Authors who assert it", "facts.voice", _ASSERTS)}
    posts = {
        "count": distinct("Posts", "post_key"),
        "asserting": distinct("Assert it", "post_key", _ASSERTS),
        "denying": distinct("Deny it", "post_key", _DENIES),
    }
    languages = {
        "key": top("Language", "lang", 15, by="count"),
        "count": count("Claims"),
        "asserting": count("Asserted", _ASSERTS),
        "denying": count("Denied", _DENIES),
        "discussing": count("Only discussed", "facts.stance:discusses"),
        "checked": count("Already checked", "already_checked:true"),
    }
    last_seen = {"seen": latest_time("Last seen", "seen_at")}
    hours = {"count": count("Last hour", _LAST_HOUR), "before": count("Hour before", _HOUR_BEFORE)}
    narrative = {"key": top("Narrative", "narrative_id", 15, by="count")}
    evidence = {
        "key": top("Id", "id", 50, by="seen"),
        "seen": latest_time("Seen", "seen_at"),
        **claim,
        "lang": latest("Language", "lang", view),
        "stance": latest("Stance", "facts.stance", view),
        "title": latest("Evidence", "deciding.title.keyword", view),
        "link": latest("Link", "deciding.url", view),
        "post": latest("Post", "url", view),
    }

    def who(label: str, field: str) -> Panel:
        columns = {"key": top(label, field, 15, by="count"), "count": count("Claims")}
        refuted = count("Refuted", f"verdict:refuted AND {_ASSERTS}")  # not those who deny or quote a hoax
        shown = columns | {"refuted": refuted, "supported": by_verdict["supported"]}
        return Panel(f"{label}s", view, lens.table(shown), width=16)

    totals = [
        count("Flagged claims"),
        by_verdict["refuted"],
        distinct("Narratives", "narrative_id"),
        count("Reviewed", "facts.reviewed:true"),
    ]
    return [
        *(Panel(total["label"], view, lens.number(total), 12, 6) for total in totals),
        Panel(
            "Flagged claims by verdict (automatic unless reviewed)",
            view,
            lens.bars("bar_stacked", lens.over_time(view), by_verdict, _COLOURS),
            width=48,
        ),
        Panel(
            "Top narratives",
            view,
            lens.table(narrative | claim | posts | authors | last_seen, hidden="key"),
        ),
        Panel(
            "Rising narratives",
            view,
            lens.table(narrative | claim | hours | authors, hidden="key"),
            query="seen_at:[now-2h TO *]",
        ),
        Panel("Stance and earlier checks, by language", view, lens.table(languages), width=48, height=8),
        who("Speaker", "speaker"),
        who("Author", "author"),
        who("Source", "source"),
        Panel(
            "Latest verdicts and their evidence (automatic unless the method is review)",
            view,
            lens.table(evidence, hidden="key"),
            width=48,
            height=24,
            query="NOT verdict:unverified",
        ),
    ]


def _funnel(receipts: View, letters: View) -> list[Panel]:
    judged = f"reason:{JUDGED}"
    reached = {
        "Sentences": "_exists_:position",
        "Long enough": f"NOT stage:{segment.NAME}",
        "Check-worthy": f"NOT stage:({segment.NAME} OR {checkworthiness.NAME})",
        "Judged": judged,
    }
    stopped = {
        name: count(f"Stopped by {name}", f"stage:{name}")
        for name in (segment.NAME, checkworthiness.NAME, subjectivity.NAME)
    }
    reasons = {
        "stage": top("Stage", "stage", 10, by="count"),
        "reason": top("Reason", "reason", 10, by="count"),
        "count": count("Receipts"),
    }
    refused = {
        "stage": top("Stage", "stage", 15, by="count"),
        "count": count("Dead letters"),
        "seen": latest_time("Latest", "at"),
    }
    outcomes = stopped | {"judged": count("Judged", judged)}
    funnel = lens.bars("bar_horizontal", lens.groups("Step", reached), {"count": count("Sentences")}, {})
    return [
        Panel("The funnel", receipts, funnel),
        Panel(
            "Where sentences ended",
            receipts,
            lens.bars("bar_stacked", lens.over_time(receipts), outcomes, {}),
        ),
        Panel("Why they ended there", receipts, lens.table(reasons)),
        Panel("Dead letters", letters, lens.table(refused)),
    ]
