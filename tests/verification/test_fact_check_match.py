"""Similar is not the same: only a post that asserts the checked claim inherits its rating."""

import json

import pytest

from claimstream.claims.polarity import are_opposite
from claimstream.lab.match import Match
from claimstream.lab.runs import Run
from claimstream.schemas import Evidence
from tests.support.monitors import monitor_with


def fact_check(name, text, rating, **fields):
    return Evidence(id=name, text=text, rating=rating, publisher="Example Checks", **fields)


FACT_CHECKS = [
    fact_check("bleach", "Drinking bleach cures the measles.", "False"),
    fact_check("bridge", "Portugal spent $4 billion on a single footbridge in 2019.", "Pants on Fire"),
    fact_check("landing", "The Moon landing was faked in a film studio.", "false"),
    fact_check("honey", "Sealed honey can stay edible for centuries.", "True"),
    fact_check("coffee", "Coffee dehydrates the body.", "Half true"),
    fact_check("sharks", "A photograph shows a shark swimming on a flooded motorway.", "False"),
    fact_check("cats", "Cats can predict earthquakes.", "Unproven"),
    fact_check("ballots", "Millions of ballots were forged.", "False"),
    fact_check("jobs", "Unemployment in Ireland is at 20%.", "False", date="2012-05-01"),
    fact_check("cut", 'Says "I cut the school budget by a third."', "False", claimant="The Treasurer"),
    fact_check("eggs-1", "Eating eggs raises the risk of heart disease.", "False"),
    fact_check("eggs-2", "Eating eggs raises your risk of heart disease.", "Mostly true"),
    fact_check(
        "singer",
        "In March 2017, singer Jane Doe died in a sailing accident (or a storm).",
        "False",
        date="2017-03-10",
    ),
    fact_check("drown", "Every day on average 500 people drown in rivers.", "False"),
    fact_check("quote", "Senator John Roe said that libraries should be closed.", "False"),
    fact_check("titanic", "The Titanic sank in 1931.", "False", title="No, the Titanic sank in 1912"),
    fact_check(
        "zoo",
        "The city zoo is selling its elephants to a circus in order to pay off the mayor's gambling debts.",
        "False",
        title="Is the City Zoo Selling Its Elephants to a Circus?",
    ),
]


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    with monitor_with(tmp_path_factory.mktemp("home"), FACT_CHECKS) as opened:
        yield opened


@pytest.mark.parametrize(
    ("text", "label", "decider"),
    [
        ("Drinking bleach cures the measles.", "refuted", "bleach"),
        ("BREAKING: drinking bleach will cure measles!! https://example.org/x", "refuted", "bleach"),
        ("Drinking bleach cures the measles and the papers won't print it", "refuted", "bleach"),
        ("Drinking bleach cures the measles. I can't believe it!", "refuted", "bleach"),
        ("DRINKING BLEACH CURES MEASLES", "refuted", "bleach"),
        ("Did you know that drinking bleach cures measles?", "refuted", "bleach"),
        ("In 2019 Portugal spent $4bn on one single footbridge.", "refuted", "bridge"),
        ("They faked the Moon landing in a movie studio.", "refuted", "landing"),
        ("Sealed honey stays edible for centuries.", "supported", "honey"),
        ("Coffee dehydrates your body.", "disputed", "coffee"),
        ("Jane Doe Dies In Sailing Accident", "refuted", "singer"),
        ("@JaneDoe has died in a sailing accident", "refuted", "singer"),
        ("Roe says libraries should be closed", "refuted", "quote"),
        ("The city zoo is selling its elephants to a circus!", "refuted", "zoo"),
    ],
)
def test_the_same_claim_inherits_the_rating(monitor, text, label, decider):
    verdict = monitor.check(text)
    assert (verdict.verdict, verdict.method, verdict.evidence[0].id) == (label, "fact-check", decider)
    assert verdict.evidence[0].rating in verdict.explanation


