"""Words never go to the wrong person."""

from pathlib import Path

import pytest

from claimstream.inputs.readers import Defaults

SAMPLES = Path(__file__).with_name("samples")


def said(posts):
    return [(post.speaker, post.text) for post in posts]


def cues(*texts):
    timed = (f"00:00:{n:02}.000 --> 00:00:{n + 1:02}.000\n{text}" for n, text in enumerate(texts))
    return "WEBVTT\n\n" + "\n\n".join(timed)


@pytest.mark.parametrize(
    ("name", "speakers", "sentence"),
    [
        ("briefing.md", "MS. HOLT|Q|MS. HOLT|Q", "cut waiting lists by 40 percent in the north."),
        ("hansard.txt", "Ana Holt|Ben Oakes|Ana Holt|Cara Voss|Ben Oakes", "We built 900 homes in 2023."),
        (
            "congressional-record.txt",
            "The SPEAKER pro tempore|Ms. HOLT|Mr. OAKES|Ms. HOLT|Mr. McREED",
            "rose by 40 percent last year, and the State closed 12 hospitals.",
        ),
        ("zoom.vtt", "Ana Holt|Oakes, Ben|cara voss|Dan Reed|Eva's iPhone", "Taxes rose by 9%."),
        ("teams.vtt", "||", "We built 900 homes last year."),
        ("captions.ass", "Ana Holt|Ben Oakes", "Last year, we built 900 homes."),
        ("youtube-pane.txt", "", "rose by 40 percent and we closed 12 hospitals"),
        ("colour-codes.txt", "MODERATOR|ANA HOLT|BEN OAKES|ANA HOLT", "and rents fell by 4%."),
    ],
)
def test_each_turn_has_its_speaker_and_whole_sentences(read, name, speakers, sentence):
    posts = read((SAMPLES / name).read_bytes())
    assert "|".join(post.speaker or "" for post in posts) == speakers
    assert any(sentence in post.text for post in posts)


def test_front_matter_gives_the_date(read):
    assert {str(post.posted_at.date()) for post in read((SAMPLES / "briefing.md").read_bytes())} == {
        "2024-05-14"
    }


@pytest.mark.parametrize(
    "label",
    [
        "Reporter:",
        "Man in the audience:",
        "jo_88:",
        "@jo:",
        "+44 7700 900123:",
        "李明:",
        "Hon. Members:",
        "Some hon. members:",
        "The Parliamentary Under-Secretary of State for Health and Social Care:",
        "UNIDENTIFIED MALE/FEMALE:",
        "Q",
        "Q.",
        "**Q**",
        "Jo Park\n",
    ],
)
@pytest.mark.parametrize("ending", ["homes.", "homes and"])
def test_a_label_that_cannot_be_read_is_never_the_speaker_before(read, label, ending):
    posts = read(
        f"MS. HOLT: Hello.\n\nMR. LEE: Hi.\n\nMS. HOLT: We built 900 {ending}\n\n{label} Rents doubled.\n\n"
        "They tripled.\n\nMS. HOLT: No.\n",
        defaults=Defaults(speaker="MS. HOLT"),
    )
    holt = [text for speaker, text in said(posts) if speaker == "MS. HOLT"]
    assert holt == ["Hello.", f"We built 900 {ending}", "No."]
    assert any("Rents doubled." in post.text for post in posts)


@pytest.mark.parametrize(
    "opening",
    ["Here's the deal: We won.", "Bottom line: we won.", "Folks, this is it: We won.", "Look: We won."],
)
def test_a_colon_in_a_speech_keeps_its_speaker(read, opening):
    posts = read(f"LEE: One.\nBO: Two.\nLEE: Three.\n{opening}\n")
    assert said(posts)[-1] == ("LEE", opening)


def test_a_question_that_lost_its_line_break(read):
    posts = read(
        "MS. HOLT: Go ahead.  Q    Rents doubled.  MS. HOLT: They did not.\nQ    Why?\nMS. HOLT: No.\n"
    )
    assert [post.speaker for post in posts] == ["MS. HOLT", "Q", "MS. HOLT", "Q", "MS. HOLT"]


def test_a_hearing_with_page_marks_and_names_at_line_starts(read):
    posts = read(
        "    Senator Holt. Thank you. I asked about it in a letter that I sent to\n"
        "Mr. Oakes. He said that rents rose by\n\n[[Page 12]]\n\n40 percent.\n"
        "    Mr. Oakes of New York. I did not.\n    Commissioner Voss. Nor did I.\n    Senator Holt. Fine.\n"
    )
    assert [post.speaker for post in posts] == ["Senator Holt", "Mr. Oakes of New York", None, "Senator Holt"]
    assert posts[0].text.endswith("sent to Mr. Oakes. He said that rents rose by 40 percent.")


