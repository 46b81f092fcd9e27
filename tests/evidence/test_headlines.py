"""A debunking headline is never stored as a false claim."""

import json

import pytest

from tests.support.importing import read

DENIAL, CLAIM = "Norland did not close its ports", "Norland closed its ports"


def rating(tmp_path, claim, **more):
    review = {"@type": "ClaimReview", "claimReviewed": claim, "reviewRating": {"alternateName": "False"}}
    return read(tmp_path / "a.json", json.dumps(review | more)).only.rating


@pytest.mark.parametrize(
    ("claim", "more"),
    [
        (f"No, {DENIAL}", {"name": f"No, {DENIAL}"}),
        (f"No, {DENIAL}", {}),
        (f"Fact check: {DENIAL}", {}),
        (f"FALSE: {CLAIM}", {}),
        (f"{DENIAL}.", {"name": DENIAL.title()}),
        (DENIAL, {"headline": f"Fact check: {DENIAL} | The Checker"}),
        (DENIAL, {"headline": "Ports", "name": f"No, {DENIAL}"}),
        (DENIAL, {"url": "https://example.org/2024/norland-did-not-close-its-ports/"}),
        ("Old video shared as a riot in Norland", {"name": "Old video shared as a riot in Norland"}),
    ],
)
def test_a_headline_in_place_of_the_claim_decides_nothing(tmp_path, claim, more):
    assert rating(tmp_path, claim, **more) == "unrated"


@pytest.mark.parametrize(
    ("claim", "more"),
    [
        (CLAIM, {"name": f"No, {DENIAL}"}),
        (CLAIM, {"name": f"FALSE: {CLAIM}"}),
        (CLAIM, {"name": f"{CLAIM}?"}),
        (CLAIM, {"name": f"Minister: “{CLAIM}”"}),
        (DENIAL, {"name": "Norland's ports were shut for a week"}),
        ("No ship has left Norland", {}),
    ],
)
def test_a_claim_keeps_its_rating(tmp_path, claim, more):
    assert rating(tmp_path, claim, **more) == "False"


def test_in_a_page_a_search_result_and_a_row(tmp_path):
    markup = json.dumps({"@type": "ClaimReview", "claimReviewed": DENIAL, "reviewRating": "False"})
    found = {"text": DENIAL, "claimReview": [{"title": DENIAL, "textualRating": "False"}]}
    for name, content in {
        "a.html": f'<script type="application/ld+json">{markup}</script><h1>{DENIAL}</h1>',
        "a.json": json.dumps({"claims": [found]}),
        "a.tsv": f"claim\trating\nNo, {DENIAL}\tFalse",
    }.items():
        check = read(tmp_path / name, content).only
        assert check.rating == "unrated"
        assert check.summary.startswith("Rated “False”, but it gives its headline")