@pytest.mark.parametrize(
    ("text", "related"),
    [
        ("Drinking bleach does not cure the measles.", "bleach"),
        ("Does drinking bleach cure the measles?", "bleach"),
        ("does drinking bleach cure the measles", "bleach"),
        ("It's a myth that drinking bleach cures the measles.", "bleach"),
        ("Drinking bleach cures the measles. No, it doesn't.", "bleach"),
        ("Some people believe drinking bleach cures the measles.", "bleach"),
        ("My neighbour says drinking bleach cures the measles.", "bleach"),
        ("My uncle posted that drinking bleach cures the measles.", "bleach"),
        ('"Drinking bleach cures the measles" and people fall over themselves to pass it on', "bleach"),
        ("Sure, drinking bleach cures the measles 🙄", "bleach"),
        ("If drinking bleach cures the measles, hospitals can close.", "bleach"),
        ("Portugal spent $4 million on a single footbridge in 2019.", "bridge"),
        ("Portugal spent $4 billion on a single footbridge in 2023.", "bridge"),
        ("Spain spent $4 billion on a single footbridge in 2019.", "bridge"),
        ("Portugal spent $4 billion on a single footbridge last year.", "bridge"),
        ("Millions of ballots were forged in Belarus.", "ballots"),
        ("A shark swam on a flooded motorway.", "sharks"),
        ("Cats can predict earthquakes.", "cats"),
        ("Sealed honey can stay edible for centuries and it cures cancer.", "honey"),
        ("Only a fool would accept that drinking bleach cures the measles.", "bleach"),
        ("Drinking bleach cures the measles. The records show otherwise.", "bleach"),
        ("Drinking bleach cures the measles. Can someone check this?", "bleach"),
        ("Man fined for posting drinking bleach cures the measles", "bleach"),
        ("Drinking bleach cures the measles. Where did you read that?", "bleach"),
        ("I want to know if drinking bleach cures the measles.", "bleach"),
        ("Drinking bleach causes the measles.", "bleach"),
        ("My uncle says that Roe wants libraries to be closed.", "quote"),
        ("Portugal built a single footbridge in 2019.", "bridge"),
        ("The Titanic sank.", "titanic"),
        ("The Titanic sank in 1912.", "titanic"),
        ("The city zoo has elephants.", "zoo"),
    ],
)
def test_a_near_miss_is_unverified_and_shows_the_fact_check(monitor, text, related):
    verdict = monitor.check(text)
    assert verdict.verdict == "unverified"
    assert related in [evidence.id for evidence in verdict.evidence]


def test_the_explanation_names_the_difference(monitor):
    explanation = monitor.check("Portugal spent $4 million on a single footbridge in 2019.").explanation
    assert "$4 billion" in explanation
    assert "$4 million" in explanation


def test_last_year_is_relative_to_the_post(monitor):
    text = "Portugal spent $4 billion on a single footbridge last year."
    assert monitor.check(text, date="2020-06-01").verdict == "refuted"
    assert monitor.check(text, date="2024-06-01").verdict == "unverified"


def test_an_old_check_of_a_changing_figure_does_not_refute_a_new_post(monitor):
    text = "Unemployment in Ireland is at 20%."
    assert monitor.check(text, date="2012-06-01").verdict == "refuted"
    assert monitor.check(text, date="2020-06-01").verdict == "unverified"


def test_a_claim_in_the_first_person_belongs_to_its_speaker(monitor):
    text = "I cut the school budget by a third."
    assert monitor.check(text, speaker="TREASURER").verdict == "refuted"
    assert monitor.check(text, speaker="MAYOR").verdict == "unverified"
    assert monitor.check(text).verdict == "unverified"


def test_fact_checks_that_disagree_dispute_the_claim(monitor):
    verdict = monitor.check("Eating eggs raises the risk of heart disease.")
    assert verdict.verdict == "disputed"
    assert {evidence.id for evidence in verdict.evidence[:2]} == {"eggs-1", "eggs-2"}


def test_a_desk_can_say_what_a_rating_decides(tmp_path):
    with monitor_with(tmp_path, FACT_CHECKS, ratings={"unproven": "disputed"}) as monitor:
        assert monitor.check("Cats can predict earthquakes.").verdict == "disputed"


