"""Fact-checks, passages, rulings and narratives when languages are mixed. The examples are model-written."""

import pytest

from claimstream.agents.verify import TEXT, Verify
from claimstream.claims.narratives.keeper import Keeper
from claimstream.schemas import Claim, Evidence
from claimstream.services.rulings import record_feedback
from claimstream.store.narratives.records import WORDINGS
from claimstream.streams.upkeep.rechecking import Rechecking
from claimstream.verification.methods.rulings import repeat_key
from tests.claims.narratives.repeats import sighting
from tests.support.monitors import monitor_with

LANGUAGES = "en,es,fr,hi"
CHIPS = {
    "en": "The flu vaccine contains a microchip that tracks people.",
    "es": "La vacuna de la gripe contiene un microchip que rastrea a las personas.",
    "fr": "Le vaccin contre la grippe contient une micropuce qui localise les personnes.",
}
BICYCLES = {
    "en": "The government has banned bicycles in all the cities of the country.",
    "es": "El gobierno ha prohibido las bicicletas en todas las ciudades del país.",
}
CHECKS = [
    Evidence(id="chips", text=CHIPS["en"], rating="False"),
    Evidence(id="bicycles", text=BICYCLES["es"], rating="False"),
]
RIVER = {
    "en": "The Amazon river flows into the Atlantic Ocean in Brazil.",
    "es": "El río Amazonas desemboca en el océano Atlántico, en Brasil.",
}


def claim(text, lang, **fields):
    return Claim(id=text, post_id=text, post_key=text, text=text, lang=lang, **fields)


def verdict_on(monitor, text, lang):
    return Verify(TEXT, monitor.resources.new_verifier()).verdicts([claim(text, lang)])[0]


def cited(verdict):
    return [(each.id, each.lang) for each in verdict.evidence]


def test_a_rating_is_inherited_within_and_across_languages(back_end, tmp_path):
    with monitor_with(tmp_path, CHECKS, languages=LANGUAGES, **back_end.settings()) as monitor:
        monitor.resources.reranker = None  # it reads only English
        for text, lang, check in (
            (CHIPS["es"], "es", ("chips", "en")),
            (BICYCLES["es"], "es", ("bicycles", "es")),
            (BICYCLES["en"], "en", ("bicycles", "es")),
        ):
            verdict = verdict_on(monitor, text, lang)
            assert (verdict.verdict, verdict.method, cited(verdict)) == ("refuted", "fact-check", [check])
        denial = verdict_on(monitor, "La vacuna de la gripe no contiene ningún microchip.", "es")
        assert (denial.verdict, cited(denial)) == ("unverified", [("chips", "en")])


def test_a_language_that_is_off_gives_nothing_and_loads_nothing(tmp_path):
    declared = [CHECKS[0], Evidence(id="bicycles", text=BICYCLES["en"], rating="False", lang="es")]
    with monitor_with(tmp_path, declared) as monitor:
        assert verdict_on(monitor, BICYCLES["en"], "en").evidence == ()
        stored = verdict_on(monitor, CHIPS["es"], "es")
        assert (stored.verdict, stored.evidence) == ("unverified", ())
        assert "Spanish" in stored.explanation
        assert "multilingual_encoder" not in vars(monitor.resources)
    with monitor_with(tmp_path, languages="en,fr") as monitor:
        assert verdict_on(monitor, BICYCLES["en"], "en").evidence == ()


def test_what_resembles_a_fact_check_in_any_language_passes_the_filters(tmp_path):
    claims = [
        claim(CHIPS["fr"], "fr"),
        claim(BICYCLES["en"], "en"),
        claim("Qué ganas tengo de que llegue el fin de semana", "es"),
        claim(BICYCLES["es"], "es"),
    ]
    with monitor_with(tmp_path, CHECKS, languages=LANGUAGES) as monitor:
        assert monitor.resources.known_claims.resembled_by(claims, [0] * 4) == [True, True, False, True]


@pytest.mark.parametrize(
    ("text", "lang", "passage"),
    [
        (RIVER["es"], "es", RIVER["es"]),
        ("Barack Obama nació en Honolulu en 1961.", "es", "Barack Obama was born in Honolulu in 1961."),
        (
            "Barack Obama was born in Honolulu in 1961.",
            "en",
            "Barack Obama nació en la ciudad de Honolulu en 1961.",
        ),
    ],
)
def test_passages_are_only_leads_where_either_side_is_not_english(tmp_path, text, lang, passage):
    with monitor_with(tmp_path, [Evidence(id="passage", text=passage)], languages=LANGUAGES) as monitor:
        monitor.resources.judge = monitor.resources.entailment = None
        verdict = verdict_on(monitor, text, lang)
    assert (verdict.verdict, [each.id for each in verdict.evidence]) == ("unverified", ["passage"])
    assert "only leads" in verdict.explanation
    assert "Spanish" in verdict.explanation


