from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimstream.text.languages import ENGLISH, available, language
from claimstream.text.quantities.glossed import read_glossed

TODAY = date(2024, 6, 15)


def figures(text, lang):
    return [
        (each.kind, each.value, *filter(None, (each.upper, each.currency, each.unit, each.bound, each.per)))
        for each in read_glossed(text, TODAY, lang)
    ]


@pytest.mark.parametrize(
    ("lang", "text", "value"),
    [
        ("es", "Llegaron 1,5 millones de personas", 1.5e6),
        ("es", "Llegaron 1.5 millones de personas", 1.5e6),
        ("es", "Hubo 1.500 muertos", 1500),
        ("es", "Hubo 1,500 muertos", 1500),
        ("es", "Hubo 2000 muertos", 2000),
        ("es", "Hubo dos mil muertos", 2000),
        ("es", "Son 2.345 millones", 2.345e9),
        ("es", "Son 3 mil millones", 3e9),
        ("es", "Debe un billón", 1e12),
        ("es", "Vinieron dos millones y medio", 2.5e6),
        ("es", "Vino medio millón de turistas", 5e5),
        ("es", "Un juez soltó a treinta y cinco presos", 35),
        ("pt", "Gastou 1 bilhão", 1e9),
        ("pt", "Gastou 2,3 bi", 2.3e9),
        ("pt", "São 1.713.566 assinaturas", 1_713_566),
        ("pt", "Morreram 600 mil pessoas", 6e5),
        ("pt", "Morreram duzentas e cinquenta pessoas", 250),
        ("fr", "Il y a 10\u202f000 morts", 10_000),
        ("fr", "Il y a quatre-vingt-dix-neuf morts", 99),
        ("fr", "Il y a vingt et un morts", 21),
        ("fr", "Un logement neuf pour 2 milliards d'habitants", 2e9),
        ("de", "Es sind 3 Milliarden", 3e9),
        ("de", "Es ist eine Billion", 1e12),
        ("de", "Es kamen 1,2 Mio. Menschen", 1.2e6),
        ("de", "Ein Mann sah einundzwanzig Tote", 21),
        ("it", "Sono arrivati 20mila migranti", 20_000),
        ("nl", "Er zijn anderhalf miljoen mensen", 1.5e6),
        ("ar", "مقتل ١٢ شخصا", 12),
        ("ar", "وصل ٣٫٥ مليون لاجئ", 3.5e6),
        ("ar", "وصل ١٬٥٠٠ لاجئ", 1500),
        ("ar", "وصل خمسة وعشرون ألف لاجئ", 25_000),
        ("ar", "وصل 3 آلاف لاجئ", 3000),
        ("ar", "وصل مليون لاجئ", 1e6),
        ("ar", "حزام ناسف و40 عبوة", 40),
        ("hi", "2 lakh लोग आए", 2e5),
        ("hi", "५ करोड़ लोग आए", 5e7),
        ("hi", "डेढ़ लाख लोग आए", 1.5e5),
        ("hi", "साढ़े तीन करोड़ लोग आए", 3.5e7),
        ("hi", "दो लाख पचास हजार लोग आए", 2.5e5),
        ("hi", "1,50,000 लोग आए", 1.5e5),
        ("hi", "20 लाख करोड़ का पैकेज", 2e13),
    ],
)
def test_a_count_is_read_as_its_value(lang, text, value):
    assert figures(text, lang) == [("count", value)]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("es", "Costó más de 1,5 millones de euros", [("money", 1.5e6, "EUR", "more_than")]),
        ("es", "Subió un 3,5 % en 2020", [("percent", 3.5), ("date", 2020)]),
        ("es", "Subió el diez por ciento", [("percent", 10)]),
        ("es", "Uno de cada cinco niños", [("fraction", 0.2)]),
        ("es", "Cobran 900 € al mes", [("money", 900, "EUR", "month")]),
        ("es", "Entre 3 y 5 millones", [("count", 3e6, 5e6)]),
        ("es", "Pasó de 3 a 5 millones", [("count", 3e6), ("count", 5e6)]),
        ("pt", "Custou R$ 2,5 bilhões", [("money", 2.5e9, "BRL")]),
        ("fr", "Près de 3 milliards d’euros", [("money", 3e9, "EUR", "nearly")]),
        ("fr", "Il a neuf ans", [("duration", 9, "year")]),
        ("de", "Benzin kostet 1,859 Euro", [("money", 1.859, "EUR")]),
        ("de", "In 100 Jahren 40 Prozent", [("duration", 100, "year"), ("percent", 40)]),
        ("ar", "ارتفع ٣٤٪ في عام ٢٠٠٠", [("percent", 34), ("date", 2000)]),
        ("ar", "تعويض 35 مليون دولار", [("money", 35e6, "USD")]),
        ("ar", "بعد 41 سنه", [("duration", 41, "year")]),
        ("hi", "2000 रुपये और 40 फीसदी", [("money", 2000, "INR"), ("percent", 40)]),
        ("hi", "5 लाख से ज्यादा लोग", [("count", 5e5, "at_least")]),
    ],
)
def test_units_bounds_and_rates(lang, text, expected):
    assert figures(text, lang) == expected


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("es", "3 de octubre de 2020"),
        ("es", "03/10/2020"),
        ("pt", "3 de outubro de 2020"),
        ("fr", "3 octobre 2020"),
        ("de", "3. Oktober 2020"),
        ("de", "03.10.2020"),
        ("ar", "٣ أكتوبر ٢٠٢٠"),
        ("ar", "3 تشرين الأول 2020"),
        ("hi", "3 अक्टूबर 2020"),
    ],
)
def test_a_day_is_placed_and_keeps_its_words(lang, text):
    [found] = read_glossed(text, TODAY, lang)
    assert (found.period.start, found.period.end) == (date(2020, 10, 3),) * 2
    assert found.text == found.period.text == text


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("es", "Un hombre dice que el 5G causa covid-19 y H1N1"),
        ("es", "Julio habló del medio ambiente y del artículo 155"),
        ("fr", "Un vaccin contre la Covid 19 https://example.org/2020/15"),
        ("ar", "لقاح كوفيد-19 يوم الاثنين"),
        ("hi", "सऊदी अरब में टी-20 मैच और धारा 370"),
    ],
)
def test_articles_and_names_are_no_figures(lang, text):
    assert figures(text, lang) == []


@pytest.mark.parametrize("lang", [code for code in available() if code != ENGLISH])
@settings(max_examples=60, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_text_gives_ordered_spans_of_itself(lang, data):
    words = [phrase for each in language(lang).quantities.glossary.values() for phrase in each]
    odd = st.sampled_from(["1.500", "2020", "٣", "½", "-", ".", "%", "9" * 40, " ", "\u0651", "ﷺ"])
    parts = data.draw(st.lists(st.sampled_from(words) | odd | st.text(max_size=3), max_size=10))
    text = data.draw(st.sampled_from(["", " "])).join(parts)
    end = 0
    for found in read_glossed(text, TODAY, lang):
        assert end <= found.start < found.end
        assert text[found.start : found.end] == found.text
        end = found.end