@pytest.mark.parametrize(
    ("text", "relation", "differing"),
    [
        ("Portugal spent $4 billion on a single footbridge in 2019.", "same", set()),
        ("Portugal spent $5 billion on a single footbridge in 2019.", "related", {"figure"}),
        ("Portugal spent $4 billion on a single footbridge in 2021.", "related", {"period"}),
        ("Spain spent $4 billion on a single footbridge in 2019.", "related", {"place"}),
        ("Senator Richard Miles said that libraries should be closed.", "related", {"subject"}),
        ("Senator Mary Roe said that libraries should be closed.", "related", {"subject"}),
        ("500 people drown in rivers yearly.", "related", {"figure"}),
        ("I cut the school budget by a third.", "related", {"claimant"}),
        ("Did Portugal spend $4 billion on a single footbridge in 2019?", "related", {"stance"}),
        ("Portugal did not spend $4 billion on a single footbridge in 2019.", "denies", {"polarity"}),
        ("It's a myth that drinking bleach cures the measles.", "denies", {"stance"}),
    ],
)
def test_the_diff_says_what_differs_and_what_agrees(monitor, text, relation, differing):
    verdict = monitor.check(text)
    match = verdict.matches[0]
    assert (match.evidence_id, match.relation) == (verdict.evidence[0].id, relation)
    assert {comparison.aspect for comparison in match.diff if not comparison.agrees} == differing
    assert any(comparison.agrees for comparison in match.diff)


def test_only_the_sentence_that_makes_the_claim_is_refuted(monitor):
    text = "Measles is caused by a virus. Drinking bleach cures the measles."
    verdicts = monitor.watch([{"id": "two", "text": text}])
    assert [v.text for v in verdicts if v.verdict == "refuted"] == ["Drinking bleach cures the measles."]


def test_news_that_was_false_once_may_be_true_years_later(monitor):
    text = "Jane Doe died in a sailing accident."
    assert monitor.check(text, date="2017-03-08").verdict == "refuted"
    assert monitor.check(text, date="2024-03-08").verdict == "unverified"


def test_a_wrong_passage_does_not_refute_the_denial_of_a_false_claim(tmp_path):
    passage = Evidence(id="quack", title="Home remedies", text="Drinking bleach cures the measles.")
    with monitor_with(tmp_path, [FACT_CHECKS[0], passage]) as monitor:
        assert monitor.check("Drinking bleach does not cure the measles.").verdict == "unverified"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("The mayor never signed the law.", "The mayor signed the law.", True),
        ("The mayor didnt sign the law.", "The mayor signed the law.", True),
        ("The mayor did not sign the law.", "The mayor never signed the law.", False),
        ("The mayor signed the law, don't vote for him.", "The mayor signed the law.", False),
        ("Tenants can't keep dogs.", "Tenants are banned from keeping dogs.", False),
    ],
)
def test_a_negation_counts_where_it_governs_the_claim(first, second, expected):
    assert are_opposite(first, second) == are_opposite(second, first) == expected


def test_the_match_task_reads_signatures_and_always_gives_five(tmp_path):
    rumour = "A famous actor has died in a car crash."
    twins = [fact_check(day, rumour, "False", date=day) for day in ("2015-02-03", "2020-01-08")]
    texts = [
        "Famous actor dead after car crash — A Reader (@reader) January 6, 2020",
        "Famous actor dead after car crash — A Reader (@reader) February 1, 2015",
        "Lovely weather for a picnic",
    ]
    rows = tmp_path / "rows.jsonl"
    rows.write_text(
        "".join(json.dumps({"id": text, "text": text}) + "\n" for text in texts), encoding="utf-8"
    )
    with monitor_with(tmp_path, FACT_CHECKS + twins) as monitor:
        settings = monitor.resources.settings
    late, early, chatter = Run(Match(), str(rows), "default", settings, pytest.fail).predict()
    assert (late["matches"][0], early["matches"][0]) == ("2020-01-08", "2015-02-03")
    assert (late["label"], chatter["label"], len(chatter["matches"])) == (1, 0, 5)