def test_hansard_copied_from_its_site(read):
    posts = read(
        "Housing\nVolume 750: debated on Tuesday 14 May 2024\n\n"
        "Ana Holt\n(Ashford North) (Lab)\nRents rose.\n\n"
        "The Minister for Housing (Ben Oakes)\nThey fell.\n\nAna Holt\nThey did not.\n\nMr Speaker\nOrder.\n"
    )
    assert said(posts) == [
        ("Ana Holt", "Rents rose."),
        ("Ben Oakes", "They fell."),
        ("Ana Holt", "They did not."),
        ("Mr Speaker", "Order."),
    ]
    assert str(posts[0].posted_at.date()) == "2024-05-14"


@pytest.mark.parametrize(
    "content",
    [
        cues("<v Ana Holt>One.</v>", "<v cara voss>Two.</v>"),
        "0:0:0.0 --> 0:0:1.0\nAna Holt\nOne\n\n0:0:1.0 --> 0:0:3.0\nAna Holt\n.\n\n"
        "0:0:3.0 --> 0:0:5.0\ncara voss\nTwo.\n",
        "Ana Holt   0:03\nOne.\n\ncara voss   0:08\nTwo.\n",
        "[Ana Holt] 10:00:03\nOne.\n\n[cara voss] 10:00:08\nTwo.\n",
    ],
    ids=["voices", "teams", "teams as text", "zoom as text"],
)
def test_meeting_tools(read, content):
    assert said(read(content)) == [("Ana Holt", "One."), ("cara voss", "Two.")]


@pytest.mark.parametrize(
    ("texts", "last"),
    [
        (["<v Ann>One.</v>", "Rents rose."], None),
        (["<v Ann>One.", "<v >Rents rose."], None),
        (["<v Ann>One.", "Rents rose."], "Ann"),
        (["Ann: One.", "Ann: Two.", "Bo: Three.", "Rents rose."], None),
        (["Ann: One.", "Two.", "Three.", "guest 2: Rents rose."], None),
        (["Ann: One.", "[Bo Lee] Rents rose."], "Bo Lee"),
        (["Ann: One.", "[MAN] Rents rose."], None),
        (["Ann: One.", "[Laughter] Rents rose."], "Ann"),
    ],
)
def test_captions_keep_a_speaker_only_while_nothing_suggests_another(read, texts, last):
    assert said(read(cues(*texts)))[-1] == (last, "Rents rose.")


def test_a_colon_after_a_cues_label_names_nobody(read):
    assert said(read(cues("Ann: One.", "Bo: New York: Rents rose.")))[-1] == ("Bo", "New York: Rents rose.")


def test_hansards_note_that_members_rose_is_nobodys_speech(read):
    posts = read("Ana Holt (Ashford) (Lab): One.\n\nSeveral hon. Members rose—\n\nMr Speaker: Order.\n")
    assert said(posts) == [("Ana Holt", "One."), ("Mr Speaker", "Order.")]


def test_a_broken_line_of_ass_costs_only_itself(read):
    sample = (SAMPLES / "captions.ass").read_text()
    *_, letter, ben, nobody = read(
        f"{sample}\nDialogue: 0,1\nDialogue: 0,0:00:07.00,0:00:08.00,A,,0,0,0,,No."
    )
    assert "fewer fields" in letter.cause
    assert said([ben, nobody]) == [("Ben Oakes", "Rents rose by 40%."), (None, "No.")]


@pytest.mark.parametrize("write", ["\n".join, lambda turns: cues(*turns)], ids=["transcript", "captions"])
def test_other_speakers_are_those_so_far_with_the_most_words_first(read, write):
    posts = read(write(["ANN: Hello.", "BO: We built many homes.", "CY: Did you?", "ANN: No."]))
    assert [post.other_speakers for post in posts] == [(), ("ANN",), ("BO", "ANN"), ("BO", "CY")]


def test_a_pile_of_combining_marks_is_thinned_before_it_is_normalised(read):
    (post,) = read("Rents rose" + "\u0316\u0301" * 100_000 + " by 40%.")
    assert post.text.endswith(" by 40%.")
    assert len(post.text) < 60
