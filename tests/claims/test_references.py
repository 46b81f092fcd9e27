"""A claim stands alone: whole, and with its pronouns spelt out."""

import pytest

from claimstream.claims.naming import is_named_in
from claimstream.claims.standalone import standalone
from claimstream.claims.statements import words_of
from claimstream.schemas import Claim
from claimstream.text.names import Name
from tests.support.monitors import monitor_with

DEBATE = {"speaker": "TRUMP", "other_speakers": ("CLINTON", "HOLT")}


@pytest.fixture(scope="module")
def resolver(tmp_path_factory):
    with monitor_with(tmp_path_factory.mktemp("home")) as monitor:
        yield monitor.resources.resolver


def claim(text, **fields):
    return Claim(id="1", post_id="1", post_key="post:1", text=text, **fields)


@pytest.mark.parametrize(
    ("text", "fields", "resolved"),
    [
        ("She raised taxes twice.", DEBATE, "Clinton raised taxes twice."),
        ("You called it a fine deal.", DEBATE, "Clinton called it a fine deal."),
        ("You never know with trade.", DEBATE, None),
        ("She raised taxes twice.", {"speaker": "A", "other_speakers": ("B", "C", "D")}, None),
        (
            "He ran a print shop.",
            DEBATE | {"earlier": "My father worked hard."},
            "Trump's father ran a print shop.",
        ),
        (
            "Her plan costs $4 billion.",
            {"earlier": "Angela Merkel met Joe Biden."},
            "Angela Merkel's plan costs $4 billion.",
        ),
        (
            "His plan costs $4 billion.",
            {"earlier": "Angela Merkel met Joe Biden."},
            "Joe Biden's plan costs $4 billion.",
        ),
        ("Barack Obama said he was born in Kenya.", {"earlier": "Joe Biden spoke."}, None),
        (
            "It was built in 1889.",
            {"parent": "The Eiffel Tower looks great."},
            "The Eiffel Tower was built in 1889.",
        ),
        ("It is clear that rents rose.", {"earlier": "The council met today."}, None),
        ("I cut taxes here.", {"speaker": "MAYOR", "place": "Leeds"}, "Mayor cut taxes in Leeds."),
        ("We cut taxes by 4%.", {"speaker": "MAYOR"}, "We [Mayor's side] cut taxes by 4%."),
        ("He cut taxes by 4%.", {}, None),
        ('Roe said, "Well, I lost my job."', {"speaker": "MAYOR"}, None),
    ],
)
def test_a_pronoun_is_spelt_out_only_if_its_referent_is_known(resolver, text, fields, resolved):
    [result] = resolver.resolved([claim(text, **fields)])
    assert (result.text, result.resolved) == (text, resolved)


@pytest.mark.parametrize(
    "text",
    [
        "They promised 20 million doses and we got 90 million.",
        "Fact-checkers are paid by the government.",
        "Jobless claims rose in March.",
    ],
)
def test_no_words_are_cut_from_a_claim(text):
    assert standalone(claim(text)) == text


@pytest.mark.parametrize(
    ("name", "kind", "other", "is_named"),
    [
        ("the United States", "place", "America", True),
        ("U.S.", "place", "Americans", True),
        ("the United States", "place", "South America", False),
        ("America", "place", "South America", False),
        ("Austria", "place", "Australia", False),
        ("the World Health Organization", "other", "WHO", True),
        ("Hillary Clinton", "person", "Hillary", True),
        ("Hillary Clinton", "person", "Clinton", True),
        ("Hillary Clinton", "person", "Bill Clinton", False),
        ("Hillary Clinton", "person", "Hillary Duff", False),
    ],
)
def test_a_name_is_known_by_its_other_forms(name, kind, other, is_named):
    assert is_named_in(Name(name, kind, 0), words_of(other), [Name(other, kind, 0)]) == is_named
