import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.evidence.importers.json_records import json_evidence
from claimstream.evidence.importers.rows import COLUMNS
from claimstream.schemas import Evidence
from tests.support.importing import FALSEHOOD, jsonl, read

ROW = {
    "id": "007",
    "title": "No cheese in the café",
    "text": FALSEHOOD,
    "rating": "Pants on Fire",
    "subtitle": "It is rock.",
    "speaker": "A viral post",
    "url": "https://www.example.org/moon",
    "date": "2020-03-27",
    "claim_date": "2020-03-02",
}
FACT_CHECK = Evidence(**ROW, summary="It is rock.", claimant="A viral post", publisher="example.org")
CSV = f"{','.join(ROW)}\n{','.join(ROW.values())}\n"
HEADINGS = "ID;Title;Claim;Verdict;Subtitle;Speaker;Link;Date;Claim Date"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", jsonl(ROW)),
        ("a.jsonl.gz", gzip.compress(jsonl(ROW).encode())),
        ("a.json", json.dumps([ROW], indent=2)),
        ("a.json", json.dumps({"count": 1, "data": [ROW]})),
        ("no-suffix", jsonl(ROW)),
        ("a.txt", jsonl(ROW)),
        ("a.csv", CSV),
        ("a.csv", CSV.replace("\n", "\r\n").encode("cp1252")),
        ("a.csv", CSV.replace("é", "e\u0301").encode("utf-8-sig")),
        ("a.csv", CSV.replace("2020-03-27", "27/03/2020").replace("2020-03-02", "02/03/2020")),
        ("a.csv", f"Our checks;;\n\n{HEADINGS}\n{';'.join(ROW.values())}\n;;;\n"),
        ("excel.txt", CSV.replace(",", "\t").encode("utf-16")),
    ],
    ids=lambda value: value[:10] if isinstance(value, str) else "bytes",
)
def test_a_fact_check_is_the_same_however_it_was_saved(tmp_path, name, content):
    assert read(tmp_path / name, content) == ([FACT_CHECK], [], [])


@pytest.mark.parametrize(
    ("row", "rating"),
    [
        ({"text": FALSEHOOD, "rating": "unrated"}, "unrated"),
        ({"text": FALSEHOOD, "rating": " "}, "unrated"),
        ({"text": FALSEHOOD, "rating": None, "speaker": "A viral post"}, "unrated"),
        ({"text": FALSEHOOD, "rating": False}, "false"),
        ({"text": FALSEHOOD, "rating": 0}, "0"),
        ({"text": FALSEHOOD, "rating": {"alternateName": "Fake"}}, "Fake"),
        ({"text": FALSEHOOD, "Our Rating": "Fake"}, "Fake"),
        ({"text": FALSEHOOD, "label": "REFUTES"}, "REFUTES"),
        ({"text": FALSEHOOD, "claimant": "A viral post"}, "unrated"),
        ({"text": FALSEHOOD, "url": "https://www.snopes.com/moon"}, "unrated"),
        ({"text": FALSEHOOD, "title": "Fact check: is it cheese?"}, "unrated"),
        ({"claim": FALSEHOOD}, "unrated"),
        ({"claim": FALSEHOOD, "text": "A long article.", "verdict": "False"}, "False"),
        ({"claimReviewed": FALSEHOOD, "rating": "False"}, "False"),
        ({"claims": [{"text": FALSEHOOD}]}, "unrated"),
    ],
)
def test_a_checked_claim_is_never_a_passage(tmp_path, row, rating):
    evidence = read(tmp_path / "a.jsonl", jsonl(row)).only
    assert (evidence.text, evidence.rating) == (FALSEHOOD, rating)


def test_an_empty_rating_cell_is_explained(tmp_path):
    result = read(tmp_path / "a.csv", f"text,rating\n{FALSEHOOD},\n")
    assert result.only.rating == "unrated"
    assert "rating is empty" in result.caveats[0].cause


