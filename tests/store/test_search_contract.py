"""Every back end must answer as a plain reading of the verdicts does."""

import random
from collections import Counter, defaultdict
from datetime import timedelta

import pytest

from claimstream.claims.narratives.counting import recount
from claimstream.schemas import BadRecordError, Review
from claimstream.schemas.accounting import address_key
from claimstream.schemas.verdicts import Triage
from claimstream.store.embedded import queries
from claimstream.store.narratives import NARRATIVES, Narratives
from claimstream.store.search import Facts, Search, Spread, facts_of
from tests.support.search_samples import NOON, receipt, retraction, verdict

LABELS = ("refuted", "supported", "disputed", "unverified")
WORDS = ("tax", "moon", "river", "school")
FACETS = ("verdict", "method", "source", "triage", "speaker", "recording", "author", "narrative_id")
NEWER_FACETS = ("stance", "lang", "assignee")
REVIEW = Review(verdict="refuted", reviewer="desk", reviewed_at=NOON)
DISMISSED = Triage(state="dismissed", reviewer="desk")
TAKEN = Triage(state="taken", reviewer="ann")
UNSIGNED = REVIEW.model_copy(update={"awaits_sign_off": True})


def ids(verdicts):
    return [each.id for each in verdicts]


def made_up(number, draw):
    return verdict(
        f"{number:03}",
        str(number // 2),
        draw.choice(LABELS),
        second=draw.randrange(40) * 600,
        text=" ".join(draw.sample(WORDS, 2)),
        posted_at=NOON - timedelta(minutes=draw.randrange(300)),
        confidence=draw.random(),
        method=draw.choice(("fact-check", "entailment")),
        source=draw.choice(("x", "bluesky")),
        review=draw.choice((None, None, REVIEW, UNSIGNED)),
        triage=draw.choice((None, None, DISMISSED, TAKEN)),
        stance=draw.choice((None, "asserts", "denies", "discusses")),
        already_checked=draw.choice((True, False)),
        lang=draw.choice(("en", "es", "ar")),
        **{name: draw.choice((None, "one", "two")) for name in FACETS[4:]},
    )


def some_search(draw):
    conditions = {
        "text": " ".join(draw.sample(WORDS, draw.choice((1, 2)))),
        "labels": draw.sample(LABELS, 2),
        "methods": ["entailment"],
        "source": "x",
        "post_id": "7",
        "reviewed": draw.choice((True, False)),
        "triage": ["open", "taken"],
        "stances": draw.sample(("asserts", "denies", "discusses"), draw.choice((1, 2))),
        "already_checked": draw.choice((True, False)),
        "languages": ["es", "ar"],
        "assignee": "ann",
        "awaits_sign_off": draw.choice((True, False)),
        **dict.fromkeys(FACETS[4:], "one"),
    }
    times = {
        "since": NOON + timedelta(minutes=10 * draw.randrange(-12, 15)),
        "until": NOON + timedelta(minutes=10 * draw.randrange(-6, 40)),
        "clock": "posted",
    }
    chosen = draw.sample(list(conditions.items()), draw.randrange(3))
    return Search(**dict(chosen + draw.sample(list(times.items()), draw.randrange(4))))


def value(each, name):
    return getattr(facts_of(each) if name in Facts._fields else each, name)


def is_match(each, search):
    moment = each.seen_at if search.clock == "seen" else each.posted_at
    return (
        set(search.text.split()) <= set(each.text.split())
        and all(value(each, name) in allowed for name, allowed in search.choices.items())
        and not (search.since and moment < search.since)
        and not (search.until and moment >= search.until)
    )


def test_pages_counts_and_timelines_agree_with_a_plain_reading(back_end, monkeypatch):
    monkeypatch.setattr(queries, "_FEW_HITS", 20)  # so that both of the embedded back end's plans are used
    draw, store = random.Random(1), back_end.store()
    store.put_verdicts([made_up(number, draw) for number in range(150)])
    store.put_verdicts([*(made_up(number, draw) for number in range(40)), retraction("9", deleted=True)])
    stored = list(store.verdicts())
    for _ in range(25 if back_end.settings() else 150):
        search = some_search(draw)
        wanted = [each for each in stored if is_match(each, search)]
        assert list(store.matching(search)) == wanted, search
        assert store.count_verdicts(search) == len(wanted), search

        order, key = draw.choice((("newest", "seen"), ("attention", "attention")))
        wanted.sort(key=lambda each: (getattr(facts_of(each), key), each.id), reverse=True)
        assert store.search(search, order, 7, 2) == wanted[2:9], search
        firsts = {each.narrative_id or each.id: each for each in reversed(wanted)}.values()
        distinct = [each for each in wanted if each in firsts]
        assert store.search(search, order, 7, 1, one_per_narrative=True) == distinct[1:8], search

        facets = FACETS + NEWER_FACETS
        counts = {name: Counter(filter(None, (value(each, name) for each in wanted))) for name in facets}
        assert store.counts(search, facets) == counts, search
        step, clock = timedelta(minutes=draw.choice((20, 60, 180))), draw.choice(("seen", "posted"))
        steps = defaultdict(Counter)
        for each in wanted:
            moment = getattr(each, f"{clock}_at")
            steps[moment - (moment - NOON) % step][each.verdict] += 1
        assert list(store.timeline(search, step, clock).items()) == sorted(steps.items()), search


def test_query_syntax_is_plain_text(back_end):
    store = back_end.store()
    store.put_verdicts(
        [
            verdict("a", text='Taxes rose 40% <script>alert("x")</script> NEAR Café', author="@ann.example"),
            verdict("b", text="Vaccines cause autism", speaker="SENATOR ROE", author='" OR 1=1 --'),
        ]
    )
    for text in ("TAX 40%", '"taxes', "<script>", "near(cafe", "-tax*", "ann", "^rose~"):
        assert ids(store.search(Search(text))) == ["a"], text
    for text in (
        "*",
        "tax OR vaccine",
        "text:vaccine",
        "v*cc?ne",
        '"',
        "/.*/",
        "\x00\ud800",
        "tax " * 9 + "z",
    ):
        assert store.search(Search(text)) == [], text
    assert ids(store.search(Search("roe NOT vaccine"))) == ["b"]
    assert ids(store.search(Search(author='" OR 1=1 --'))) == ["b"]
    assert store.counts(Search(author="*"), ["author"]) == {"author": {}}
    with pytest.raises(BadRecordError, match="first 10,000"):
        store.search(offset=9_999, limit=2)


def test_attention_goes_to_what_is_fresh_refuted_and_not_dealt_with(back_end):
    store = back_end.store()
    in_order = [
        verdict("sure", confidence=0.99),
        verdict("less sure", confidence=0.7, second=60),
        verdict("disputed", label="disputed", second=60),
        verdict("weighty", label="unverified", checkworthiness=0.9),
        verdict("slight", label="unverified", checkworthiness=0.2, second=60),
        verdict("supported", label="supported", second=60),
        verdict("stale", second=-2 * 86_400),
        verdict("dismissed", triage=DISMISSED, second=61),
        verdict("reviewed", review=REVIEW, second=60),
    ]
    store.put_verdicts(in_order[::-1])
    assert ids(store.search()) == ids(in_order)


def test_a_recording_reads_in_the_order_it_was_spoken(back_end):
    store = back_end.store()
    spoken = [
        verdict(f"{9 - n}", recording="debate", turn=turn, position=position, second=-n)
        for n, (turn, position) in enumerate([(0, 3), (2, 0), (2, 1), (10, 0)])
    ]
    store.put_verdicts([verdict("other", recording="hearing", turn=1), *spoken[::-1]])
    assert store.search(Search(recording="debate"), "spoken") == spoken


def test_a_narrative_is_summed_up_by_posts_with_those_who_deny_it_apart(back_end):
    store = back_end.store()
    hour = timedelta(hours=1)
    cleared = Review(verdict="unverified", reviewer="desk", reviewed_at=NOON, about="post")
    store.put_verdicts(
        [
            verdict("a", "1", narrative_id="n", author="ann", posted_at=NOON - hour),
            verdict("a again", "1", narrative_id="n", author="ann", posted_at=NOON - hour, stance="asserts"),
            verdict(
                "b", "2", narrative_id="n", author="ann", posted_at=NOON + 99 * hour, received_at=NOON + hour
            ),
            verdict("c", "3", narrative_id="n", author="ann", source="x", review=REVIEW),
            verdict("d", "4", "unverified", narrative_id="n", author="bob", stance="denies"),
            verdict("e", "5", "unverified", narrative_id="n", review=cleared),
            verdict("f", "1", narrative_id="other"),
        ]
    )
    spread = Spread(
        posts=5,
        labels={"refuted": 3, "unverified": 2},
        stances={"asserts": 3, "denies": 1, "discusses": 1},
        authors=3,
        authors_by_stance={"asserts": 2, "denies": 1, "discusses": 0},
        reviewed=2,
        first=NOON - hour,
        last=NOON + hour,
    )
    assert store.spreads(["n", "missing"]) == {"n": spread}
    assert store.spreads([]) == {}
    early = Spread(1, {"refuted": 1}, {"asserts": 1}, 1, {"asserts": 1}, 0, NOON - hour, NOON - hour)
    assert store.spreads(["n", "other"], Search(clock="posted", until=NOON)) == {"n": early}


def test_the_filters_read_a_missing_stance_as_asserting_and_only_a_taken_claim_as_assigned(back_end):
    store = back_end.store()
    store.put_verdicts([verdict("a", triage=DISMISSED), verdict("b", stance="denies", second=1)])
    assert ids(store.search(Search(stances=["asserts"]))) == ["a"]
    assert store.search(Search(assignee="desk")) == []
    store.set_triage(["b"], TAKEN)
    assert ids(store.search(Search(assignee="ann"))) == ["b"]


TEXTS = {
    "tag": "Nobody paid tax at the #MetGala, says @NewsDesk_24",
    "drug": "Hydroxychloroquine cured 1,500 people in 3.5 days",
    "software": "The software of 100 states was rated by a party",
    "accents": "La vacunación de Müller à Besançon coûte un œil",
    "arabic": "أعلنت الحكومةُ أن اللِّقاحات قتلت ١٢ شخصًا في الحـــرب",
    "hindi": "कोरोना के टीके से ज़्यादा लोगों की मौत हुई, कुल ५० हज़ार",
    "hindi too": "कल टिकट मत लो",
    "chinese": "这种疫苗无效",
    "stop words": "It is what it is",
}
FOUND_BY = {
    "tag": ("MetGala", "#metgala", "met gala", "@newsdesk_24", "NewsDesk", "@news", "taxes", "NOBO"),
    "drug": ("hydrox", "chloroquine", "hyd", "1500", "1,500", "3.5", "curing"),
    "software": ("ware", "100", "the rates", "sof part"),
    "accents": ("vacunacion", "VACUNACIÓN", "vacuna", "muller", "besancon", "coûte", "oeil"),
    "arabic": ("لقاح", "اللقاح", "باللقاح", "اعلنت", "الحكومه", "حرب", "12", "١٢", "شخصا", "في"),
    "hindi": ("कोरोना", "कोरो", "टीके", "ज्यादा", "मौत", "कुल", "50 हजार", "लोग"),
    "hindi too": ("कल", "मत"),
    "chinese": ("疫苗",),
    "stop words": ("it is",),
    "resolved": ("clinton", "@ann.example", "ann"),
    None: ("war", "art", "10", "5.3", "galamet", "ratestates", "करीना", "苗疫", "حرب लोग"),
}


def test_words_are_found_by_tag_by_part_and_in_any_script(back_end):
    store = back_end.store()
    store.put_verdicts([verdict(id_, text=text) for id_, text in TEXTS.items()])
    store.put_verdicts([verdict("resolved", text="She lied", resolved="Clinton lied", author="ann.example")])
    found = {text: ids(store.search(Search(text))) for texts in FOUND_BY.values() for text in texts}
    assert found == {text: [id_] if id_ else [] for id_, texts in FOUND_BY.items() for text in texts}
    for huge in (" ".join(f"a{n}-b-c-d-e-f-g-h" for n in range(5_000)), "x" * 100_000, "疫" * 9_000):
        assert store.search(Search(huge)) == []


def test_receipts_are_found_by_the_posts_own_address(back_end):
    store, address = back_end.store(), "https://social.example/@ann/109"
    store.put_receipts(
        [
            *(receipt(f"r{n}", "own", post_version=n, address=address_key(address)) for n in (1, 2)),
            receipt("other", "abc"),
        ]
    )
    for asked in ("own", address, "http://Social.example/@ann/109/?utm_source=x"):
        assert [each.post_version for each in store.receipts(asked)] == [1, 2]
    assert store.receipts(f"{address}0") == store.receipts("ABC") == []
    assert store.count_receipts() == 3


def test_narratives_are_ranked_by_a_periods_posts_in_pages(back_end):
    store, narratives = back_end.store(), Narratives(back_end.repository)
    recent = {f"n{n:03}": 1 + n // 100 for n in range(150)} | {"old": 1, "wordy": 1, "hot": 4}
    store.put_verdicts(
        [
            *(
                verdict(f"{id_} {n}", f"{id_} {n}", narrative_id=id_)
                for id_ in recent
                for n in range(recent[id_])
            ),
            *(verdict(f"old{n}", f"old{n}", narrative_id="old", second=-9) for n in range(9)),
            *(verdict(f"wordy{n}", "wordy 0", narrative_id="wordy") for n in range(9)),
            verdict("retired", narrative_id="has no row"),
        ]
    )
    recount(store, back_end.repository(NARRATIVES), {id_: [verdict(f"{id_} 0")] for id_ in recent})

    def page(**options):
        return [(row.id, posts) for row, posts in narratives.most_seen(store, since=NOON, **options)]

    whole = page(limit=1_000)
    assert dict(whole) == recent
    assert [posts for _, posts in whole] == sorted(recent.values(), reverse=True)
    assert [row for start in (0, 60, 120) for row in page(limit=60, offset=start)] == whole
    assert page(labels=["supported"]) == []
    assert [(row.id, row.count) for row in narratives.top(limit=2)] == [("old", 10), ("hot", 4)]
    assert len(narratives.top(limit=100, offset=100)) == 53


IN_LANGUAGES = {
    "es": "Las elecciones y la vacunación costaron 1.500 millones",
    "pt": "As eleições não mudaram",
    "fr": "Il s'agit d’élection truquée, dit l'État, et de chevaux",
    "de": "Die Impfung in der Straße von Müller kostet 2,5 Euro",
    "ar": "أعلنت الحكومةُ أن اللِّقـــاح لوّث الدم عند ١٬٢٠٠ شخص بنسبة ٣٫٥ في حق إيران",
    "hi": "कोरोना के टीके से ज़्यादा लड़कियों की मौत हुई",
    "en": "The die was cast",
}
FOUND_IN = {
    "es": ("vacunacion", "ELECCIÓN", "el millón", "1500", "1.500", "costar"),
    "pt": ("eleicoes", "mudar"),
    "fr": ("l'élection truquée", "truquees", "l’etat", "d'État", "le cheval"),
    "de": ("Impfungen", "das strasse", "STRAẞE", "Mueller", "muller", "2,5"),
    "ar": (
        *("لقاح", "اللقاحات", "لِقَاح", "للقاح", "والحكومة", "حكومه", "ايران", "اعلنت", "دم", "الحق"),
        *("1200", "١٢٠٠", "3.5", "لقاح من ايران"),
    ),
    "hi": ("टीका", "लड़की", "लडकियों", "ज्यादा", "कोरोना का टीका", "\u095b्यादा"),
    None: ("هذا", "und", "#das impfung", "cast impfung", "das cast", "टोका", "ال" * 30),
}


def test_a_claim_is_found_by_the_forms_that_words_take_in_its_language(back_end):
    store = back_end.store()
    store.put_verdicts([verdict(lang, text=text) for lang, text in IN_LANGUAGES.items()])
    store.put_verdicts([verdict(lang, text=text, lang=lang, second=1) for lang, text in IN_LANGUAGES.items()])
    found = {text: ids(store.search(Search(text))) for texts in FOUND_IN.values() for text in texts}
    assert found == {text: [lang] if lang else [] for lang, texts in FOUND_IN.items() for text in texts}


def test_kibanas_search_bar_finds_words_without_their_marks(server_back_end):
    store = server_back_end.store()
    store.put_verdicts([verdict(lang, text=text, lang=lang) for lang, text in IN_LANGUAGES.items()])
    assert store.count_verdicts() == len(IN_LANGUAGES)

    def found(typed):
        query = {"multi_match": {"query": typed, "type": "best_fields", "lenient": True}}  # as KQL sends it
        path = f"/{server_back_end.prefix}-verdicts/_search"
        hits = server_back_end.connection.request("POST", path, {"query": query})["hits"]["hits"]
        return [hit["_source"]["id"] for hit in hits]

    expected = {"vacunacion": "es", "etat": "fr", "strasse": "de", "لقاح": "ar", "ايران": "ar", "ज्यादा": "hi"}
    expected |= {"الحكومة": "ar", "اللقاح": "ar", "élection": "fr"}
    assert {typed: found(typed) for typed in expected} == {typed: [id_] for typed, id_ in expected.items()}
