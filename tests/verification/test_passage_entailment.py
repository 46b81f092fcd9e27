"""A passage decides a claim only when it is about the very same thing."""

from pathlib import Path

import pytest

from claimstream.claims.standalone import missing_context
from claimstream.evidence.importers import read_evidence
from claimstream.schemas import Claim, Evidence
from claimstream.verification.leads import LeadFinder
from claimstream.verification.methods.entailment.method import PassageEntailment
from tests.support.monitors import monitor_with

PASSAGES = {
    "Lisbon": "Lisbon is the capital of Portugal. It lies at the mouth of the Tagus.",
    "Titanic": "The Titanic sank in April 1912 on her first voyage.",
    "Unemployment in Spain": "The unemployment rate in Spain was 14.1% in 2019.",
    "Brazil at the World Cup": "Brazil won the World Cup in 2002.",
    "Kilimanjaro": "Kilimanjaro is a dormant volcano in Tanzania. It is 5,895 metres high.",
    "Marie Curie": "Marie Curie was a physicist. She visited Spain in 1919. She was born in Warsaw.",
    "Population of Canada": "Canada had a population of 36,991,981 in 2021.",
    "Water": "Water boils at 100 degrees Celsius at sea level.",
    "Whales": "Whales are mammals. They breathe air and feed their young with milk.",
    "Mfge8 promotes obesity": "Mice lacking Mfge8 are protected from diet-induced obesity.",
    "Why did the mayor of Leeds ban cars from the city centre in 2021?": "No answer could be found.",
    "Who painted the Mona Lisa?": "Leonardo da Vinci.",
    "Acme": "Acme cut 300 jobs in March 2014.",
    "Globex": "Globex employed 4,000 people in 2015.",
    "Canberra": "Canberra is the capital of Australia. It lies between Sydney and Melbourne.",
    "World War I": "World War I ended in November 1918.",
    "Bananas": (
        "Bananas grow in more than a hundred countries. The plant is a large herb. Fruit is picked green. "
        "Ships carry it in cooled holds. India is the largest producer of bananas. Most of its crop is eaten "
        "at home. A fungus threatens the commonest variety, and breeders are looking for another."
    ),
}
LOVELACE = ("She was an English mathematician.", "Her father was Lord Byron.", "She died in London.")


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    passages = [Evidence(id=title, title=title, text=text) for title, text in PASSAGES.items()]
    passages += [Evidence(id=text, title="Ada Lovelace", text=text) for text in LOVELACE]
    with monitor_with(tmp_path_factory.mktemp("home"), passages) as opened:
        yield opened


@pytest.mark.parametrize(
    ("text", "label", "decider"),
    [
        ("The capital of Portugal is Lisbon.", "supported", "Lisbon"),
        ("Porto is the capital of Portugal.", "refuted", "Lisbon"),
        ("The Titanic sank in 1912.", "supported", "Titanic"),
        ("The Titanic sank in 1931.", "refuted", "Titanic"),
        ("Spain's unemployment rate was 14.1% in 2019.", "supported", "Unemployment in Spain"),
        ("Spain's unemployment rate was 30% in 2019.", "refuted", "Unemployment in Spain"),
        ("Kilimanjaro is in Kenya.", "refuted", "Kilimanjaro"),
        ("Kilimanjaro is 2,000 metres high.", "refuted", "Kilimanjaro"),
        ("Marie Curie was born in Paris.", "refuted", "Marie Curie"),
        ("Water boils at 50 degrees Celsius at sea level.", "refuted", "Water"),
        ("Acme cut 900 jobs in March 2014.", "refuted", "Acme"),
        ("Whales are not mammals.", "refuted", "Whales"),
        ("World War I ended in 1918.", "supported", "World War I"),
    ],
)
def test_a_passage_decides(monitor, text, label, decider):
    verdict = monitor.check(text)
    assert (verdict.verdict, verdict.method, verdict.evidence[0].id) == (label, "entailment", decider)


@pytest.mark.parametrize(
    "text",
    [
        "The unemployment rate in Germany was 3.1% in 2019.",
        "The unemployment rate in Spain was 26% in 2013.",
        "The unemployment rate in Spain is 11%.",
        "The unemployment rate was 3.7% in 2019.",
        "The youth unemployment rate in Spain was 32.5% in 2019.",
        "The inflation rate in Spain was 0.7% in 2019.",
        "Spain's unemployment rate was about 14% in 2019.",
        "Madrid is the capital of Spain.",
        "Brazil won the World Cup in 1970.",
        "Italy won the World Cup in 2006.",
        "Mount Kenya is 5,199 metres high.",
        "Kilimanjaro is nearly 6,000 metres high.",
        "Kilimanjaro is 19,341 feet high.",
        "Kilimanjaro is in Africa.",
        "Marie Curie visited Brazil.",
        "Pierre Curie was born in Paris.",
        "Canada had a population of 37 million in 2021.",
        "The Lusitania sank in 1915.",
        "Sharks are fish.",
        "Acme cut 900 jobs in 2014.",
        "Globex employs 9,000 people.",
        "Mice lacking Sirt1 are prone to diet-induced obesity.",
        "Water freezes at 0 degrees Celsius at sea level.",
        "The Titanic was launched in 1911.",
        "Marie Curie was a chemist.",
        "Is Porto the capital of Portugal?",
        "It is a myth that the Titanic sank in 1931.",
        "Some people think that Porto is the capital of Portugal.",
    ],
)
def test_a_true_statement_is_never_refuted_by_a_passage_that_is_only_near_it(monitor, text):
    assert monitor.check(text).verdict in ("unverified", "supported")


