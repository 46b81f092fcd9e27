import gzip
import json
import subprocess
import sys
from itertools import islice

import pytest

from claimstream.agents.segment import Segment
from claimstream.schemas import Claim, Post, Receipt, SetupError
from claimstream.text.languages import available, language, language_of, may_decide
from claimstream.text.normalise import normalise
from claimstream.text.sentences import split_sentences
from claimstream.text.words import terms
from claimstream.verification.methods import METHODS

SEVEN = ("en", "es", "pt", "fr", "de", "ar", "hi")


@pytest.mark.parametrize("declared", [None, "en", "tr", "es"])
@pytest.mark.parametrize(
    "text",
    [
        "Vaccines cause autism",
        "lol ya gotta luv dis",
        "Zika virus hits Puerto Rico",
        "GDP up 3.2% in Q4 https://example.org/el-pib-de-la-zona #economía",
        "Las Vegas, Los Angeles ban fentanyl",
        "Protesters chanted 自由 outside the embassy on Monday",
        "😀😀",
    ],
)
def test_english_is_kept_whatever_is_declared(text, declared):
    assert language_of(text, declared) == "en"


@pytest.mark.parametrize("declared", [None, "en"])
@pytest.mark.parametrize(
    "text",
    [
        "El paro subió un 40% el año pasado",
        "Las vacunas causan autismo",
        "Die Arbeitslosigkeit ist um 40 Prozent gestiegen",
        "Was will er in Berlin? Das war so nicht geplant.",
        "Le chômage a doublé en deux ans",
        "Het was of is een groot probleem, we weten het niet",
        "失業率は40%上昇した @news https://example.org/a-long-english-link",
        "Безработица выросла вдвое",
    ],
)
def test_other_languages_are_set_aside(text, declared):
    assert language_of(text, declared) is None


@pytest.mark.parametrize("name", ["tweets", "news_tweets"])
def test_hardly_any_chatter_is_set_aside(shared_data, name):
    with gzip.open(shared_data / "inputs" / "chatter" / f"{name}.jsonl.gz") as rows:
        texts = [json.loads(row)["text"] for row in islice(rows, 2000)]
    assert sum(not language_of(text) for text in texts) <= 4


SAID = {
    "en": "The government has raised taxes on every worker",
    "es": "El gobierno ha subido los impuestos a todos los trabajadores",
    "pt": "O governo aumentou os impostos de todos os trabalhadores",
    "fr": "Le gouvernement a augmenté les impôts de tous les travailleurs",
    "de": "Die Regierung hat die Steuern für alle Arbeiter erhöht",
    "ar": "رفعت الحكومة الضرائب على جميع العمال",
    "hi": "सरकार ने सभी मजदूरों पर कर बढ़ा दिया है",
    "it": "Il governo ha aumentato le tasse a tutti i lavoratori",
    "nl": "De regering heeft de belastingen voor alle werknemers verhoogd",
}


@pytest.mark.parametrize("code", SAID)
def test_a_language_is_found_only_if_it_is_on(code):
    assert language_of(SAID[code], "en", available()) == code
    assert language_of(SAID[code], None, [code]) == code
    assert language_of(SAID[code], None, [other for other in available() if other != code]) is None


@pytest.mark.parametrize(
    "text", ["دولت مالیات همه کارگران را افزایش داده است", "Безработица выросла вдвое", "失業率は40%上昇した"]
)
def test_a_shared_script_or_none_is_not_enough(text):
    assert language_of(text, None, SEVEN) is None


def test_hindi_in_latin_letters_is_not_taken_for_english():
    assert language_of("sarkar ne sabka tax badha diya hai bhai", None, SEVEN) == "hi"
    assert language_of("Il ne se passe rien", None, SEVEN) == "fr"


def segmented(text, languages):
    post = Post(id="1", source="test", text=text)
    return [
        record.reason if isinstance(record, Receipt) else record.lang
        for _, record in Segment(languages).process([post])
        if isinstance(record, Claim | Receipt)
    ]


