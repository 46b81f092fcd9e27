import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from claimstream.schemas import Evidence, Review
from claimstream.schemas.verdicts import Citation
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from tests.support.importing import read
from tests.support.search_samples import NOON, verdict

REVIEW = Review(verdict="supported", reviewer="night desk", reviewed_at=NOON)
ODD = {"url": "javascript:alert(1)", "confidence": 0.1, "method": "review"}
SOURCE = Evidence(id="+1", title="@SUM(A1)", text="-2+3", url="https://example.org/a", rating="False")


@pytest.fixture
def export(run):
    with Resources(load_settings()) as resources:
        resources.store.put_verdicts(
            [
                verdict("a", text=' \t=1+1,"café"</script>', author="＝1", evidence=(SOURCE,), offset=-1),
                verdict("b", second=30, evidence=(SOURCE,)),
                verdict("b", label="supported", second=60, review=REVIEW, evidence=(SOURCE,), **ODD),
                verdict(
                    "c",
                    label="unverified",
                    second=120,
                    confidence=0.2,
                    stance="denies",
                    lang="es",
                    already_checked=True,
                ),
            ]
        )
    return lambda *arguments: run("export", *arguments)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_csv_is_text_to_a_spreadsheet(export):
    first = rows(export().stdout)[0]
    assert first["text"] == '\'=1+1,"café"</script>'
    cells = [first[name] for name in ("author", "evidence_id", "evidence_title", "evidence_text", "offset")]
    assert cells == ["'＝1", "'+1", "'@SUM(A1)", "'-2+3", "-1.0"]


def test_a_csv_file_is_marked_as_utf_8_for_excel(export):
    export("-o", "out.csv")
    assert Path("out.csv").read_text("utf-8") == "\ufeff" + export().stdout


def test_a_review_outranks_the_automatic_verdict(export):
    found = [(row["verdict"], row["status"], row["automatic_verdict"]) for row in rows(export().stdout)]
    assert found[:2] == [("refuted", "automatic", "refuted"), ("supported", "reviewed", "refuted")]
    export("-o", "out.jsonl")
    lines = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    assert [line["status"] for line in lines] == ["automatic", "reviewed", "automatic"]


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        (["--verdict", "refuted"], "a"),
        (["--verdict", "supported", "--verdict", "unverified"], "bc"),
        (["--min-confidence", "0.5"], "ab"),
        (["--since", NOON.replace(second=30).isoformat()], "bc"),
        (["--stance", "asserts"], "ab"),
        (["--already-checked"], "c"),
        (["--not-already-checked", "--language", "EN"], "ab"),
        (["--language", "es", "--language", "fr"], "c"),
    ],
)
def test_filters(export, flags, ids):
    assert "".join(row["id"] for row in rows(export(*flags).stdout)) == ids


def test_claim_review_holds_only_what_a_person_confirmed(export):
    result = export("--format", "claimreview", "--publisher", "Example Desk")
    (review,) = json.loads(result.stdout)
    assert (review["claimReviewed"], review["author"]["name"]) == ("Claim b", "Example Desk")
    assert review["reviewRating"] == {"@type": "Rating", "alternateName": "Supported"}
    assert "javascript" not in result.stdout
    assert "citation" not in review  # it was the evidence for the verdict that the reviewer overruled
    assert "Left out 2 automatic verdicts" in result.stderr


def test_automatic_claim_review_says_so(export):
    result = export("--format", "claimreview", "--include-automatic")
    assert "</script>" not in result.stdout
    assert "2 automatic" in result.stderr
    ratings = [each.rating for each in read(Path("out.json"), result.stdout).evidence]
    assert ratings == ["Refuted (automatic)", "Supported", "Unverified (automatic)"]


