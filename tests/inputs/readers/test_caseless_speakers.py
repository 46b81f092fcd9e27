"""Words never go to the wrong person in scripts that have no capitals."""

import pytest

AHMAD, SARA, MINISTER_AR = "أحمد علي", "سارة حسن", "وزير الصحة محمد عبد الرحمن"
RAHUL, SEEMA, MINISTER_HI = "राहुल वर्मा", "सीमा सिंह", "स्वास्थ्य मंत्री श्री जगत प्रकाश शर्मा"
ARABIC = [f"{AHMAD}: مرحبا بكم.", f"{SARA}: شكرا.", f"{AHMAD}: البطالة ارتفعت."]
HINDI = [f"{RAHUL}: नमस्कार।", f"{SEEMA}: धन्यवाद।", f"{RAHUL}: बेरोज़गारी बढ़ी।"]
DEBT_AR, DEBT_HI = "الديون تضاعفت.", "उधार दोगुना हुआ।"


def transcript(lines):
    return "\n".join(lines) + "\n"


def captions(lines):
    timed = (f"00:00:{n:02}.000 --> 00:00:{n + 1:02}.000\n{text}" for n, text in enumerate(lines))
    return "WEBVTT\n\n" + "\n\n".join(timed)


def long_captions(lines):
    """So few cues have a label that a cue without one goes on with the speaker before."""
    return captions([*lines[:2], *["نعم." if lines[0] in ARABIC else "जी।"] * 6, *lines[2:]])


def said(posts):
    return [(post.speaker, post.text) for post in posts]


@pytest.mark.parametrize("write", [transcript, captions, long_captions])
@pytest.mark.parametrize(
    ("opening", "label", "speaker", "words"),
    [
        (ARABIC, f"{SARA}:", SARA, DEBT_AR),
        (ARABIC, f"\u200f{SARA}\u200f: ", SARA, DEBT_AR),
        (HINDI, f"{SEEMA}:", SEEMA, DEBT_HI),
        (HINDI, f"{SEEMA}ः ", SEEMA, DEBT_HI),
        (HINDI, f"{SEEMA} :- ", SEEMA, DEBT_HI),
    ],
)
def test_a_colon_however_it_is_typed(read, write, opening, label, speaker, words):
    assert said(read(write([*opening, label + words])))[-1] == (speaker, words)


@pytest.mark.parametrize("write", [transcript, captions, long_captions])
@pytest.mark.parametrize(
    ("opening", "line"),
    [
        (ARABIC, f"{MINISTER_AR}: {DEBT_AR}"),
        (ARABIC, f"{MINISTER_AR}:{DEBT_AR}"),
        (ARABIC, f"محمد على: {DEBT_AR}"),
        (HINDI, f"{MINISTER_HI}: {DEBT_HI}"),
        (HINDI, f"{MINISTER_HI}ः {DEBT_HI}"),
    ],
)
def test_a_doubtful_label_is_never_the_speaker_before(read, write, opening, line):
    last = read(write([*opening, line]))[-1]
    assert last.speaker is None or line.startswith(last.speaker)
    assert last.text.endswith((DEBT_AR, DEBT_HI))


@pytest.mark.parametrize("write", [transcript, long_captions])
@pytest.mark.parametrize(
    ("opening", "line"),
    [
        (ARABIC, f"وأقول لكم: {DEBT_AR}"),
        (ARABIC, f"قال الوزير: {DEBT_AR}"),
        (ARABIC, f"أولاً: {DEBT_AR}"),
        (ARABIC, "وصلنا الساعة 10:30 صباحا."),
        (HINDI, f"उन्होंने कहा: {DEBT_HI}"),
        (HINDI, f"अतः {DEBT_HI}"),
        (HINDI, f"अत: {DEBT_HI}"),
    ],
)
def test_a_colon_in_a_speech_keeps_its_speaker(read, write, opening, line):
    assert said(read(write([*opening, line])))[-1] == (opening[0].partition(":")[0], line)


def test_posts_that_open_with_a_tag_have_no_speaker(read):
    lines = [f"عاجل: {DEBT_AR}", "عاجل: البطالة ارتفعت.", f"ब्रेकिंग न्यूज़: {DEBT_HI}"]
    assert said(read(transcript(lines))) == [(None, line) for line in lines]


@pytest.mark.parametrize(
    ("line", "speaker"),
    [(f"{SEEMA} - {DEBT_HI}", SEEMA), (f"अमित कुमार - {DEBT_HI}", None), (f"सच यह है - {DEBT_HI}", RAHUL)],
)
def test_a_dash_after_a_name(read, line, speaker):
    assert read(transcript([*HINDI, line]))[-1].speaker == speaker


@pytest.mark.parametrize(
    ("one", "other", "minister", "words"),
    [
        (AHMAD, SARA, MINISTER_AR, DEBT_AR),
        (RAHUL, SEEMA, MINISTER_HI, DEBT_HI),
        ("एंकर", SEEMA, MINISTER_HI, DEBT_HI),
    ],
)
def test_names_on_lines_of_their_own(read, one, other, minister, words):
    names = [one, other, one, minister, other, RAHUL]
    posts = read(transcript(f"{name}\n{words}" for name in names))
    assert [post.speaker for post in posts] == [one, other, one, None, other, RAHUL]


def test_posts_of_one_word_are_not_speakers(read):
    lines = ["شكرا", DEBT_AR, "نعم", "البطالة ارتفعت.", "شكرا", "تمام"]
    assert said(read(transcript(lines))) == [(None, line) for line in lines]


def test_a_turn_that_lost_its_line_break(read):
    posts = read(transcript([*HINDI[:2], f"{HINDI[2]} {SEEMA}: {DEBT_HI}", f"डॉ. {RAHUL}: {DEBT_HI}"]))
    assert [post.speaker for post in posts] == [RAHUL, SEEMA, RAHUL, SEEMA, f"डॉ. {RAHUL}"]


def test_a_title_is_a_heading_and_a_first_sentence_is_not(read):
    posts = read(transcript(["संसद बहस", "", f"{MINISTER_HI}: नमस्कार।", DEBT_HI, *HINDI]))
    assert said(posts)[:2] == [(None, f"{MINISTER_HI}: नमस्कार।"), (None, DEBT_HI)]


@pytest.mark.parametrize(
    ("mark", "speaker"),
    [(f"[{SEEMA}]", SEEMA), (f"[{MINISTER_HI}]", None), ("[आदमी]", None), ("[तालियाँ]", RAHUL), ("-", None)],
)
def test_brackets_and_dashes_in_captions(read, mark, speaker):
    assert said(read(long_captions([*HINDI, f"{mark} {DEBT_HI}"])))[-1] == (speaker, DEBT_HI)
