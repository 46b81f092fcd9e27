"""Transcripts that are uploaded as Word or PDF files."""

import pytest

from tests.desk.importing import DEBATE, finished
from tests.support import documents
from tests.support.monitors import monitor_with

LINES = DEBATE.splitlines()
TURNS = [line.split(": ") for line in LINES]
FILES = {
    "paragraphs.docx": lambda: documents.word("The debate", *LINES),
    "table.docx": lambda: documents.word("The debate", [["Speaker", "Text"], *TURNS]),
    "timed.docx": lambda: documents.word("The debate", [[f"00:0{n}", *turn] for n, turn in enumerate(TURNS)]),
    "pages.pdf": lambda: documents.pdf(documents.lines(*LINES[:2]), documents.lines(*LINES[2:])),
}


def preview(desk, name, content):
    return desk.client.post("posts/preview", params={"kind": "transcript"}, files={"file": (name, content)})


def test_a_document_reads_as_its_text_does(desk):
    def turns(name, content):
        found = preview(desk, name, content).raise_for_status().json()
        return found["format"], [(each["speaker"], each["text"]) for each in found["posts"]]

    _, expected = turns("debate.txt", DEBATE)
    assert {name: turns(name, make()) for name, make in FILES.items()} == {
        name: (f"{'PDF' if name.endswith('pdf') else 'Word'}, transcript", expected) for name in FILES
    }
    partly_scanned = documents.pdf(documents.lines(*LINES), [documents.PICTURE])
    assert list(preview(desk, "a.pdf", partly_scanned).json()["skipped"].values()) == [1]


def test_a_word_file_gives_a_report(serve, tmp_path):
    desk = serve(monitor_with(tmp_path, verdict_methods="fact-check"))
    job = finished(desk, desk.client.post("posts", files={"file": ("Debate.docx", FILES["table.docx"]())}))
    assert (job["state"], job["done"], job["recording"][:11]) == ("done", 5, "Debate.docx")
    assert len(desk.get("report", recording=job["recording"])["transcript"]) == 5


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", lambda: documents.pdf([documents.PICTURE]), "OCR"),
        ("empty.docx", lambda: documents.word("A title"), "no text"),
        ("cut.docx", lambda: FILES["table.docx"]()[:3_000], "Save it as .docx"),
        ("cut.pdf", lambda: FILES["pages.pdf"]()[:60], "cannot be read as a PDF"),
        ("old.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as .docx"),
    ],
)
def test_a_document_that_cannot_be_read_is_refused_with_its_cause(desk, name, make, cause):
    answer = preview(desk, name, make())
    assert answer.status_code == 422
    assert answer.json()["error"].startswith(f"{name}: ")
    assert cause in answer.json()["error"]
