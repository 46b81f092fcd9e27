"""Open and closed book, against stand-ins that speak each service's protocol."""

import json
import logging

import pytest

from claimstream.schemas import BadRecordError, SetupError, UnavailableError
from claimstream.verification.methods.q2fc.books import load_sources
from claimstream.verification.settings import VerificationSettings

CLAIM = "Kilimanjaro is 2,000 metres high."
FACT = "Kilimanjaro is 5,895 metres high."
SECRET = "s3cret"


def settings_for(source, service, **more):
    addresses = {f"q2fc_{name}_url": service.url for name in ("wikipedia", "google", "searxng")}
    model = {"q2fc_model_url": f"{service.url}/v1", "q2fc_model": "tiny", "q2fc_model_key": SECRET}
    keys = {"q2fc_google_key": SECRET, "q2fc_contact": "desk@example.org"}
    return {"q2fc_sources": source} | addresses | model | keys | more


def look_up(source, service, question="How high is Kilimanjaro?", **more):
    [loaded] = load_sources(VerificationSettings(**settings_for(source, service, **more)), None)
    return loaded.look_up(question)


def checked(claim, headline, url="https://fullfact.org/1"):
    review = {"publisher": {"name": "Checker"}, "url": url, "textualRating": "False"}
    return {"claims": [{"text": claim, "claimReview": [review | {"title": headline}]}]}


def test_wikipedia_answers_what_the_index_cannot(judge, service):
    page = {"title": "Kilimanjaro", "fullurl": "https://example.org/K", "extract": f"It is a volcano. {FACT}"}
    service.reply = {"query": {"pages": [page, {"missing": True}]}}
    finding = judge(CLAIM, **settings_for("index,wikipedia", service))
    [question], [request] = finding.workings["questions"], service.asked
    assert (finding.label, finding.evidence[0].text) == ("refuted", FACT)
    assert (question.answer, question.url, question.book) == ("5,895 metres", page["fullurl"], "open")
    assert "Kilimanjaro" in request.query["gsrsearch"]
    assert "2,000" not in request.query["gsrsearch"]
    assert "(desk@example.org)" in request.headers["User-Agent"]


def test_nothing_leaves_the_machine_unless_it_is_named_and_needed(judge, service):
    assert judge(CLAIM, **settings_for("index", service)) is None
    assert judge(CLAIM, f"Kilimanjaro: {FACT}", **settings_for("index,searxng", service)).label == "refuted"
    assert service.asked == []


@pytest.mark.parametrize(
    ("snippet", "label"),
    [("Kilimanjaro is 2,000 metres high.", "supported"), (f"A viral post claims {FACT}", "unverified")],
)
def test_a_web_result_counts_if_it_asserts_the_figure(judge, service, snippet, label):
    service.reply = {
        "results": [{"url": "https://example.org/k", "title": "Kilimanjaro", "content": snippet}]
    }
    assert judge(CLAIM, **settings_for("searxng", service)).label == label
    assert (service.asked[0].path, service.asked[0].query["format"]) == ("/search", "json")


@pytest.mark.parametrize(
    ("claim", "headline", "label"),
    [
        (CLAIM, "A tall tale", "unverified"),
        (CLAIM, CLAIM, "unverified"),
        (FACT, FACT, "unverified"),
        (CLAIM, FACT, "refuted"),
    ],
)
def test_a_checked_claim_is_never_an_answer_but_the_checkers_correction_is(
    judge, service, claim, headline, label
):
    service.reply = checked(claim, headline)
    assert judge(CLAIM, **settings_for("google", service)).label == label
    assert service.asked[0].query["key"] == SECRET


def test_a_correction_from_an_unrecognised_site_is_no_answer(service):
    service.reply = checked(CLAIM, FACT, "https://blog.example/1")
    assert look_up("google", service) == []
    assert len(look_up("google", service, fact_checkers={"blog.example": True})) == 1


@pytest.mark.parametrize(("decides", "label"), [(False, "unverified"), (True, "refuted")])
def test_a_models_answer_is_labelled_and_decides_only_if_allowed(judge, service, decides, label):
    service.reply = {"choices": [{"message": {"role": "assistant", "content": f"<think>9 m</think>{FACT}"}}]}
    finding = judge(CLAIM, **settings_for("model", service, q2fc_model_decides=decides))
    [question], [request] = finding.workings["questions"], service.asked
    assert (finding.label, question.book, question.answer) == (label, "closed", "5,895 metres")
    assert "no source" in finding.explanation
    assert finding.confidence <= 0.5
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {SECRET}")
    assert json.loads(request.body)["model"] == "tiny"
    assert b"2,000" not in request.body


def test_the_local_model_answers_but_does_not_decide(judge):
    finding = judge("The Second World War ended in 1845.", q2fc_sources="local-model")
    assert (finding.label, finding.workings["questions"][0].book) == ("unverified", "closed")


def test_a_question_cannot_carry_search_commands(service):
    look_up("searxng", service, '!!g :de <1 "K2" NOT insource:/x/ 8.6?')
    assert service.asked[0].query["q"] == "g de 1 K2 insource x 8.6"


@pytest.mark.parametrize(
    ("source", "fault", "error"),
    [
        ("google", {"status": 429}, UnavailableError),
        ("google", {"status": 403}, SetupError),
        ("google", {"delay": 0.5}, UnavailableError),
        ("google", {"reply": b"<html>"}, UnavailableError),
        ("google", {"reply": b" " * 2_000}, BadRecordError),
        ("model", {"status": 503}, UnavailableError),
        ("model", {"status": 302}, SetupError),
        ("model", {"reply": {"choices": []}}, UnavailableError),
        ("wikipedia", {"reply": {"error": {"code": "maxlag"}}}, UnavailableError),
        ("searxng", {"reply": {"results": [], "unresponsive_engines": [["a", "timeout"]]}}, UnavailableError),
    ],
)
def test_a_fault_is_an_error_that_names_the_service_and_no_secret(service, caplog, source, fault, error):
    caplog.set_level(logging.DEBUG)
    vars(service).update(fault)
    with pytest.raises(error, match=r"127\.0\.0\.1") as raised:
        look_up(source, service, q2fc_timeout=0.2 if "delay" in fault else 20, q2fc_max_reply_bytes=1_000)
    assert SECRET not in f"{raised.value}{caplog.text}"


@pytest.mark.parametrize("source", ["wikipedia", "google", "searxng"])
def test_a_reply_of_another_shape_is_no_answer(service, source):
    odd = [None, 3, {"url": "javascript:alert(1)", "content": FACT, "extract": 7, "claimReview": "x"}]
    service.reply = {"query": {"pages": odd}, "claims": odd, "results": odd}
    assert look_up(source, service) == []


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"q2fc_sources": "bing"}, "Choose from index"),
        ({"q2fc_sources": "wikipedia"}, "set contact"),
        ({"q2fc_sources": "google"}, "google_key"),
        ({"q2fc_sources": "model"}, "q2fc_model_url"),
        ({"q2fc_sources": "searxng", "q2fc_searxng_url": "searx"}, "searxng_url must be"),
    ],
)
def test_a_source_that_is_not_set_up_says_what_it_needs(settings, advice):
    with pytest.raises(SetupError, match=advice):
        load_sources(VerificationSettings(**settings), None)
