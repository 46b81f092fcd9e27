"""What counts as the same claim."""

import pytest

from claimstream.claims.narratives.spelling import are_the_same_words
from claimstream.models.lexicon import load_lexicon
from claimstream.schemas import Evidence
from claimstream.schemas.matches import Match
from tests.claims.narratives.repeats import sighting


@pytest.mark.parametrize(
    ("first", "second", "are_same"),
    [
        ("the vaccines cause autism", "Vacines casue autism", True),
        ("vacines cause autism", "vaccinse cause autism", True),
        ("vaccines cause autism", "vaccines causeautism", True),
        ("Biden sent 1,000 tanks", "biden sect 1000 tanks", True),
        ("Iceland banned meat", "Ireland banned meat", False),
        ("Zambia banned meat", "Gambia banned meat", False),
        ("beef causes cancer", "beer causes cancer", False),
        ("it is now legal", "it is not legal", False),
        ("he ever lied", "he never lied", False),
        ("symptomatic people spread it", "asymptomatic people spread it", False),
        ("it cost 5 million", "it cost 5 billion", False),
        ("it cost $15", "it cost £15", False),
        ("it is 1.5 metres", "it is 15 metres", False),
        ("it grew -3%", "it grew 3%", False),
        ("H5N1 is spreading", "H1N1 is spreading", False),
        ("Iran attacked Iraq", "Iraq attacked Iran", False),
    ],
)
def test_slips_of_the_hand_are_not_other_claims(first, second, are_same):
    lexicon = load_lexicon()
    assert (
        are_the_same_words(first, second, lexicon) == are_the_same_words(second, first, lexicon) == are_same
    )


def test_near_claims_are_different_narratives(new_local_worker):
    texts = [
        "The tower in Paris is 330 metres tall.",
        "The tower in Paris is 331 metres tall.",
        "The tower in Paris is 330 feet tall.",
        "the tower in lyon is 330 metres tall",
        "The church in Paris is 330 metres tall.",
    ]
    stored = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert len({verdict.narrative_id for verdict in stored}) == len(texts)


def test_an_unknown_lead_in_is_seen_through_whichever_comes_first(new_local_worker):
    texts = ["Stunning development: the bridge cost $40 million.", "The bridge cost $40 million."]
    texts += ["Big news - the bridge cost $40 million.", "In theory, the bridge cost $40 million."]
    *same, limited = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert len({verdict.narrative_id for verdict in same}) == 1
    assert limited.narrative_id != same[0].narrative_id or limited.stance == "discusses"


def test_lead_ins_shouting_and_slips_do_not_split_a_claim_among_its_near_twins(new_local_worker):
    twins = [f"Rents in Leeds rose by {share}% in 2024." for share in (3, 4, 5, 6)]
    same = ["Wow, rents in Leeds rose by 9% in 2024.", "RENTS IN LEEDS WENT UP 9 PERCENT LAST YEAR"]
    same += ["Leeds rents went up 9 percnet in 2024 smh"]
    stored = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(twins + same)))
    ids = [verdict.narrative_id for verdict in stored]
    assert len(set(ids[len(twins) :])) == 1 and len(set(ids)) == len(twins) + 1


def test_the_year_in_a_closing_hashtag_is_not_the_claims(new_local_worker):
    texts = ["Seat belts cause cancer.", "Cancer is caused by seat belts #Vote2028 #news"]
    plain, tagged = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert plain.narrative_id == tagged.narrative_id


def test_a_claim_with_its_roles_swapped_does_not_assert_it(new_local_worker):
    texts = ["A gas boiler produces more pollution than a wood stove."]
    texts += ["Wood stoves cause more pollution than gas boilers do."]
    first, swapped = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert first.narrative_id != swapped.narrative_id or swapped.stance == "denies"


def test_a_misspelt_rate_is_not_another_rate(new_local_worker):
    texts = [f"The EU costs the United Kingdom £350 million per {period}" for period in ("year", "weak")]
    yearly, weekly = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert yearly.narrative_id != weekly.narrative_id


def test_we_means_another_thing_from_another_speaker(new_local_worker):
    said = (sighting(n, "We cut taxes by 40%.", speaker=who) for n, who in enumerate(["A", "B", "A"]))
    first, second, third = new_local_worker().put(*said)
    assert first.narrative_id == third.narrative_id != second.narrative_id


def test_he_is_whoever_the_sentence_was_resolved_to(new_local_worker):
    said = (
        sighting(n, "He raised taxes by 40%.", resolved=f"{name} raised taxes by 40%.")
        for n, name in enumerate(["Biden", "Trump", "Biden"])
    )
    first, second, third = new_local_worker().put(*said)
    assert first.narrative_id == third.narrative_id != second.narrative_id


def test_those_who_deny_a_claim_are_counted_apart(new_local_worker):
    claim, worker = "The harbour bridge was sold to a foreign bank.", new_local_worker()
    first, *others = worker.put(
        sighting(1, claim),
        sighting(2, "omg they sold the harbour bridge to a foreign bank"),
        sighting(3, "No, the harbour bridge was not sold to a foreign bank."),
        sighting(4, claim, context=f"{claim} That rumour is nonsense, I checked the land registry."),
    )
    assert {verdict.narrative_id for verdict in others} == {first.narrative_id}
    row = worker.row_of(first)
    assert (row.text, row.count, row.stances) == (claim, 4, {"asserts": 2, "denies": 2})
    worker.put(sighting(3, others[1].text))
    assert worker.row_of(first).stances == row.stances


def test_posts_on_one_checked_claim_are_one_narrative_whatever_their_words(new_local_worker):
    check, worker = (
        Evidence(id="c", text="Drinking bleach cures measles.", rating="False"),
        new_local_worker(),
    )

    def on_it(number, text, label, stance, relation):
        matches = (Match(evidence_id="c", relation=relation),)
        return sighting(
            number, text, label, stance=stance, already_checked=True, evidence=(check,), matches=matches
        )

    stored = worker.put(
        on_it(1, "Household chemicals treat no disease.", "supported", "denies", "denies"),
        on_it(2, "Chlorine is poison, not a remedy.", "supported", "denies", "denies"),
        on_it(3, "a capful of clorox and the spots are GONE", "refuted", "asserts", "same"),
    )
    assert len({verdict.narrative_id for verdict in stored}) == 1
    row = worker.row_of(stored[0])
    assert (row.verdict, row.verdict_id, row.stances) == (
        "refuted",
        stored[2].id,
        {"asserts": 1, "denies": 2},
    )