@pytest.mark.parametrize("extra", [{}, {"rating": None}, {"label": "astronomy"}, {"speaker": "A lecturer"}])
def test_a_passage(tmp_path, extra):
    row = {"id": 2**70, "title": "Moon", "text": "It is rock."} | extra
    assert read(tmp_path / "a.jsonl", jsonl(row)).only == Evidence(
        id=str(2**70), title="Moon", text="It is rock."
    )


def test_a_made_id_survives_a_move_and_a_new_rating(tmp_path):
    row = {"text": FALSEHOOD, "url": "https://example.org/a", "rating": "False"}
    others = jsonl(row | {"rating": "Hoax"}, row | {"url": "https://example.org/b"})
    first = read(tmp_path / "a.jsonl", jsonl(row)).only
    corrected, another = read(tmp_path / "b.jsonl", others).evidence
    assert first.id == corrected.id != another.id


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "file:///notes", "data:text/html,x", "https://", "http://[", "https://a\x1b.b"],
)
def test_only_web_addresses_are_links(tmp_path, url):
    result = read(tmp_path / "a.jsonl", jsonl({"text": "It is rock.", "url": url}))
    assert (result.only.url, result.only.publisher, len(result.caveats)) == (None, None, 1)


@pytest.mark.parametrize(
    ("written", "kept", "caveats"),
    [
        ("2020-03-27T00:30:00+02:00", "2020-03-27", 0),
        ("March 27, 2020", "2020-03-27", 0),
        ("March 2020", "2020-03", 0),
        (2020, "2020", 0),
        ("03/04/2020", "2020", 1),
        ("last spring", None, 1),
    ],
)
def test_dates_are_never_more_exact_than_they_were_written(tmp_path, written, kept, caveats):
    result = read(tmp_path / "a.jsonl", jsonl({"text": "It is rock.", "date": written}))
    assert (result.only.date, len(result.caveats)) == (kept, caveats)


def test_bad_rows_are_placed_and_the_rest_goes_on(tmp_path):
    bad = [
        ('{"id": "cut", "text": "off', "not valid JSON"),
        ('{"id": "3"}', 'no "text"'),
        ('{"text": " "}', "no text"),
        ('{"text": {"a": 1}}', "must be text"),
        ('{"id": 1.5e20, "text": "a"}', "rounded"),
        ("42", "expected an object"),
        (json.dumps({"text": "word " * 2000, "rating": "False"}), "limit is 5,000"),
        (json.dumps({"text": "a", "verdict": "refuted", "decided_at": "2020-01-01"}), "own verdicts"),
    ]
    path = tmp_path / "a.jsonl"
    result = read(path, jsonl(ROW) + "".join(line + "\n" for line, _ in bad) + jsonl(ROW))
    assert result.evidence == [FACT_CHECK, FACT_CHECK]
    assert [problem.where for problem in result.rejected] == [f"{path}:{line}" for line in range(2, 10)]
    assert all(cause in problem.cause for problem, (_, cause) in zip(result.rejected, bad, strict=True))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,notes\n1,a\n", "no column named text"),
        ("a.pdf", b"%PDF-1.7\n", "a PDF"),
        ("b", None, "no such"),
    ],
)
def test_a_file_that_cannot_be_read(tmp_path, name, content, cause):
    evidence, (problem,), _ = read(tmp_path / name, content)
    assert not evidence
    assert problem.where == str(tmp_path / name)
    assert cause in problem.cause


KEYS = st.sampled_from(
    [*sorted(COLUMNS), "@type", "@id", "claimReview", "claimReviewed", "reviewRating", "name"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12) | st.just("ClaimReview"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(st.dictionaries(KEYS, VALUES, max_size=6), st.text(max_size=8))
def test_no_shape_crashes_or_turns_a_rated_row_into_a_passage(row, rating):
    findings = list(json_evidence(row | {"text": FALSEHOOD, "rating": rating}, {}))
    assert all(finding.is_fact_check for finding in findings if isinstance(finding, Evidence))
