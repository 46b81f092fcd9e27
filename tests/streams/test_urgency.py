from datetime import UTC, datetime, timedelta

import pytest

from claimstream.schemas import Claim
from claimstream.streams.urgency import SpreadTracker

NOON = datetime(2025, 3, 10, 12, tzinfo=UTC)
TEXT = "The dam holds 40 billion litres."


def said(author, text=TEXT, minutes=0, post=None):
    post = post or f"{author} {minutes}"
    at = NOON + timedelta(minutes=minutes)
    return Claim(id=post, post_id=post, post_key=post, author=author, text=text, received_at=at)


@pytest.mark.parametrize(
    "third, spreads",
    [
        (said("c"), True),
        (said("c", "RT @someone: the DAM holds 40 billion litres 😱 https://example.org/a #flood"), True),
        (said(None, post="anonymous"), True),
        (said("a", minutes=1), False),
        (said("c", minutes=11), False),
        (said("c", "The dam holds 50 billion litres."), False),
    ],
)
def test_three_authors_within_ten_minutes(third, spreads):
    spread = SpreadTracker(authors=3)
    assert [spread.is_spreading(each) for each in (said("a"), said("b"), third)] == [False, False, spreads]


def test_a_batch_that_is_tried_again_does_not_spread():
    spread = SpreadTracker(authors=2)
    assert not any(spread.is_spreading(said(None, post="one")) for _ in range(3))


def test_the_wording_seen_longest_ago_is_forgotten():
    spread = SpreadTracker(authors=2, capacity=2)
    for text in ("First claim", "Second claim", "First claim", "Third claim"):
        spread.is_spreading(said("a", text))
    assert spread.is_spreading(said("b", "First claim"))
    assert not spread.is_spreading(said("b", "Second claim"))