@pytest.fixture
def exported_after(run):
    """Stores these revisions of one claim, and gives its CSV row and the ClaimReviews."""

    def export(*revisions):
        with Resources(load_settings()) as resources:
            resources.store.put_verdicts(revisions)
        (row,) = rows(run("export").stdout)
        return row, json.loads(run("export", "--format", "claimreview", "--include-automatic").stdout)

    return export


LEAD = Evidence(id="lead", text="Something else", url="https://example.org/lead")


def found(label="refuted", **fields):
    return verdict("a", label=label, **{"evidence": (SOURCE, LEAD)} | fields)


def ruled(label="refuted", **fields):
    review = Review(verdict=label, reviewer="night desk", reviewed_at=NOON, **fields)
    return found(label, method="review", review=review, second=1)


@pytest.mark.parametrize(
    ("revisions", "urls"),
    [
        ([found()], [SOURCE.url]),
        ([found(), ruled()], [SOURCE.url]),
        ([found("unverified", method="none"), ruled("unverified")], []),
        ([found("unverified", method="none"), ruled()], []),
        ([found(method="feedback")], []),
        ([ruled()], []),
        ([found("disputed"), ruled("disputed")], [SOURCE.url]),
        ([found("disputed", method="entailment")], [SOURCE.url, LEAD.url]),
        ([found(), ruled(sources=())], []),
        (
            [found(), ruled(sources=[Citation(evidence_id="lead"), Citation(url="https://example.org/own")])],
            [LEAD.url, "https://example.org/own"],
        ),
    ],
)
def test_only_what_decided_or_was_chosen_is_cited(exported_after, revisions, urls):
    row, (review,) = exported_after(*revisions)
    assert review.get("citation", []) == row["cited_urls"].split() == urls
    assert row["evidence_url"] == next(iter(urls), "")


def test_exports_carry_the_rating_word_and_the_claims_setting(exported_after):
    setting = {
        "checkworthiness": 0.8,
        "context": "Look. Claim a",
        "recording": "First debate",
        "stance": "asserts",
        "already_checked": True,
        "resolved": "Claim a, spelt out",
        "lang": "es",
        "part": "image",
    }
    row, (review,) = exported_after(ruled(rating="Pants on fire").model_copy(update=setting))
    assert {name: row[name] for name in setting} == {name: str(value) for name, value in setting.items()}
    assert row["rating"] == review["reviewRating"]["alternateName"] == "Pants on fire"
    claim = review["itemReviewed"]
    assert (review["claimReviewed"], claim["text"], claim["inLanguage"]) == (
        setting["resolved"],
        "Claim a",
        "es",
    )
    assert claim["appearance"] == [{"@type": "CreativeWork", "name": "First debate", "text": "Look. Claim a"}]
    assert claim["keywords"] == ["stance:asserts", "already-checked"]
    assert claim["contentRating"]["ratingValue"] == 0.8


def test_a_ruling_about_a_post_is_no_claim_review(exported_after):
    row, reviews = exported_after(found(), ruled("unverified", about="post"))
    assert (row["review_about"], row["stance"], reviews) == ("post", "discusses", [])


def test_claim_review_waits_for_the_sign_off(exported_after):
    row, reviews = exported_after(found(), ruled(awaits_sign_off=True))
    assert (row["awaits_sign_off"], reviews) == ("True", [])
    row, reviews = exported_after(ruled(signed_off_by="editor"))
    assert (row["signed_off_by"], len(reviews)) == ("editor", 1)


def test_claim_review_does_not_name_one_who_denies_the_claim(exported_after):
    _, reviews = exported_after(found(stance="denies", author="debunker", url="https://example.org/debunker"))
    assert "debunker" not in json.dumps(reviews[0])


def test_a_failed_export_leaves_the_last_one(run):
    Path("out.csv").write_text("yesterday's")
    run("export", "-o", "out.csv", "--home", __file__, expect=2)
    assert Path("out.csv").read_text() == "yesterday's"


def test_a_closed_pipe_ends_quietly(export):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "claimstream.cli", "export"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, b"")
