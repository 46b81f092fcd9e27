"""Each quantity is asked for, and an answer decides only if it is about the same thing."""

import pytest

from claimstream.schemas import Evidence
from claimstream.verification.methods.q2fc.comparison import compare
from claimstream.verification.methods.q2fc.parts import askable, parts_of
from claimstream.verification.methods.q2fc.questions import Questioner
from tests.support.monitors import monitor_with

SPAIN = "Unemployment in Spain: The unemployment rate in Spain was 14.1% in 2019."
MOUNTAIN = "Kilimanjaro: Kilimanjaro is a dormant volcano in Tanzania. It is 5,895 metres high."
SHOP = (
    "Harlow Stores: Harlow Stores was a chain of discount shops. It was founded in 1956 in Leeds.",
    "Harlow Stores: The chain closed the last of its shops in 1975.",
)
LONG = (
    "Harlow Stores was a chain of discount shops that was founded in 1956 in Leeds, "
    "but the chain closed its last shops in {}."
)


def test_each_question_answer_and_source_is_in_the_verdict(tmp_path):
    title, text = SPAIN.split(": ")
    passage = Evidence(id="1", title=title, text=text, url="https://example.org/spain")
    with monitor_with(tmp_path, [passage], verdict_methods="q2fc") as monitor:
        verdict = monitor.check("Spain's unemployment rate was 30% in 2019.")
    assert (verdict.verdict, verdict.method) == ("refuted", "q2fc")
    assert verdict.explanation == '"Unemployment in Spain" gives 14.1% where the claim has 30%.'
    rate, year = verdict.questions
    assert (rate.quantity, rate.answer, rate.outcome) == ("30%", "14.1%", "differs")
    assert (rate.quote, rate.source, rate.url, rate.book) == (text, title, passage.url, "limited")
    assert "2019" in rate.question
    assert "30" not in rate.question
    assert (year.quantity, year.outcome) == ("2019", "agrees")


@pytest.mark.parametrize(
    ("text", "passages", "label"),
    [
        ("Kilimanjaro is 5,895 metres high.", [MOUNTAIN], "supported"),
        ("Kilimanjaro is 9,000 feet high.", [MOUNTAIN], "refuted"),
        (LONG.format(1975), SHOP, "supported"),
        (LONG.format(1995), SHOP, "refuted"),
    ],
)
def test_answers_decide(judge, text, passages, label):
    assert judge(text, *passages).label == label


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("Spain's unemployment rate was 11% in 2024.", [SPAIN]),
        ("Spain's unemployment rate is 11%.", [SPAIN]),
        ("The unemployment rate in Germany was 3.1% in 2019.", [SPAIN]),
        ("Spain's inflation rate was 0.7% in 2019.", [SPAIN]),
        ("Kilimanjaro is not 2,000 metres high.", [MOUNTAIN]),
        ("Kilimanjaro is an active volcano in Kenya, 5,895 metres high.", [MOUNTAIN]),
        ("Kilimanjaro is 5,895 metres high.", [MOUNTAIN, "Peaks: Kilimanjaro is 4,100 metres high."]),
        ("Harlow Stores was a chain of shops bought by a larger rival, which was founded in 1916.", SHOP),
        (
            "Spain was the third largest maker of cars.",
            ["Cars: In 2013 Spain was the ninth largest maker of cars."],
        ),
        ("Acme cut 900 jobs in 2014.", ["Acme: Acme cut 300 jobs in March 2014."]),
        ("The trip usually takes 5 hours.", ["Trip: The trip usually takes 9 hours, and in summer 5 hours."]),
        (
            "Rents in Peru rose 40% in 2020.",
            ["How much did rents in Peru rise in 2020?: Costs went up by 5%."],
        ),
        ("Brazil won the World Cup in 1970.", ["Brazil: Brazil won the World Cup in 2002."]),
    ],
)
def test_an_answer_about_something_else_decides_nothing(judge, text, passages):
    finding = judge(text, *passages)
    assert finding is None or finding.label == "unverified"


@pytest.mark.parametrize(("published", "label"), [("2025-11-01", "refuted"), ("2015-03-01", "unverified")])
def test_an_old_count_does_not_refute_a_present_one(judge, published, label):
    dates = {"posted_at": "2026-01-01T00:00:00Z", "published": published}
    assert judge("Acme employs 9,000 people.", "Acme: Acme employs 4,000 people.", **dates).label == label


def test_no_model_is_loaded_for_a_claim_with_no_figure_to_meet(judge, dependencies):
    unused = Questioner(dependencies)
    assert judge("Kilimanjaro has 40,000 visitors.", MOUNTAIN, questioner=unused) is None
    assert not {"writer", "reader"} & vars(unused).keys()


def test_a_long_claim_is_asked_about_clause_by_clause(dependencies):
    [said, film] = dependencies.statement_reader.read(
        [(LONG.format(1975), None), ("Despicable Me 2 came out in 2013.", None)]
    )
    first, second = parts_of(said, askable(said))
    assert "1975" not in first.clause.text
    assert second.with_answer("1990") == "Harlow Stores: the chain closed its last shops in 1990."
    assert [quantity.text for quantity in askable(film, ["Despicable Me 2"])] == ["2013"]


@pytest.mark.parametrize(
    ("stated", "answer", "outcome"),
    [
        ("about 19,000 feet", "5,895 metres", "agrees"),
        ("19,339 feet", "5,895 metres", "unanswered"),
        ("3 miles", "3 km", "differs"),
        ("more than 50 people", "more than 40 people", "unanswered"),
        ("in 1935", "on 4 April 1935", "agrees"),
        ("on 4 April 1935", "in 1935", "unanswered"),
        ("on April 14, 1935", "on 4 April 1935", "differs"),
        ("on April 14", "on 14 April 1949", "agrees"),
        ("on April 14", "in 1949", "unanswered"),
        ("in the 1960s", "in 1964", "agrees"),
        ("before 1961", "in 1956", "agrees"),
        ("after 2000", "in 1994", "differs"),
        ("since 2001", "in 2005", "unanswered"),
        ("from 1991 to 1996", "from 1991 to 1995", "differs"),
    ],
)
def test_answers_are_compared_as_numbers(dependencies, stated, answer, outcome):
    assert compare(*(found[0] for found in dependencies.quantity_finder.find([stated, answer]))) == outcome


@pytest.mark.trial
def test_t5_writes_what_the_published_model_writes(questioner):
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    from claimstream.models.questions import T5_ENCODER

    pin = {"pretrained_model_name_or_path": T5_ENCODER.source.name, "revision": T5_ENCODER.source.revision}
    prompt = "Context: The bridge over the river was opened by the mayor in 1932.\nAnswer: 1932\nQuestion:"
    tokenizer = AutoTokenizer.from_pretrained(**pin)
    [ids] = T5ForConditionalGeneration.from_pretrained(**pin).generate(
        **tokenizer(prompt, return_tensors="pt")
    )
    assert questioner.writer.write(prompt) == [tokenizer.decode(ids, skip_special_tokens=True)]
