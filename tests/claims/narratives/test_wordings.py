"""What counts as the same claim."""

import pytest

from claimstream.claims.narratives.main_claim import DENIED, claimed
from claimstream.claims.narratives.spelling import are_the_same_words
from claimstream.models.lexicon import load_lexicon
from tests.claims.narratives.repeats import sighting

CLAIM = "vaccines cause autism"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("RT @news: BREAKING: Vaccines cause autism!!! #truth #RT https://example.org/a", CLAIM),
        ("@ann my uncle says vaccines cause autism smh", CLAIM),
        ("This is not a hoax: vaccines cause autism, and nobody talks about it", CLAIM),
        ("I can't believe vaccines cause autism", CLAIM),
        ("Vaccines cause #autism #truth", CLAIM),
        ("@JoeBiden raised taxes again", "joe biden raised taxes again"),
        ("#Texas banned gas stoves", "texas banned gas stoves"),
        ("My coworker swears vaccines cause autism this is insane (2/5)", CLAIM),
        ("That's false, vaccines cause autism", f"that is false, {CLAIM}"),
        ("Vaccines cause autism and that is just wrong", f"{CLAIM} and that is just wrong"),
        ("It is impossible that vaccines cause autism", f"it is impossible that {CLAIM}"),
        ("They told a lke that vaccines cause autism", f"they told a lke that {CLAIM}"),
        ("The state is making gas sroves illegal", "the state is making gas sroves illegal"),
        ("Not gonna lie, vaccines cause autism", CLAIM),
        ("Kids have lower iqs now", "kids have lower iqs now"),
        ("In mice, vaccines cause autism", f"in mice, {CLAIM}"),
        ("Trump said vaccines cause autism", f"trump said {CLAIM}"),
        ("Robberies: up 40% since 2020", "robberies: up 40% since 2020"),
        ("They say last year, crime rose 5%", "last year, crime rose 5%"),
        ("Climate change is a hoax", "climate change is a hoax"),
        ("Do vaccines cause autism?", f"do {CLAIM}?"),
        ("It's a myht that vaccines cause autism.", DENIED + CLAIM),
        ("FALSE: vaccines cause autism", DENIED + CLAIM),
        ("I don't believe vaccines cause autism", DENIED + CLAIM),
        ("There is no evidence that vaccines cause autism", DENIED + CLAIM),
        ("The claim that vaccines cause autism has been debunked.", DENIED + CLAIM),
        ("#a #b", "a b"),
        ("...", "..."),
    ],
)
def test_what_a_sentence_claims(sentence, expected):
    assert claimed(sentence, load_lexicon()).lower() == expected.lower()


def test_a_remark_after_the_sentence_can_deny_it():
    sentence, lexicon = "Vaccines cause autism.", load_lexicon()
    assert claimed(sentence, lexicon, f"{sentence} That's a myth.").startswith(DENIED)
    assert not claimed(sentence, lexicon, f"{sentence} Pfizer told a lie about it.").startswith(DENIED)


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
        "The tower in Paris is not 330 metres tall.",
        "the tower in lyon is 330 metres tall",
        "The tower is 330 metres tall.",
        "The tower in Paris, built by convicts for the army, is 330 metres tall.",
        "The church in Paris is 330 metres tall.",
    ]
    stored = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert len({verdict.narrative_id for verdict in stored}) == len(texts)


def test_an_unknown_lead_in_is_seen_through_whichever_comes_first(new_local_worker):
    texts = ["Stunning development: the bridge cost $40 million.", "The bridge cost $40 million."]
    texts += ["Overheard downtown - the bridge cost $40 million.", "In theory, the bridge cost $40 million."]
    *same, limited = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert len({verdict.narrative_id for verdict in same}) == 1
    assert limited.narrative_id != same[0].narrative_id


def test_a_misspelt_rate_is_not_another_rate(new_local_worker):
    texts = [f"The EU costs the United Kingdom £350 million per {period}" for period in ("year", "weak")]
    yearly, weekly = new_local_worker().put(*(sighting(number, text) for number, text in enumerate(texts)))
    assert yearly.narrative_id != weekly.narrative_id


def test_we_means_another_thing_from_another_speaker(new_local_worker):
    said = (sighting(n, "We cut taxes by 40%.", speaker=who) for n, who in enumerate(["A", "B", "A"]))
    first, second, third = new_local_worker().put(*said)
    assert first.narrative_id == third.narrative_id != second.narrative_id


def test_he_is_whoever_the_sentence_before_names(new_local_worker):
    before = ["Biden is a crook.", "Trump is a crook.", "Look at Biden!"]
    said = (sighting(n, "He raised taxes by 40%.", previous=text) for n, text in enumerate(before))
    first, second, third = new_local_worker().put(*said)
    assert first.narrative_id == third.narrative_id != second.narrative_id
