from pathlib import Path

from tests.support.importing import FALSEHOOD, jsonl
from tests.support.workbooks import xlsx


def sizes(run):
    return [(each["passages"], each["fact_checks"]) for each in run.json("evidence", "list")]


def test_add_search_and_remove(run):
    Path("notes").mkdir()
    Path("notes/moon.md").write_text("# The Moon\n\nThe Moon is made of rock.")
    Path("notes/tea.txt").write_text("Tea is grown in Assam.")
    Path("checks.csv").write_text(f"id,text,rating\n007,{FALSEHOOD},Needs salt\n")

    assert "“Needs salt” 1" in run("evidence", "add", "notes", "checks.csv").stderr
    again = run("evidence", "add", "notes/", "./checks.csv").stderr
    assert "0 new, 0 updated, 2 already there" in again
    assert sizes(run) == [(0, 1), (2, 0)]

    assert [hit["id"] for hit in run.json("evidence", "search", "moon cheese", "-n", 2)] == ["007", "moon.md"]
    assert "Rated Needs salt" in run("evidence", "search", "moon cheese").stdout

    assert "no collection or id" in run("evidence", "remove", "tea.txt", "coffee", expect=1).stderr
    assert sizes(run) == [(0, 1), (1, 0)]
    run("evidence", "remove", "notes", "checks.csv")
    assert "evidence add" in run("evidence", "search", "moon").stderr


def test_a_bad_row_or_path_is_reported_and_the_rest_is_added(run):
    Path("a.jsonl").write_text(
        jsonl({"text": "Tea is grown in Assam."}, {"id": "2"}, {"text": "Rock is hard."})
    )
    result = run("evidence", "add", "missing.csv", "a.jsonl", expect=1)
    assert "a.jsonl:2: it has no" in result.stderr
    assert "missing.csv: no such file" in result.stderr
    assert sizes(run) == [(2, 0)]


def test_files_of_one_name_keep_their_own_rows(run):
    for year in ("2023", "2024"):
        Path(year).mkdir()
        Path(year, "facts.csv").write_text(f"id,text\n1,It rained in {year}.\n")
        run("evidence", "add", f"{year}/facts.csv")
    run("evidence", "remove", "facts.csv", expect=2)
    run("evidence", "remove", "1", expect=2)
    assert sizes(run) == [(1, 0), (1, 0)]


def test_a_corrected_rating_replaces_the_old_one(run):
    for rating in ("True", "False"):
        run("evidence", "add", "-", "--name", "ours", stdin=jsonl({"text": FALSEHOOD, "rating": rating}))
    assert [(hit["rating"], hit["collection"]) for hit in run.json("evidence", "search", "moon")] == [
        ("False", "ours")
    ]


def test_a_table_is_added_used_for_a_verdict_and_removed(run, monkeypatch):
    monkeypatch.setenv("CLAIMSTREAM_VERDICT_METHODS", "statistics,entailment")
    Path("thefts.csv").write_text("year,Bicycle thefts\n2020,400\n2023,900\n")
    assert "1 series of 2 figures (1 new" in run("evidence", "add", "thefts.csv", "--place", "Ashford").stderr
    assert "Ashford: 400 in 2020" in run("evidence", "search", "bicycle theft").stdout

    claim = "Bicycle thefts in Ashford fell by 20% between 2020 and 2023."
    (verdict,) = run.json("check", claim)
    assert (verdict["verdict"], verdict["method"]) == ("refuted", "statistics")
    assert [cell["value"] for cell in verdict["calculation"]["cells"]] == [400, 900]
    assert "900 / 400 = 2.25, or +125.0%" in verdict["explanation"]

    run("evidence", "remove", "Bicycle thefts")
    assert run.json("evidence", "list") == []


def test_columns_are_named_and_the_sheet_is_cited(run, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(xlsx({"May": [["Going round", "Our call"], [FALSEHOOD, "Wrong"]]}))
    assert "--column" in run("evidence", "add", "a.xlsx", expect=2).stderr
    run("evidence", "add", "a.xlsx", "--column", "claim=Going round", "--column", "rating=Our call")
    shown = run("evidence", "search", "cheese").stdout
    assert "Rated Wrong" in shown
    assert "a.xlsx, sheet May" in shown
