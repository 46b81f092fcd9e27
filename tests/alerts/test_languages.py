"""Keywords and messages in other languages and scripts."""

import re

import pytest

from claimstream.alerts.escaping import escaped
from claimstream.alerts.keywords import has_keyword
from claimstream.alerts.matching import RuleMatcher
from claimstream.schemas.alerts import Rule
from tests.alerts.newsroom import verdict
from tests.support.languages import CHECKS, SAID, inheriting
from tests.support.monitors import _shared_resources

pytestmark = pytest.mark.usefixtures("loopback_only")

ISOLATE = re.compile("[\u2067\u2068][^\u2066-\u2069\n]*\u2069")


@pytest.mark.parametrize(
    ("lang", "text", "found", "not_found"),
    [
        ("ar", "قُتل بِاللِّقـــاحِ ١٢ شخصًا", ["لقاح", "اللقاح", "لِقَاح", "12", "١٢", "شخص*"], ["قاح", "شخص", "1"]),
        ("ar", "لقاح كورونا في إيران", ["اللقاح", "ايران", "اللقاح كورونا"], ["كورونا لقاح"]),
        ("ar", "آثار للقاح وللحكومة", ["لقاح", "الحكومه", "اثار"], []),
        ("ar", "#وزارة_الصحة: ٣٫٥٪", ["وزارة الصحة", "صحة", "#وزارة_الصحة", "3.5%"], ["35"]),
        ("ar", "قال له إن الكلب بالدم", ["دم", "الدم", "كلب"], ["الله", "لب"]),
        ("hi", "ज़्यादा टीके, डॉक्\u200dटर। ५० लोग", ["ज्यादा", "टीके", "डॉक्टर", "50", "टीक*"], ["टीक", "के"]),
        ("es", "La vacunación del niño", ["vacunacion", "VACUNACIÓN", "vacuna*"], ["vacuna"]),
        ("de", "Die Straße ist GROSS", ["strasse", "groß"], ["stras"]),
        ("fr", "Pas d’élection aujourd'hui", ["election", "l'élection", "aujourd’hui"], ["lection"]),
        ("en", "Brien said so", ["brien"], ["O'Brien"]),
    ],
)
def test_a_keyword_is_a_whole_word_however_it_is_spelt(lang, text, found, not_found):
    assert [each for each in found + not_found if has_keyword((each,), text, lang)] == found


def test_a_subscriber_gets_only_their_language_with_both_texts(room, receiver):
    room.subscribe(receiver.url, languages=["es"])
    room.decide(*(verdict(lang, **inheriting(lang)) for lang in SAID))
    assert room.alerts.deliver_due() == 1
    data = receiver.requests[0].json["data"]
    assert (data["claim"]["lang"], data["claim"]["cited"][0]["lang"]) == ("es", "en")
    assert f"Claim, in Spanish: “{SAID['es']}”" in data["message"]
    assert f"Evidence, in English: rated False: “{CHECKS['en'].text}”" in data["message"]


@pytest.mark.parametrize("digest_minutes", [None, 5])
def test_arabic_has_a_line_of_its_own_and_cannot_reorder_our_words(room, receiver, digest_minutes):
    room.subscribe(receiver.url, "مكتب", digest_minutes=digest_minutes)
    theirs = {"author": "\u2069\u202eسارة 7", "explanation": "فتبينوا rated it “زائف!” on 2021-03-04."}
    room.decide(verdict(1, **inheriting("ar", "ar"), **theirs))
    assert room.alerts.deliver_due(flush=True) == 1
    message = receiver.requests[0].json["data"]["message"]
    assert "in Arabic:\n\u200f«\u2067Pfizer: اللقاح قتل ١٢ شخصًا في مدريد!\u2069»\u200f\n" in message
    assert re.findall("[\u0600-\u06ff\u202a-\u202e\u2066-\u2069]", ISOLATE.sub("", message)) == []


def test_a_mail_gives_each_text_its_language_and_direction(room, mail_server):
    room.subscribe(mail_server.url)
    room.decide(verdict(1, **inheriting("ar") | {"text": f"<b>{SAID['ar']}"}, author="<img src=x>"))
    assert room.alerts.deliver_due() == 1
    (mail,) = mail_server.mails
    html, plain = (mail.get_body([kind]).get_content() for kind in ("html", "plain"))
    assert f'<div lang="ar" dir="rtl">«＜b＞{SAID["ar"]}»</div>' in html
    assert f'<span lang="en" dir="auto">{CHECKS["en"].text}</span>' in html
    assert set(re.findall(r"<(\w+)", html)) == {"div", "span"}
    assert SAID["ar"] in plain


def test_escaping_keeps_the_joiners_that_are_spelling_and_breaks_domains_in_any_script():
    assert escaped(SAID["hi"]) == SAID["hi"]
    assert escaped("evil.\u200dexa\u200cmple") == "evil［.］example"
    for domain in ("उदाहरण.भारत", "हिंदी.भारत", "موقع\u200c.م\u200cصر"):
        assert "［.］" in escaped(domain)


def test_an_english_topic_finds_claims_in_other_languages(room):
    room.multilingual_encoder = _shared_resources().multilingual_encoder
    on_topic = [verdict(lang, text=SAID[lang], lang=lang) for lang in ("ar", "hi", "es")]
    stray = verdict("stray", text="كلف الملعب الجديد تسعة مليارات دولار.", lang="ar")
    assert RuleMatcher(room).on_topic(Rule(topics=["vaccines"]), [stray, *on_topic]) == on_topic
    assert "encoder" not in vars(room)
