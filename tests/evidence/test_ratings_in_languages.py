import pytest

from claimstream.evidence.ratings import Ratings
from claimstream.text.languages import available, language

RATED = {
    "refuted": """Falso, Es un bulo, É falso, C'est faux, Plutôt faux, Größtenteils falsch,
        GRÖSSTENTEILS FALSCH,
        Frei erfunden, زائف, غير صحيح, خطأ, गलत, फ़र्ज़ी, फर्जी, यह दावा झूठा है, Niet waar, Bufala""",
    "supported": "Verdadero, Verdadeiro, Vrai, Größtenteils richtig, صحيح, सच",
    "disputed": "Verdad a medias, Partiellement faux, Teilweise falsch, زائف جزئياً, आधा सच",
    "unverified": """Engañoso, Enganoso, Trompeur, Fehlender Kontext, Unbelegt, مضلل, भ्रामक, Sátira, ¿Falso?,
        صحيح؟, No es falso, Pas faux, Nicht falsch, गलत नहीं, Un-true, Verdadero pero, Verdadeiro e falso""",
}


@pytest.mark.parametrize("label", RATED)
def test_fact_checkers_words(label):
    ratings = [each.strip() for each in RATED[label].split(",")]
    assert {rating: Ratings().label(rating) for rating in ratings} == dict.fromkeys(ratings, label)


@pytest.mark.parametrize("code", available())
def test_no_language_overrules_anothers_word(code):
    for label in ("refuted", "supported", "disputed"):
        assert {Ratings().label(phrase) for phrase in getattr(language(code).ratings, label)} == {label}


def test_a_user_may_map_a_word_that_decides_nothing():
    assert Ratings({"भ्रामक": "disputed", "Engañoso": "refuted"}).label("ENGAÑOSO") == "refuted"
