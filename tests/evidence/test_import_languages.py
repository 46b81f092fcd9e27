import pytest

from claimstream.evidence.importers.claim_review import reviews_in
from claimstream.evidence.importers.rows import row_evidence

SPANISH = "Las vacunas contra la gripe llevan un microchip para vigilar a la gente."
ENGLISH = "The flu vaccine has a microchip that is used to track people."


@pytest.mark.parametrize(
    ("claim", "declared", "lang"),
    [
        (SPANISH, "es", "es"),
        (SPANISH, "es-MX", "es"),
        (SPANISH, {"@type": "Language", "name": "Spanish", "alternateName": "es"}, "es"),
        (ENGLISH, ["en_GB"], "en"),
        (SPANISH, "en-US", None),
        (ENGLISH, "hi", None),
        (SPANISH, None, None),
        (SPANISH, 7, None),
    ],
)
def test_markup_gives_the_language_unless_the_words_belie_it(claim, declared, lang):
    review = {"@type": "ClaimReview", "claimReviewed": claim, "inLanguage": declared}
    [check] = reviews_in(review | {"reviewRating": {"alternateName": "False"}})
    assert check.lang == lang


@pytest.mark.parametrize(
    ("column", "lang"),
    [({"Language": "ES"}, "es"), ({"lang": "es_AR"}, "es"), ({"lang": ["?"]}, None), ({}, None)],
)
def test_a_column_gives_the_language(column, lang):
    [check] = row_evidence({"claim": SPANISH, "rating": "Falso"} | column)
    [passage] = row_evidence({"text": SPANISH} | column)
    assert check.lang == passage.lang == lang
