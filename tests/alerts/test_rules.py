from datetime import timedelta

import pytest
from pydantic import ValidationError

from claimstream.alerts import preview
from claimstream.alerts.matching import fits
from claimstream.schemas.alerts import Rule
from claimstream.schemas.base import now
from tests.alerts.newsroom import verdict
from tests.support.monitors import _shared_resources


@pytest.mark.parametrize(
    ("rule", "fields", "expected"),
    [
        ({}, {"label": "disputed"}, True),
        ({}, {"label": "unverified"}, False),
        ({"verdicts": ["supported"]}, {}, False),
        ({"min_confidence": 0.9}, {}, True),
        ({"min_confidence": 0.91}, {}, False),
        ({"keywords": ["tunnel", "BRIDGE  cost"]}, {}, True),
        ({"keywords": ["ridge"]}, {}, False),
        ({"keywords": ["bill"]}, {}, False),
        ({"keywords": ["bill*"]}, {}, True),
        ({"keywords": ["b.*e"]}, {}, False),
        ({"keywords": ["c++"]}, {"text": "C++ is banned."}, True),
        ({"keywords": ["quebec"]}, {"text": "#Québec’s vote"}, True),
        ({"keywords": ["vaccine"]}, {"text": "The vac\u200bcine"}, True),
        ({"keywords": ["疫苗"]}, {"text": "这种疫苗无效"}, True),
        ({"speakers": ["@Author-1"]}, {}, True),
        ({"speakers": ["author"]}, {}, False),
        ({"speakers": ["the chair"]}, {"speaker": "THE CHAIR"}, True),
        ({"sources": ["x"], "keywords": ["bridge"]}, {"source": "bluesky"}, False),
        ({"keywords": ["टीके"]}, {"text": "ये टीके बेकार हैं"}, True),
        ({"keywords": ["कल", "टीक"]}, {"text": "कुल टीके"}, False),
        ({"keywords": ["الحكومه"]}, {"text": "قالت الحكومةُ"}, True),
        ({"keywords": ["clinton"]}, {"text": "She lied.", "resolved": "Clinton lied."}, True),
        ({}, {"stance": "asserts"}, True),
        ({}, {"stance": "denies"}, False),
        ({}, {"stance": "discusses", "label": "disputed"}, False),
        ({"surge": 5}, {"stance": "denies", "label": "unverified"}, False),
        ({"verdicts": ["supported"]}, {"stance": "denies", "label": "supported"}, True),
        ({"stances": ["denies"]}, {"stance": "denies"}, True),
        ({"stances": ["denies"]}, {}, False),
        ({"already_checked": True}, {"already_checked": True}, True),
        ({"already_checked": True}, {}, False),
        ({"already_checked": False}, {"already_checked": True}, False),
        ({"languages": ["ES", "pt"]}, {"lang": "es"}, True),
        ({"languages": ["es"]}, {}, False),
    ],
)
def test_conditions(rule, fields, expected):
    assert fits(Rule(**rule), verdict(1, **fields)) is expected


@pytest.mark.parametrize(
    "rule", [{"keyword": ["a"]}, {"keywords": ["*"]}, {"surge": 0}, {"verdicts": ["false"]}]
)
def test_a_rule_that_would_not_do_what_it_says_is_refused(rule):
    with pytest.raises(ValidationError):
        Rule(**rule)


def test_no_model_is_loaded_without_a_topic(room, receiver):
    room.alerts.consider([verdict(1)])
    assert not {"store", "encoder"} & vars(room).keys()
    room.subscribe(receiver.url)
    room.decide(verdict(1))
    assert "encoder" not in vars(room)


def test_a_topic_is_matched_by_meaning_and_previewed_alike(room, receiver):
    room.encoder = _shared_resources().encoder
    room.subscribe(receiver.url, topics=["vaccines", "immigration"])
    texts = [
        "The measles shot gives children autism.",
        "The stadium cost taxpayers nine billion dollars.",
        "Ten million people crossed the border illegally last year.",
        "The Eiffel Tower is 500 metres tall.",
    ]
    room.decide(*(verdict(number, text=text) for number, text in enumerate(texts)))
    previewed = room.alerts.preview(room.status().rule).alerts
    room.alerts.deliver_due()
    assert [each["claim"]["text"] for each in receiver.data] == [texts[0], texts[2]]
    assert [each.verdict.text for each in previewed] == [texts[0], texts[2]]


def test_an_unchecked_claim_alerts_once_it_surges_and_again_when_it_is_checked(room, receiver):
    room.subscribe(receiver.url, surge=5, verdicts=["unverified"])
    for count in range(1, 8):
        post = verdict(count, "n", "unverified")
        room.spread(post, count)
        room.decide(post)
        assert room.alerts.deliver_due() == (count == 5)
    assert receiver.data[0]["message"].startswith("Spreading fast: not checked yet")
    assert receiver.data[0]["spread"]["rate"] == 5
    (previewed,) = room.alerts.preview(room.status().rule).alerts
    assert (previewed.verdict_id, previewed.spread.rate) == (receiver.data[0]["verdict_id"], 5)

    room.revise(verdict(5, "n"), "refuted")
    room.alerts.deliver_due()
    assert [each["kind"] for each in receiver.data] == ["surge", "correction"]


def test_a_surge_is_not_called_unchecked_if_another_wording_was_checked(room, receiver):
    room.subscribe(receiver.url, "unchecked", surge=5, verdicts=["unverified"])
    room.subscribe(receiver.url, "any", surge=5)
    (checked,) = room.decide(verdict(1, "n"))
    room.spread(checked, 5)
    room.decide(verdict(2, "n", "unverified"))
    room.alerts.deliver_due()
    assert [(each["subscription"]["name"], each["verdict"]) for each in receiver.data] == [("any", "refuted")]


def test_a_preview_covers_the_past_day_and_says_when_it_stops_short(room, monkeypatch):
    hours_ago = {1: 25, 2: 23, 3: 2, 4: 1}
    room.decide(
        *(verdict(n, f"n{min(n, 3)}", decided_at=now() - timedelta(hours=h)) for n, h in hours_ago.items())
    )
    found = room.alerts.preview(Rule())
    assert ([each.verdict.post_id for each in found.alerts], found.is_complete) == (["2", "3"], True)
    monkeypatch.setattr(preview, "MAX_EXAMINED", 0)
    assert not room.alerts.preview(Rule()).is_complete
