"""A chain of documents decides what no one of them can, and costs nothing where there is no lead."""

import pytest

from claimstream.schemas import Claim, Evidence
from claimstream.verification.leads import LeadFinder
from claimstream.verification.methods.multi_hop.documents import Document, names_in
from claimstream.verification.methods.multi_hop.method import MultiHop
from tests.support.articles import ARTICLES
from tests.support.monitors import monitor_with


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    articles = [Evidence(id=title, title=title, text=text) for title, text in ARTICLES.items()]
    home = tmp_path_factory.mktemp("home")
    with monitor_with(home, articles, verdict_methods="entailment,multi-hop") as opened:
        yield opened


def claim(text):
    return Claim(id="1", post_id="1", post_key="1", text=text)


def test_the_chain_follows_names_that_the_claim_lacks(monitor):
    verdict = monitor.check("The director of Jaws was born in a city on the Ohio River.")
    assert (verdict.verdict, verdict.method) == ("supported", "multi-hop")
    assert [(hop.title, hop.named_by) for hop in verdict.chain] == [
        ("Jaws (film)", None),
        ("Steven Spielberg", "Jaws (film)"),
        ("Cincinnati", "Steven Spielberg"),
    ]
    assert all(hop.text.split(". ")[0] in ARTICLES[hop.title] for hop in verdict.chain)
    assert "Read together" in verdict.explanation


def test_a_chain_refutes(monitor):
    verdict = monitor.check("The director of Jaws was born in 1931.")
    assert (verdict.verdict, verdict.method) == ("refuted", "multi-hop")


@pytest.mark.parametrize(
    "text",
    [
        "The composer of the music of Jaws was born in 1932.",
        "The director of Alien was born in 1937.",
        "The editor of Jaws was born in St. Louis.",
        "Was the director of Jaws born in 1931?",
        "It is a myth that the director of Jaws was born in 1931.",
    ],
)
def test_a_chain_that_reaches_someone_else_refutes_nothing(monitor, text):
    assert monitor.check(text).verdict == "unverified"


def test_one_hop_is_enough_when_it_settles_the_claim(monitor):
    verdict = monitor.check("Jaws was directed by Steven Spielberg.")
    assert (verdict.verdict, verdict.method, verdict.chain) == ("supported", "entailment", ())


def test_a_claim_with_no_lead_touches_no_index_and_no_model(monitor):
    texts = ("Wages in Ohio rose by 4% under the last governor.", "Sharks kill ten swimmers a year.")
    cases = LeadFinder(monitor.resources).cases([claim(text) for text in texts])
    assert MultiHop(dependencies=None).decide(cases) == [None, None]


def test_a_claim_that_brings_its_evidence_is_chained_from_that_alone(monitor):
    def verdict_from(*titles):
        brought = [Evidence(id=title, title=title, text=ARTICLES[title]) for title in titles]
        case = LeadFinder(monitor.resources).case_among(
            claim("The director of Jaws was born in 1946."), brought
        )
        return monitor.resources.new_verifier().judge([case])[0].label

    assert verdict_from("Jaws (film)", "Steven Spielberg") == "supported"
    assert verdict_from("Jaws (film)") == "unverified"


@pytest.mark.parametrize(
    ("title", "text", "is_named"),
    [
        ("Lost (TV series)", "She wrote for Lost.", True),
        ("McLean, Virginia", "a mall in McLean", True),
        ("Salford City F.C.", "Salford City's striker", True),
        ("Halldór Laxness", "by Halldor Laxness", True),
        ("The King and I", "The king was born in 1865.", False),
        ("It (novel)", "It was long.", False),
        ("", "anything", False),
    ],
)
def test_whether_a_text_names_a_document(title, text, is_named):
    assert Document(Evidence(id="1", title=title, text="")).is_named_in(text) == is_named


def test_the_names_to_look_for():
    text = 'The film "Back to school" stars Joe E. Brown, of the Bank of England, and Émile Zola\'s son.'
    assert list(names_in(text)) == ["Back to school", "Joe E. Brown", "Bank of England", "Émile Zola"]