def test_english_passages_still_decide_english_claims(tmp_path):
    with monitor_with(tmp_path, [Evidence(id="river", text=RIVER["en"])], languages=LANGUAGES) as monitor:
        verdict = verdict_on(monitor, RIVER["en"], "en")
    assert (verdict.verdict, cited(verdict)) == ("supported", [("river", "en")])


def test_a_new_fact_check_reaches_a_stored_claim_that_shares_no_word_with_it(tmp_path):
    with monitor_with(tmp_path, languages=LANGUAGES) as monitor:
        stored = verdict_on(monitor, BICYCLES["es"], "es")
        list(Rechecking(monitor.resources).run())
        monitor.resources.store.put_verdicts([stored])
        monitor.add_evidence([{"claim": BICYCLES["en"], "rating": "False"}])
        assert monitor.resources.store.get_verdicts([stored.id])[stored.id].verdict == "refuted"


def test_a_ruling_holds_for_repeats_and_translations(tmp_path):
    with monitor_with(tmp_path, languages=LANGUAGES) as monitor:
        stored = verdict_on(monitor, CHIPS["es"], "es")
        monitor.resources.store.put_verdicts([stored])
        record_feedback(monitor.resources, label="refuted", verdict_id=stored.id, reviewer="desk")
        for lang, method in (("es", "review"), ("en", "feedback"), ("fr", "feedback")):
            verdict = verdict_on(monitor, CHIPS[lang], lang)
            assert (verdict.verdict, verdict.method) == ("refuted", method)
        denial = verdict_on(monitor, "La vacuna de la gripe no contiene ningún microchip.", "es")
        assert denial.verdict == "unverified"


def test_a_repeat_has_the_same_vowel_signs_and_the_same_speaker():
    less, work = claim("सरकार ने कम किया", "hi"), claim("सरकार ने काम किया", "hi")
    assert repeat_key(less) != repeat_key(work) == repeat_key(claim("सरकार ने काम किया।", "hi"))
    ours, theirs = (claim("Hemos bajado el paro.", "es", speaker=name) for name in ("A", "B"))
    assert repeat_key(ours) != repeat_key(theirs)


def test_one_rumour_in_three_languages_joins_the_narrative_stored_in_english(back_end, tmp_path):
    def placed(monitor, *posts):
        verdicts = [sighting(text, text, lang=lang) for text, lang in posts]
        return Keeper(monitor.resources).placed(verdicts)

    with monitor_with(tmp_path, **back_end.settings()) as monitor:
        [first] = placed(monitor, (CHIPS["en"], "en"))
    with monitor_with(tmp_path, languages=LANGUAGES, **back_end.settings()) as monitor:
        spanish, french, denial, other, its_translation = placed(
            monitor,
            (CHIPS["es"], "es"),
            (CHIPS["fr"], "fr"),
            ("La vacuna de la gripe no contiene un microchip que rastrea a las personas.", "es"),
            (BICYCLES["es"], "es"),
            (BICYCLES["en"], "en"),
        )
        [wording] = monitor.resources.repository(WORDINGS).get([first.narrative_id]).values()
    assert first.narrative_id == spanish.narrative_id == french.narrative_id == denial.narrative_id
    assert [each.stance for each in (spanish, french, denial)] == [None, None, "denies"]
    assert other.narrative_id == its_translation.narrative_id != first.narrative_id
    assert wording.multilingual_vector  # or every start would encode it again


def test_a_process_without_the_language_withdraws_a_verdict_only_with_what_decided_it(tmp_path):
    stored = sighting("post", CHIPS["es"], "refuted", lang="es", evidence=CHECKS)
    with monitor_with(tmp_path, CHECKS) as monitor:
        resources, labels = monitor.resources, []
        list(Rechecking(resources).run())
        resources.store.put_verdicts([stored])
        for id_ in ("bicycles", "chips"):
            resources.index.remove([entry.key for entry in resources.index.with_ids([id_])])
            list(Rechecking(resources).run())
            labels.append(resources.store.get_verdicts([stored.id])[stored.id].verdict)
    assert labels == ["refuted", "unverified"]


def test_a_post_that_repeats_a_rumour_to_deny_it_is_counted_as_a_denial(tmp_path):
    debunk = f"{CHIPS['es']} Eso es mentira, es un bulo."
    with monitor_with(tmp_path, languages=LANGUAGES) as monitor:
        keeper = Keeper(monitor.resources)
        [first] = keeper.placed([sighting("first", CHIPS["es"], lang="es")])
        [second] = keeper.placed([sighting("second", CHIPS["es"], lang="es", context=debunk)])
    assert (second.narrative_id, second.stance) == (first.narrative_id, "denies")
