import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.text.sentences import MAX_SENTENCE_CHARS, is_a_list_of_figures, split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Prices rose 3.5% to $1.2 million. |Wages fell! |Why?",
        "Dr. Lee met Sen. J. K. Moss on Jan. 5 at 9 a.m. in St. Louis.",
        "The U.S. Senate voted. |It happened in the U.S. |The rest is history.",
        "It is No. 1 in sales. |I said no. |Nobody listened.",
        "We need plan B. |The first failed.",
        "George W. Bush beat Acme Inc. in Roe v. Wade, i.e. never.",
        "See https://example.org/a.b?c=d.The for more. |example.com is down.",
        "Taxes went up... by 40%. |Well… |They said so.",
        "He paused . . . and went on.",
        '"Is it true?" she asked. |"It is." |Then she left.',
        "taxes doubled. |nobody cares",
        "They lied.|The rate is 4%.",
        "BREAKING\n|Dam bursts\n\n|more soon",
        "The number of people who are out of work in the northern\nregions has doubled.",
        "1. Crime fell.\n|2. Rents rose.",
        "Crime fell in 2020. |40% of it was theft.",
        "He was ill. |Doctors came.",
        "今日は晴れ。|明日は雨。",
    ],
)
def test_boundaries(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in split_sentences(text)] == [s.strip() for s in marked.split("|")]


def test_a_run_on_is_cut_at_a_clause():
    text = ", and ".join(["we built a great many roads in the north"] * 40)
    pieces = [text[start:end] for start, end in split_sentences(text)]
    assert len(pieces) > 3
    assert all(piece.startswith("and we built") for piece in pieces[1:])


PARTS = [
    ".",
    "...",
    "?!",
    " ",
    "\n",
    "\xa0",
    "Mr",
    "U.S",
    "The",
    "3",
    '"',
    "http://a.b",
    "😀",
    "x" * 300,
    "\u200f",
]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=40).map("".join))
def test_spans_are_ordered_bounded_slices_that_lose_nothing(text):
    spans = split_sentences(text)
    pieces = [text[start:end] for start, end in spans]
    assert [edge for span in spans for edge in span] == sorted(edge for span in spans for edge in span)
    assert all(piece == piece.strip() and 0 < len(piece) <= MAX_SENTENCE_CHARS for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_a_run_of_figures_is_told_from_a_sentence_with_many():
    assert is_a_list_of_figures("Rents rose " + ",".join(f"{n}%" for n in range(40)))
    assert not is_a_list_of_figures(" and ".join(f"$1,234,567.5 in {2000 + n}" for n in range(10)))
