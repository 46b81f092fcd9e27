"""A word-for-word copy of a post is answered from memory, exactly as it would be without."""

from datetime import UTC, datetime, timedelta

import pytest

from claimstream.agents import repeats
from claimstream.agents.repeats import Remembering
from claimstream.agents.segment import Segment
from claimstream.claims import known_claims
from claimstream.schemas import Evidence, Post, Verdict
from claimstream.schemas.posts import Attachment
from claimstream.services.rulings import record_feedback
from tests.support.monitors import monitor_with

MYTH = "Drinking bleach cures the measles."
CHECK = Evidence(id="bleach", text=MYTH, rating="False")
FIGURE = "The tax on fuel rose by 40% last year."
NOON = datetime(2024, 12, 30, 12, tzinfo=UTC)
CONTENTS = [
    {"text": MYTH},
    {"text": f"omg I love this song. {FIGURE} Wow."},
    {"text": "Maria Keller runs the city. She cut the budget by 12% in 2021."},
    {"text": "Die Regierung hat die Steuern nicht gesenkt, und das ist auch gut so."},
    {"text": "We doubled exports in 2020.", "speaker": "Ann Lee"},
    {"text": "We doubled exports in 2020.", "speaker": "Bob Roy"},
    {"text": "Look at this", "attachments": [Attachment(part="image", text=MYTH)]},
    {"text": "Look at this", "attachments": [Attachment(part="quote", text=MYTH, author="quack")]},
]


def copy(number, **contents):
    return Post(
        id=str(number),
        author=f"author {number}",
        author_id=str(number),
        url=f"https://example.org/{number}" if number % 3 else None,
        posted_at=NOON + timedelta(hours=number * 1.5),  # the last are of the next year
        received_at=NOON + timedelta(seconds=number),
        offset=number,
        **contents,
    )


def outcome(monitor, posts):
    events = [
        (each.text, each.model_dump(exclude={"at", "decided_at", "history"}))
        for each in monitor.events(posts)
    ]
    receipts = [
        sorted(each.model_dump_json(exclude={"at"}) for each in monitor.resources.store.receipts(post.id))
        for post in posts
    ]
    return events, receipts, monitor.funnel


def hits(monitor):
    return {name: getattr(stage, "cache_hits", 0) for name, stage in monitor.runner._stages.items()}


def test_every_copy_gets_the_verdicts_and_receipts_that_it_would_with_no_memory(tmp_path):
    posts = [copy(number, **CONTENTS[number % len(CONTENTS)]) for number in range(4 * len(CONTENTS))]
    posts += [
        copy(0, text=MYTH, event="edit", version=2),
        copy(0, text=f"{MYTH} Only a fool would believe that.", event="edit", version=3),
        copy(8, event="delete"),
        copy(8, text=MYTH),
    ]
    with (
        monitor_with(tmp_path / "on", [CHECK]) as on,
        monitor_with(tmp_path / "off", [CHECK], repeat_cache=0) as off,
    ):
        assert outcome(on, posts) == outcome(off, posts)
        assert on.funnel.verdicts["refuted"] >= 4
        remembering = [
            "segment",
            "checkworthiness",
            "subjectivity",
            "quantities",
            "verify-numbers",
            "verify-text",
        ]
        assert [name for name, count in hits(on).items() if count] == remembering
        assert not any(hits(off).values())


def test_new_evidence_reaches_the_copies_of_a_dropped_post(tmp_path, monkeypatch):
    monkeypatch.setattr(known_claims, "REFRESH_SECONDS", 0)
    with monitor_with(tmp_path, gate_threshold=1) as monitor:
        assert not list(monitor.watch([copy(1, text=MYTH), copy(2, text=MYTH)]))
        monitor.add_evidence([CHECK])
        assert [each.verdict for each in monitor.watch([copy(3, text=MYTH)])] == ["refuted"]


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_ruling_reaches_copies_but_what_holds_for_the_ruled_post_alone_does_not(tmp_path, order):
    text = f"People say this. {FIGURE} That is a lie, and it never happened."

    def methods(monitor, posts):
        events = monitor.events(posts)
        return {e.post_id: (e.id, e.method) for e in events if isinstance(e, Verdict) and e.text == FIGURE}

    with monitor_with(tmp_path) as monitor:
        first = methods(monitor, [copy(1, text=text), copy(3, text=FIGURE)])
        record_feedback(monitor.resources, label="refuted", verdict_id=first["1"][0], reviewer="Ann")
        later = methods(monitor, [*(copy(number, text=text) for number in order), copy(4, text=FIGURE)])
    assert {id_: method == "review" for id_, (_, method) in later.items()} == {
        "1": True,
        "2": False,
        "4": True,
    }


def test_the_memory_is_bounded_in_size_and_in_time(monkeypatch):
    stage = Remembering(Segment(), capacity=2)
    stage.process([Post(id=str(n), text=f"Prices rose by {n % 3}%.") for n in range(6)])
    assert (stage.cache_hits, len(stage._recent)) == (3, 2)
    later = repeats.time.monotonic() + repeats.LONGEST_SECONDS
    monkeypatch.setattr(repeats.time, "monotonic", lambda: later)
    stage.process([])
    assert not stage._recent