def test_each_sentence_has_its_own_language_and_a_short_one_its_posts():
    english = f"{SAID['en']} and that is what they want."
    text = f"{SAID['es']}. No more. {SAID['es']} del país. {english} {SAID['hi']}।"
    assert segmented(text, SEVEN) == ["es", "es", "es", "en", "hi"]


def test_a_sentence_in_a_language_that_is_off_gets_a_receipt():
    text = f"{SAID['en']} and that is what they want. {SAID['ar']}"
    assert segmented(text, ["en", "es"]) == ["en", "not-english"]
    assert segmented(text, ["en"]) == ["en", "en"]


def test_posts_in_other_languages_are_set_aside():
    assert segmented(SAID["fr"], ["en"]) == segmented(SAID["fr"], ["en", "es"]) == ["not-english"]
    assert segmented(SAID["en"], ["es"]) == ["other-language"]


def test_a_language_with_no_file_stops_the_cascade_but_can_be_told_apart():
    with pytest.raises(SetupError, match=r"'ru'.*may name ar, de, en"):
        Segment(["en", "ru"])
    assert language_of("Безработица выросла вдвое за последний год", None, ["en", "ru"]) == "ru"


@pytest.mark.parametrize("code", available())
def test_every_file_names_real_methods(code):
    assert (language(code).methods or set()) <= set(METHODS)
    assert may_decide("fact-check", code)
    assert may_decide("entailment", code) == (code == "en")


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("es", ["El Sr. García fue a EE. UU. en mayo.", "¿Es verdad?", "¡Claro que sí!"]),
        ("es", ["Subió el pan, la luz, etc.", "¿Quién paga?"]),
        ("pt", ["A Sra. Lima citou o art. 5 ontem.", "Ninguém ouviu."]),
        ("fr", ["Mme. Roux a dit : « C'est fini ! »", "Est-ce vrai ?", "M. Blanc le nie."]),
        ("de", ["Am 3. Oktober kamen z. B. 2 Mio. Menschen.", "Das war 2020.", "Merkel schwieg."]),
        ("de", ["Er rief: „Es reicht.“", "Es waren 12.", "Die Polizei kam."]),
        ("ar", ["هل قال د. أحمد ذلك؟!", "نعم قال ذلك.", "انتهى الأمر"]),
        ("hi", ["डॉ. सिंह ने रु. 500 दिए।", "क्या यह सच है?", "हाँ सच है |", "सब जानते हैं"]),
    ],
)
def test_sentences_end_by_their_languages_rules(code, sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text, code)] == sentences


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("es", "Las vacunas del año", "vacuna ano"),
        ("fr", "l'élection des présidents", "elections président"),
        ("de", "die 1.500 Impfungen", "1500 Impfung"),
        ("ar", "اللقاحاتُ في ١٢", "لقاح 12"),
        ("hi", "लड़कियों की फ़र्ज़ी", "लडकी फर्जी"),
    ],
)
def test_forms_of_a_word_give_one_term(code, one, other):
    assert terms(one, code) == terms(other, code)
    assert len(terms(one, code)) == 2


def test_normalising_keeps_vowel_signs_and_hamzas():
    assert normalise("प्रधानमंत्री ने कुछ नहीं कहा 😀 #झूठी_खबर।") == "प्रधानमंत्री ने कुछ नहीं कहा झूठी खबर"
    assert normalise("هل أعلن رئيس الوزراء ٣٫٥٪؟") == "هل أعلن رئيس الوزراء ٣٫٥٪؟"


def test_english_alone_loads_no_other_languages_libraries():
    program = """
import sys
import claimstream.agents.quantities, claimstream.claims.diff, claimstream.evidence.ratings
from claimstream.text.words import terms
terms("Taxes rose"), claimstream.evidence.ratings.Ratings().label("false")
print(*{"babel", "text_to_num", "Stemmer"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
