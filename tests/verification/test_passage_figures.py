"""Code has the last word on figures. Here the judge is sure of whatever it is told to be."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.models.judge import Chances
from claimstream.schemas import Claim, Evidence
from claimstream.verification.methods.entailment.conclusions import conclude
from claimstream.verification.methods.entailment.excerpts import MOST_CHARS, joint_premise, shortened
from claimstream.verification.methods.entailment.judgements import judged
from claimstream.verification.methods.entailment.premises import Premise
from tests.support.monitors import monitor_with

YES, NO = Chances(0.99, 0.005, 0.005), Chances(0.005, 0.99, 0.005)


@pytest.fixture(scope="module")
def verdict(tmp_path_factory):
    with monitor_with(tmp_path_factory.mktemp("home")) as monitor:

        def finding(text, passage, opinion, posted_at=None):
            """`opinion` is of the claim as it stands. With the passage's figure put in, it is supported."""
            judge = SimpleNamespace(chances=lambda pairs: [opinion if s == text else YES for _, s in pairs])
            own = SimpleNamespace(judge=judge, statement_reader=monitor.resources.statement_reader)
            claim = Claim(id="", post_id="", post_key="", text=text, posted_at=posted_at)
            [judgements] = judged([[Premise(claim, text, (Evidence(id="1", text=passage),))]], own)
            return conclude(judgements, "entailment")

        yield finding


@given(
    value=st.integers(1_000, 900_000),
    factor=st.sampled_from([0.1, 0.5, 0.7, 1.4, 2, 10]),
    hedge=st.sampled_from(["", "about ", "nearly "]),
)
def test_a_false_figure_is_never_supported(verdict, value, factor, hedge):
    claim = f"Wales had {hedge}{float(f'{value * factor:.2g}'):,.0f} births in 2023."
    assert verdict(claim, f"Wales had {value:,} births in 2023.", YES).label == "unverified"


@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("Wales had about 600,000 births in 2023.", "supported"),
        ("Wales had over half a million births in 2023.", "supported"),
        ("Wales had a million births in 2023.", "refuted"),
    ],
)
def test_arithmetic_settles_what_the_judge_takes_for_a_contradiction(verdict, claim, label):
    assert verdict(claim, "Wales had 591,072 births in 2023.", NO).label == label


def test_units_are_converted(verdict):
    assert (
        verdict("Everest is about 29,000 feet high.", "Everest is 8,849 metres high.", NO).label
        == "supported"
    )


@pytest.mark.parametrize(("opinion", "figure"), [(YES, "£7.20"), (NO, "£11.44")])
def test_an_old_figure_says_nothing_of_the_present(verdict, opinion, figure):
    claim, passage = f"The minimum wage is {figure}.", "In 2016 the minimum wage was £7.20."
    assert "it is about 2016" in verdict(claim, passage, opinion, "2024-06-01T00:00:00Z").explanation
    assert verdict(claim, passage, opinion, "2016-12-01T00:00:00Z").label != "unverified"


def test_a_long_document_keeps_the_sentences_on_the_claim():
    text = "The weather was mild all week. " * 60 + "The dam holds 40 million litres."
    kept = joint_premise(shortened([Evidence(id="1", title="Dam", text=text)], "The dam holds 9 litres."))
    assert len(kept) <= MOST_CHARS
    assert kept.endswith("40 million litres.")
