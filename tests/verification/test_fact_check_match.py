"""Similar is not the same: only a post that asserts the checked claim inherits its rating."""

import json
import re

import pytest

from benchmarks.workload import rows
from claimstream.evidence.ingest import add_evidence
from claimstream.lab.match import Match
from claimstream.lab.runs import Run
from claimstream.schemas import Evidence, Post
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
        ("The zoo is selling its elephants to a circus to pay the mayor's debts!", "refuted", "zoo"),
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
        ("Portugal spent $4 million on a single footbridge last year.", "bridge"),
        ("Millions of ballots were forged in Belarus.", "ballots"),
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
        ("It's a myth that drinking bleach cures the measles.", "denies", {"polarity"}),
    ],
)
def test_the_diff_says_what_differs(monitor, text, relation, differing):
    verdict = monitor.check(text)
    match = verdict.matches[0]
    assert (match.evidence_id, match.relation) == (verdict.evidence[0].id, relation)
    assert {comparison.aspect for comparison in match.diff if not comparison.agrees} == differing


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


def test_a_hoax_about_a_cure_does_not_expire(tmp_path):
    old = fact_check("onions", "Raw onions in your socks cure the flu.", "False", date="2012-01-10")
    with monitor_with(tmp_path, [old]) as monitor:
        assert (
            monitor.check("raw onions in your socks will cure the flu", date="2024-02-01").verdict
            == "refuted"
        )


def test_the_desks_own_fact_check_outranks_a_fetched_one_and_a_stranger_decides_nothing(tmp_path):
    fetched = [
        fact_check(
            "theirs", "Sealed honey stays edible for centuries.", "False", url="https://www.snopes.com/a"
        ),
        fact_check(
            "blog", "Water boils at a lower temperature on mountains.", "False", url="https://blog.example/a"
        ),
        fact_check(
            "only", "Goldfish remember things for three seconds.", "False", url="https://www.snopes.com/b"
        ),
    ]
    with monitor_with(tmp_path, FACT_CHECKS) as monitor:
        add_evidence(monitor.resources.index, monitor.resources.encoder, fetched, "claim-review")
        honey, water, goldfish = (monitor.check(each.text) for each in fetched)
    assert (honey.verdict, honey.evidence[0].id) == ("supported", "honey")
    assert (water.verdict, water.evidence[0].id) == ("unverified", "blog")
    assert "recognised" in water.explanation
    assert goldfish.verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "stance", "already_checked"),
    [
        ("Drinking bleach cures the measles.", "asserts", True),
        ("Cats can predict earthquakes.", "asserts", True),
        ("No, drinking bleach does not cure the measles.", "denies", True),
        ("Does drinking bleach cure the measles?", "discusses", True),
        ("Spain spent $4 billion on a single footbridge in 2019.", None, False),
    ],
)
def test_the_verdict_has_the_stance_and_whether_it_was_checked(monitor, text, stance, already_checked):
    verdict = monitor.check(text)
    assert (verdict.stance, verdict.already_checked) == (stance, already_checked)


def test_a_fact_check_that_only_shares_the_subject_is_not_shown(monitor):
    verdict = monitor.check("Measles cases in schools fell sharply after the spring holidays.")
    assert (verdict.evidence, verdict.explanation) == ((), "No evidence on this claim was found.")


def test_a_reply_is_read_with_its_parent(monitor):
    parents = ["Every one of these is false. A thread:", "Things your doctor won't tell you. A thread:"]
    text = "1/ Drinking bleach cures the measles."
    posts = [Post(id=f"reply {number}", text=text, parent=parent) for number, parent in enumerate(parents)]
    assert [verdict.verdict for verdict in monitor.watch(posts)] == ["unverified", "refuted"]


def test_a_pronoun_finds_the_fact_check_of_whom_it_means(monitor):
    post = Post(id="he", text="Do not vote for John Roe. He said that libraries should be closed.")
    [verdict] = (each for each in monitor.watch([post]) if each.verdict == "refuted")
    assert verdict.text == "He said that libraries should be closed."
    assert verdict.resolved == "John Roe said that libraries should be closed."


def test_a_passage_does_not_refute_a_post_that_knocks_its_own_sentence_down(tmp_path):
    passage = Evidence(
        id="capital", title="Canberra", text="Canberra is the capital of Australia, not Sydney."
    )
    claim = "Sydney is the capital of Australia."
    with monitor_with(tmp_path, [passage], gate_threshold=0, checkworthy_threshold=0) as monitor:
        verdicts = monitor.watch([claim, f"{claim} That is what my quiz app says, and it is wrong."])
        found = [(each.verdict, each.stance) for each in verdicts if each.text == claim]
    assert found == [("refuted", "asserts"), ("unverified", "denies")]


@pytest.fixture(scope="module")
def public(tmp_path_factory, shared_data):
    """The public fact-checks on the subjects of the cases, among which the right ones are."""
    subjects = re.compile(r"vaccin|mRNA|garlic|lemon|mask|fluorid|flu shot|amish", re.IGNORECASE)
    checks = [
        Evidence(
            id=row["id"],
            text=row["text"],
            title=row["title"],
            rating=row["rating"],
            date=row.get("date"),
            claimant=row.get("speaker"),
        )
        for name in ("snopes", "politifact")
        for row in rows(shared_data / f"verify/{name}/factchecks.jsonl.gz")
        if subjects.search(row["text"])
    ]
    with monitor_with(tmp_path_factory.mktemp("public"), checks) as opened:
        yield opened


def test_hoaxes_are_refuted_and_jokes_quotations_and_debunks_are_not(public, shared_data):
    lines = (shared_data.parent / "cases" / "posts.jsonl").read_bytes().splitlines()
    cases = [case for case in map(json.loads, lines) if case["group"] == "fact-checks"]
    refuted = {verdict.post_id for verdict in public.watch(cases) if verdict.verdict == "refuted"}
    assert refuted == {case["id"] for case in cases if case["expected"] == "refuted"}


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
