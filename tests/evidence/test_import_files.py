"""PDF, Word, workbooks, and the tables in them and in web pages."""

from pathlib import Path

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from claimstream.evidence.importers import files_under, read_evidence
from claimstream.evidence.importers import pdf as pdf_importer
from claimstream.evidence.importers.columns import parse_columns
from claimstream.evidence.statistics.series import Series
from claimstream.schemas import Evidence, SetupError
from tests.support.documents import PICTURE, lines, pdf, table, text, word
from tests.support.importing import FALSEHOOD, jsonl, read
from tests.support.workbooks import ods, xlsx, zipped

DESK_FILES = Path(__file__).with_name("desk_files")
FARES = [["Zone", "Adult", "Child"], ["Inner", "£2.80", "£1.40"], ["Outer", "£3.60", "£1.80"]]
FARES_TEXT = (
    "Zone Inner, Adult: £2.80. Zone Inner, Child: £1.40.\n\n"
    "Zone Outer, Adult: £3.60. Zone Outer, Child: £1.80."
)
CHECKS = [["Claim checked", "Our verdict"], [FALSEHOOD, "False"], ["The Moon has no air.", "True"]]


def html(rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def csv(rows):
    return "".join(",".join(row) + "\n" for row in rows)


FORMS = {
    "a.html": html,
    "a.csv": csv,
    "a.docx": lambda rows: word("Notes", rows),
    "a.pdf": lambda rows: pdf(table(rows, ruled=True)),
    "a.xlsx": lambda rows: xlsx({"One": rows}),
    "a.ods": lambda rows: ods({"One": rows}),
    "a.zip": lambda rows: zipped({"a.xlsx": xlsx({"One": rows})}),
}


def test_a_desks_own_files_import_as_they_are():
    found = {file.name: read(file) for file in DESK_FILES.iterdir()}
    assert not any(each.rejected for each in found.values())
    report = found["measles_report.pdf"].only
    assert (report.title, report.location) == (
        "Measles in the United States: 2019 report",
        "measles_report.pdf, page 1",
    )
    assert "One dose is about 93% effective." in report.text
    assert found["elizabeth_line.docx"].only.text.endswith("The trains have no toilets.")
    assert "April 2024, 18 to 20: £8.60." in found["minimum_wage.html"].evidence[1].text
    births, _ = found["births_ons.xlsx"].evidence
    assert [periods["2023"] for periods in births.figures.values()] == [591_072]
    *others, last = found["our_factchecks.xlsx"].evidence
    assert len(others) == 5
    assert (last.rating, last.claimant, last.date) == ("Wrong", "Vote Leave", "2024-03-02")
    assert (last.url, last.location) == ("https://desk.example.org/6", "our_factchecks.xlsx, sheet Sheet")


@pytest.mark.parametrize("name", FORMS)
def test_a_row_keeps_its_headings(tmp_path, name):
    assert read(tmp_path / name, FORMS[name](FARES)).only.text == FARES_TEXT


@pytest.mark.parametrize("name", [name for name in FORMS if name != "a.pdf"])
def test_rated_claims_are_fact_checks_and_never_passages(tmp_path, name):
    found = read(tmp_path / name, FORMS[name](CHECKS)).evidence
    assert [[each.text, each.rating] for each in found] == CHECKS[1:]


@pytest.mark.parametrize("name", ["a.html", "a.csv", "a.docx", "a.xlsx"])
def test_ratings_under_strange_headings_wait_for_their_columns_to_be_named(tmp_path, name):
    content = FORMS[name]([["Doing the rounds", "Our call"], *CHECKS[1:]])
    evidence, rejected, caveats = read(tmp_path / name, content)
    assert not evidence
    assert "--column" in (rejected or caveats)[0].cause
    columns = parse_columns(["claim=doing the Rounds", "verdict=Our call"])
    assert [[each.text, each.rating] for each in read(tmp_path / name, columns=columns).evidence] == CHECKS[
        1:
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", f"text,call\n{FALSEHOOD},Nope\n"), ("a.jsonl", jsonl({"text": FALSEHOOD, "call": "Nope"}))],
)
def test_a_mistyped_heading_does_not_turn_claims_into_passages(tmp_path, name, content):
    assert read(tmp_path / name, content, columns={"rating": "Call"}).only.rating == "Nope"
    evidence, (problem,), _ = read(tmp_path / name, columns={"rating": "Cal"})
    assert (evidence, problem.cause) == ([], "it has no column 'Cal'; its columns are 'text', 'call'")
    with pytest.raises(SetupError, match="FIELD=HEADING"):
        parse_columns(["Our call"])


def test_a_column_that_counts_claims_holds_none(tmp_path):
    found = read(tmp_path / "a.csv", "Year,Claims made\n2021,40\n2022,50\n").only
    assert isinstance(found, Series)


def test_a_workbook_goes_on_past_its_cover_and_a_bad_row(tmp_path):
    sheets = {
        "Cover": [["About this file"], ["By the desk"]],
        "2024": [["Our checks"], [], *CHECKS, ["", "False"]],
    }
    evidence, (rejected,), (passed_over,) = read(tmp_path / "a.xlsx", xlsx(sheets))
    assert [each.location for each in evidence] == ["a.xlsx, sheet 2024"] * 2
    assert rejected.where.endswith("a.xlsx, sheet 2024, row 6")
    assert passed_over.where.endswith("sheet Cover")


def test_merged_cells_and_lists_in_a_page(tmp_path):
    page = """<h1>Buses</h1><table role=presentation><tr><td>Buses run all night.<td>Always.</table>
    <table><caption>Fares</caption><tr><th rowspan=2>Zone<th colspan=2>Peak<tr><th>Adult<th>Child
    <tr><th colspan=3>Weekdays<tr><td>Inner<td>£2.80<td>-</table>
    <table><tr><th>Operator<td>Norbus<tr><th>Opened<td>1999</table>"""
    prose, fares, facts = read(tmp_path / "a.html", page).evidence
    assert prose.text == "Buses run all night. Always."
    assert (fares.title, fares.text) == ("Buses: Fares", "Weekdays, Zone Inner, Peak Adult: £2.80.")
    assert (facts.text, facts.location) == ("Operator: Norbus.\n\nOpened: 1999.", "a.html, table 2")


def test_a_documents_table_over_time_is_a_series_too(tmp_path):
    rows = [["Year", "Births"], ["2021", "1,200"], ["2022", "1,100"], ["2023", "900"]]
    sentences, series = read(tmp_path / "a.docx", word("Births in France", rows)).evidence
    assert sentences.text.endswith("Year 2023, Births: 900.")
    assert series.figures == {"FRA": {"2021": 1_200, "2022": 1_100, "2023": 900}}


def test_a_column_of_myths_is_left_out(tmp_path):
    rows = [["Myth", "Fact"], [FALSEHOOD, "The Moon is rock."]]
    assert read(tmp_path / "a.docx", word("The Moon", rows)).only.text == "Fact: The Moon is rock."


def test_a_fact_check_on_a_form(tmp_path):
    content = word("Cheese?", [["Claim", FALSEHOOD], ["Verdict:", "False"]], f"They say: {FALSEHOOD}")
    check = read(tmp_path / "a.docx", content).only
    assert (check.text, check.rating) == (FALSEHOOD, "False")


def test_word_is_read_with_its_changes_accepted(tmp_path):
    def edit(document):
        paragraph = document.paragraphs[1]
        for change, tag, words in (("del", "delText", "cheese"), ("ins", "t", "rock")):
            run = f"<w:r><w:{tag}>{words}</w:{tag}></w:r>"
            paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
        paragraph.add_run(" and butter").font.strike = True

    assert read(tmp_path / "a.docx", word("Moon", "It is ", edit=edit)).only.text == "It is rock"


def test_a_pdf_is_cited_by_page_and_its_sentences_stay_whole(tmp_path):
    first = lines(
        "The line opened in May. It is not true that the trains are unat-", "tended at night, or that"
    )
    second = lines("they have no brakes. Fares rose.", "", "Riders numbered 1,274")
    second += [text(184.5, 676, "3", 7), text(192, 672, "a day."), *table(FARES, ruled=False)]
    pages = [
        [*page, text(72, 30, f"Annual report, page {number}")]
        for number, page in enumerate([[text(72, 740, "The line", 18), *first], second], 1)
    ]
    found = read(tmp_path / "a.pdf", pdf(*pages)).evidence
    assert {each.title for each in found} == {"The line"}
    assert [(each.location, each.text) for each in found] == [
        (
            "a.pdf, page 1",
            "The line opened in May. It is not true that the trains are unattended at night, "
            "or that they have no brakes.",
        ),
        ("a.pdf, page 2", "Fares rose.\n\nRiders numbered 1,274[3] a day."),
        ("a.pdf, page 2, table 1", FARES_TEXT),
    ]


def test_a_verdict_on_the_next_page_still_makes_a_fact_check(tmp_path):
    content = pdf(lines(f"Claim: {FALSEHOOD}"), lines("Verdict: False", "", FALSEHOOD))
    check = read(tmp_path / "a.pdf", content).only
    assert (check.text, check.rating, check.location) == (FALSEHOOD, "False", "a.pdf, page 1")


def test_claims_in_a_pdf_table_with_no_rules_are_taken_only_whole(tmp_path):
    whole = [["Claim", "Verdict"], ["Cats can bark.", "False"]]
    assert read(tmp_path / "a.pdf", pdf(table(whole, ruled=False))).only.rating == "False"
    wrapped = [whole[0], ["Cats bark when", "False"], ["the Moon is full.", ""]]
    evidence, (problem,), _ = read(tmp_path / "a.pdf", pdf(table(wrapped, ruled=False)))
    assert not evidence
    assert "no rules" in problem.cause


def test_a_scan_says_so(tmp_path):
    assert "probably a scan" in read(tmp_path / "a.pdf", pdf([PICTURE], [PICTURE])).rejected[0].cause
    partly = read(tmp_path / "a.pdf", pdf(lines("It is rock."), [PICTURE], []))
    assert partly.only.text == "It is rock."
    assert "no text on page 2, which may be a scan" in partly.caveats[0].cause


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(lines("It is rock."))[:200], "cannot be read as a PDF"),
        ("a.pdf", pdf([], [], []), "the limit is 2"),
        ("a.pdf", "Please sign in.", "not what its ending .pdf says"),
        ("a.docx", zipped({"word/document.xml": "<"}), "cannot be read as a Word file"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as .docx"),
        ("a.xlsx", xlsx({"One": FARES})[:300], "cannot be read as a workbook"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(pdf_importer, "MAX_PAGES", 2)
    evidence, (problem,), _ = read(tmp_path / name, content)
    assert not evidence
    assert cause in problem.cause


def test_a_folder_takes_them_all_but_offices_lock_files(tmp_path):
    for name, form in FORMS.items():
        (tmp_path / name).write_bytes(
            content if isinstance(content := form(FARES), bytes) else content.encode()
        )
    (tmp_path / "~$a.docx").write_bytes(bytes(100))
    files, problems = files_under(tmp_path)
    found = [
        each for file in files for each in read_evidence(file, root=tmp_path) if isinstance(each, Evidence)
    ]
    assert (len(found), len(files), problems) == (len(FORMS), len(FORMS), [])