@pytest.mark.parametrize(
    "text",
    [
        "The unemployment rate in Italy was 14.1% in 2019.",
        "The unemployment rate in Spain was 14.1% in 2009.",
    ],
)
def test_the_right_figure_for_another_place_or_year_is_unverified(monitor, text):
    assert monitor.check(text).verdict == "unverified"


def test_a_name_that_the_passage_has_in_another_role_is_not_supported(monitor):
    assert monitor.check("Sydney is the capital of Australia.").verdict in ("refuted", "unverified")


def test_a_claim_that_needs_a_date_or_a_place_waits_for_them(monitor):
    text = "The unemployment rate in this country was 30% last year."
    assert "needs a place" in monitor.check(text, date="2020-03-01").explanation
    assert "needs a date" in monitor.check(text, place="Spain").explanation
    assert monitor.check(text, place="Spain", date="2020-03-01").verdict == "refuted"
    assert monitor.check(text, place="Spain", date="2015-03-01").verdict == "unverified"


def test_the_evidence_shown_is_the_deciding_sentence(monitor):
    verdict = monitor.check("India is the largest producer of bananas.")
    assert verdict.verdict == "supported"
    assert verdict.evidence[0].text == "India is the largest producer of bananas."


def test_a_long_claim_is_confirmed_by_several_passages_of_one_document(monitor):
    verdict = monitor.check("Ada Lovelace, the daughter of Lord Byron, was an English mathematician.")
    assert (verdict.verdict, verdict.method) == ("supported", "entailment")
    assert {evidence.text for evidence in verdict.evidence[:2]} == set(LOVELACE[:2])


@pytest.mark.parametrize(
    ("text", "needs_more"),
    [
        ("Francis I of France was born in Cognac.", False),
        ("The town was founded 2,700 years ago.", False),
        ("The town was founded 12 years ago.", True),
        ("In Paris I saw the king.", True),
    ],
)
def test_what_a_claim_needs_before_it_can_be_checked(text, needs_more):
    assert bool(missing_context(text)) == needs_more


def test_an_answer_confirms_a_claim_but_a_question_that_assumes_it_does_not(monitor):
    assert monitor.check("Leonardo da Vinci painted the Mona Lisa.").verdict == "supported"
    assert (
        monitor.check("The mayor of Leeds banned cars from the city centre in 2021.").verdict == "unverified"
    )


def test_the_explanation_names_what_differs_or_agrees(monitor):
    assert monitor.check("Kilimanjaro is 2,000 metres high.").explanation == (
        '"Kilimanjaro" gives 5,895 metres, not 2,000 metres.'
    )
    assert "gives 5,895 metres" in monitor.check("Kilimanjaro is about 5,900 metres high.").explanation
    assert "“Whales are mammals.”" in monitor.check("Whales are mammals, believe it or not").explanation


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Lisbon is the capital of Portugal, and the Titanic sank in 1912.", "supported"),
        ("Lisbon is the capital of Portugal, and the Titanic sank in 1931.", "refuted"),
        ("Lisbon is the capital of Portugal, and it has 900 churches.", "unverified"),
        ("The Titanic sank in 1912, and that's a fact.", "supported"),
        ("The Titanic sank in 1931, do your research", "refuted"),
    ],
)
def test_a_claim_is_judged_part_by_part(monitor, text, label):
    assert monitor.check(text).verdict == label


def test_chatter_loads_no_model(monitor):
    claim = Claim(id="1", post_id="1", post_key="1", text="My bus was late three times, and I got wet.")
    assert PassageEntailment(dependencies=None).decide(LeadFinder(monitor.resources).cases([claim])) == [None]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = Path(__file__).parents[1] / "evidence" / "desk_files"
    found = [
        each for name in ("elizabeth_line.docx", "minimum_wage.html") for each in read_evidence(folder / name)
    ]
    documents = [each for each in found if isinstance(each, Evidence)]
    with monitor_with(tmp_path_factory.mktemp("home"), documents) as opened:
        yield opened


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Elizabeth line trains don't even have toilets ffs", "supported"),
        ("min wage was only £3.60 when it came in back in 1999", "supported"),
        ("National Living Wage is £15 an hour now", "refuted"),
    ],
)
def test_a_loose_post_about_a_desk_s_own_files(desk, text, label):
    assert desk.check(text, date="2024-06-01").verdict == label
