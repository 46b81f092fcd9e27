from datetime import datetime

import pytest

from benchmarks.endless import endless_posts
from benchmarks.scoring import Judged, quality
from benchmarks.workload import Mix
from claimstream.text.sentences import split_sentences

LABELS = {"hoax": "refuted", "fact": "supported", "mixture": "disputed"}
CHATTER = [{"id": id_} for id_ in ("emoji-1", "emoji-2", "emoji-3", "emoji-4", "irony-1")]


def planted(*matches):
    return [{"id": f"planted-{number}", "matches": each.split()} for number, each in enumerate(matches)]


def test_recall_counts_posts_and_only_the_first_five_pieces_of_evidence():
    verdicts = [
        Judged("planted-0", "unverified", ()),
        Judged("planted-0", "refuted", ("a", "b", "c", "d", "hoax")),
        Judged("planted-1", "disputed", ("a", "b", "c", "d", "e", "hoax")),
        Judged("planted-2", "supported", ("other",)),
        Judged("not in the mix", "refuted", ("hoax",)),
    ]
    scores = quality(Mix(planted("hoax", "hoax", "fact", "fact"), CHATTER), verdicts, LABELS)
    assert (scores.reached, scores.with_fact_check, scores.decided) == (0.75, 0.25, 0.5)
    assert (scores.chatter_flagged, scores.chatter_decided_count) == (0, 0)


@pytest.mark.parametrize(
    ("matches", "given", "is_opposite"),
    [
        ("fact", "refuted", True),
        ("hoax", "supported", True),
        ("hoax", "refuted supported", True),
        ("hoax", "refuted", False),
        ("fact", "unverified", False),
        ("mixture", "refuted", False),
        ("unrated", "refuted", False),
        ("hoax fact", "refuted", False),
    ],
)
def test_a_verdict_is_opposite_only_to_a_rating_that_takes_a_side(matches, given, is_opposite):
    verdicts = [Judged("planted-0", label, ()) for label in given.split()]
    assert quality(Mix(planted(matches), CHATTER), verdicts, LABELS).opposite_count == is_opposite


def test_the_easy_chatter_counts_for_half():
    verdicts = [Judged("emoji-1", "unverified", ()), Judged("irony-1", "refuted", ())]
    scores = quality(Mix(planted("hoax"), CHATTER), verdicts, LABELS)
    assert (scores.chatter_flagged, scores.chatter_decided, scores.chatter_decided_count) == (0.625, 0.5, 1)


def test_a_long_stream_repeats_no_sentence():
    chatter = ["Lovely day at the beach. Wish you were here!", "Stuck in traffic again", "Good morning"]
    posts = list(endless_posts(["The mayor banned all cars in 2020."], chatter, 600))
    sentences = [post["text"][start:end] for post in posts for start, end in split_sentences(post["text"])]
    assert len(set(sentences)) == len(sentences) > len(posts)
    assert 0 < sum("2020" in post["text"] for post in posts) < 30
    times = [datetime.fromisoformat(post["posted_at"]) for post in posts]
    assert times == sorted(set(times))
