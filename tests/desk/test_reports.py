"""The report of a speech, and the text that is kept for it."""

import csv
from datetime import timedelta

from claimstream.agents.segment import Segment
from claimstream.agents.transcripts import StoreTranscripts, WithTurns
from claimstream.schemas import Post, Retraction, Topic
from claimstream.schemas.base import now
from claimstream.store.transcripts import TURNS, Transcripts
from claimstream.streams.upkeep.retention import apply_retention
from tests.desk.importing import actions
from tests.desk.serving import claim


def keep(desk, *posts, **changes):
    turns = [record for topic, record in WithTurns(Segment()).process(posts) if topic is Topic.TURNS]
    stage = StoreTranscripts(desk.resources.store, Transcripts(desk.resources.repository(TURNS)))
    stage.process([turn.model_copy(update=changes) for turn in turns])


def turn(number, text, **fields):
    return Post(**{"id": str(number), "text": text, "recording": "debate", "turn": number} | fields)


def said(id_, number, score, **fields):
    spoken = {
        "recording": "debate",
        "turn": number,
        "speaker": "Roe",
        "label": "unverified",
        "method": "none",
    }
    return claim(id_, post=str(number), checkworthiness=score, **spoken | fields)


def ids(claims):
    return [each["id"] for each in claims]


def text_of(desk):
    answer = desk.client.get("report", params={"recording": "debate"}).json()
    return ["".join(words["text"] for words in each["words"]) for each in answer.get("transcript", ())]


def test_the_ten_best_are_merged_stand_alone_and_leave_out_what_is_dealt_with(any_desk):
    desk = any_desk
    desk.add(
        *(said(f"plain{n}", n, n / 20) for n in range(12)),
        said("first", 12, 0.7, narrative_id="n"),
        said(
            "best", 13, 0.9, narrative_id="n", text="She cut it.", resolved="Doe cut the tax.", context="So."
        ),
        said("checked", 14, 0.2, already_checked=True, narrative_id="m", speaker="Doe", label="refuted"),
        said("reworded", 15, 0.99, narrative_id="m", speaker=None),
        said("dismissed", 16, 0.95),
        claim("elsewhere", recording="hearing", checkworthiness=1),
    )
    desk.triage("dismissed", "dismissed")
    report = desk.get("report", recording="debate")
    assert ids(report["top"]) == ["best", *(f"plain{n}" for n in range(11, 2, -1))]
    assert (report["top"][0]["statement"], ids(report["top"][0]["repeats"])) == (
        "Doe cut the tax.",
        ["first"],
    )
    assert [(each["id"], ids(each["repeats"])) for each in report["already_checked"]] == [
        ("checked", ["reworded"])
    ]
    assert report["counts"] == {"Roe": {"unverified": 15}, "Doe": {"refuted": 1}, "": {"unverified": 1}}
    assert (len(report["transcript"]), report["is_whole"]) == (17, False)

    assert ids(desk.get("report", recording="debate", speaker="")["top"]) == ["reworded"]
    refuted = desk.get("report", recording="debate", verdict="refuted")
    assert (refuted["top"], ids(refuted["already_checked"]), refuted["counts"]) == (
        [],
        ["checked"],
        report["counts"],
    )

    file = desk.client.get("report/export", params={"recording": "debate", "part": "top"}).content
    rows = list(csv.DictReader(file.decode("utf-8-sig").splitlines()))
    assert ids(rows) == ids(report["top"])
    wanted = {"checkworthiness": "0.9", "context": "So.", "recording": "debate", "status": "automatic"}
    assert (wanted.items() <= rows[0].items(), actions(desk)[-1]) == (True, "report.export")
    assert desk.client.get("report", params={"recording": "other"}).status_code == 404


def test_claims_are_marked_in_place_also_under_a_second_name(desk):
    text = "Thank you 🐙.  Taxes rose. Some say Taxes rose. Taxes rose."
    keep(desk, turn(1, "Bye."), turn(0, text), turn(0, text, recording="again"))
    desk.add(said("a", 0, 0.9, text="Taxes rose."))
    for name in ("debate", "again"):
        report = desk.get("report", recording=name)
        assert [(each["text"], each["claim"]) for each in report["transcript"][0]["words"]] == [
            ("Thank you 🐙.  ", None),
            ("Taxes rose.", "a"),
            (" Some say Taxes rose. ", None),
            ("Taxes rose.", "a"),
        ]
        assert (report["is_whole"], ids(report["top"])) == (True, ["a"])


def test_a_turn_goes_with_its_post_its_account_and_its_time(any_desk):
    desk = any_desk
    keep(desk, turn(0, "Zero."), turn(1, "One."), turn(2, "Two.", author_id="roe"), turn(3, "Three."))
    keep(desk, turn(0, "Nought.", event="edit", version=2), turn(0, "Zero."), Post(id="1", event="delete"))
    assert text_of(desk) == ["Nought.", "Two.", "Three."]
    keep(desk, Post(id="-", event="delete", author_id="roe", whole_account=True))
    desk.resources.store.put_verdicts([Retraction(post_key="post:1", post_version=1, deleted=True)])
    keep(desk, turn(1, "One."))
    assert text_of(desk) == ["Nought.", "Three."]
    keep(desk, turn(3, "Three."), at=now() - timedelta(days=91))
    apply_retention(desk.resources)
    assert text_of(desk) == ["Nought."]


def test_other_posts_are_not_kept_and_a_deleted_turn_leaves_no_trace(desk, tmp_path):
    def traces():
        held = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
        return [word for word in (b"quokka", b"wombat") if word in held]

    keep(desk, turn(0, "A quokka."), Post(id="p", text="A wombat.", event="edit", version=2))
    assert traces() == [b"quokka"]
    keep(desk, Post(id="0", event="delete"))
    assert traces() == []


def test_claims_are_marked_in_their_turn_whatever_ends_their_sentences(desk):
    sentences = ["هل هذا معقول؟", "ارتفعت البطالة.", "स्कूल बंद हुए।", "Taxes rose."]
    text = f"{' '.join(sentences[:3])} They say Taxes rose. Taxes rose."
    keep(desk, turn(0, text))
    key = turn(0, text).key
    desk.add(
        *(claim(str(n), text=each, recording="debate", post_key=key) for n, each in enumerate(sentences))
    )
    (passage,) = desk.get("report", recording="debate")["transcript"]
    assert [each["text"] for each in passage["words"] if each["claim"]] == sentences
    assert [each["text"] for each in passage["words"][-2:]] == [" They say Taxes rose. ", "Taxes rose."]
