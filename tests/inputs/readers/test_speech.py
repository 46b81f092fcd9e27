import pytest

from claimstream.schemas import DeadLetter


def spoken(posts):
    return [(post.speaker, post.offset, post.text) for post in posts]


@pytest.mark.parametrize(
    "label",
    [
        "{}:      {}      ",
        "{}: ({})\n",
        "{} ({}):\n",
        "[{1}] {0}: ",
        "{1} {0}: ",
        "{}  {}\n",
        "{}\t{}\t",
        "**{} [{}]:** ",
    ],
)
def test_timed_labels(read, label):
    turns = [("Ann Lee", "00:03", "Rents rose."), ("Speaker 2", "1:01:05", "They fell.")]
    posts = read("\n\n".join(label.format(name, time) + text for name, time, text in turns))
    assert spoken(posts) == [("Ann Lee", 3, "Rents rose."), ("Speaker 2", 3665, "They fell.")]
    assert posts[1].previous == "Rents rose."


def test_headings_and_stage_directions_are_not_speech(read):
    skipped = []
    posts = read(
        "Town debate\nMay 4, 2024\nMODERATOR:\nAnn Lee (Radio One)\n"
        "LEE: Welcome. [applause] Rents rose — (Laughter.) — by a billion [million] (about 4%).\n"
        "Translation: they doubled.\n(Turns to the audience.)\nPart 2: Crime\n"
        "MR. O'NEIL: No [inaudible 00:11:45].\n",
        on_skip=skipped.append,
    )
    assert spoken(posts) == [
        ("LEE", None, "Welcome. Rents rose — by a billion [million] (about 4%)."),
        ("LEE", None, "Translation: they doubled."),
        ("MR. O'NEIL", None, "No."),
    ]
    assert str(posts[0].posted_at.date()) == "2024-05-04"
    assert skipped == ["heading"] * 4


def test_a_wrapped_speech_is_joined(read):
    posts = read(
        "THE MAYOR:  We have built more homes than any\nother city, and here is my message to the United\n"
        "States: follow us.  (Applause.)\n\nAUDIENCE:  No!\n"
    )
    assert [post.speaker for post in posts] == ["THE MAYOR", "AUDIENCE"]
    assert posts[0].text.endswith("any other city, and here is my message to the United States: follow us.")


def test_what_was_said_is_kept_over_the_editors_correction(read):
    (post,) = read("LEE: We stopped <s>a billion</s> \\[a million\\] <i>bills</i>.\n")
    assert post.text == "We stopped a billion bills."


def test_a_table_of_turns(read):
    posts = read("Speaker;Text;Start Time\nLEE;Rents rose. (APPLAUSE);12,5\nBO;No.;1:05\n")
    assert spoken(posts) == [("LEE", 12.5, "Rents rose."), ("BO", 65, "No.")]


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT\n\nNOTE a remark\nof two lines\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann>Rents <i>rose</i> by\n\n"
        "00:02.000 --> 00:03.000\n40% in the U.S.\n\n00:03.000 --> 00:04.000\nlast year. [music] Why?\n\n"
        "00:04.000 --> 00:05.000\n<v.loud Bo>R&amp;D.</v>\n",
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}Ann: Rents rose by\n2\n00:00:02 --> 00:00:03\n"
        "40% in the U.S.\n\n"
        "00:00:03.0 --> 00:00:04.0 X1:40\n(door\nslams) last year. Why?\n\n4\n"
        "00:00:04,000 --> 00:00:05,000\nBo:\nR&D.",
        '{"text": "…", "segments": [{"start": 1, "end": 2, "text": " Rents rose by", "speaker": "Ann"},'
        '{"start": 2, "end": 3, "text": " 40% in the U.S.", "speaker": "Ann"}, {"start": 3, "end": 4,'
        '"text": " last year. Why?"}, {"start": 4, "end": 5, "text": " R&D.", "speaker": "Bo"}]}',
        "start,end,speaker,text\n1,2,Ann,Rents rose by\n2,3,Ann,40% in the U.S.\n"
        "3,4,Ann,last year. Why?\n4,5,Bo,R&D.",
    ],
    ids=["vtt", "srt", "whisper", "csv"],
)
def test_sentences_span_captions(read, content):
    posts = read(content)
    claim = "Rents rose by 40% in the U.S. last year."
    assert spoken(posts) == [("Ann", 1, claim), ("Ann", 3, "Why?"), ("Bo", 4, "R&D.")]
    assert [post.previous for post in posts] == [None, claim, "Why?"]


def test_a_dash_starts_a_turn_only_before_a_capital(read):
    posts = read("1\n00:00:01,000 --> 00:00:02,000\nAnn: All of us\n- staff too.\n- Not me.\n")
    assert spoken(posts) == [("Ann", 1, "All of us - staff too."), (None, 1, "Not me.")]


def test_a_number_alone_on_a_caption_line_is_speech(read):
    posts = read(
        "1\n00:00:01,000 --> 00:00:02,000\nThe toll is\n400\n\n2\n00:00:02,000 --> 00:00:03,000\nso far.\n"
    )
    assert [post.text for post in posts] == ["The toll is 400 so far."]


def test_rolling_captions_say_each_word_once(read):
    posts = read(
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \nrents<00:00.500><c> rose</c><00:01.500><c> by</c>\n\n"
        "00:02.000 --> 00:02.010\nrents rose by\n \n\n00:02.010 --> 00:05.000\nrents rose by\n"
        "forty<00:02.500><c> percent</c>\n\n"
        "00:05.000 --> 00:05.010\nforty percent\n \n\n00:05.010 --> 00:09.000\nforty percent\n"
        "crime<00:05.500><c> fell</c>\n"
    )
    assert spoken(posts) == [(None, 0, "rents rose by forty percent"), (None, 5.01, "crime fell")]


def test_unpunctuated_captions_are_cut_to_length_before_a_clause(read):
    words = ("and the city has built 400 homes for the people of the north " * 20).split()
    posts = read([{"text": word, "start": n / 3, "duration": 1 / 3} for n, word in enumerate(words)])
    assert " ".join(post.text for post in posts).split() == words
    assert all(post.text.startswith("and the city") and len(post.text.split()) <= 32 for post in posts)


def test_capitals_are_lowered_and_chevrons_end_a_turn(read):
    posts = read(
        "WEBVTT\n\n00:01.000 --> 00:02.000\n&gt;&gt; LEE: I SAY THE U.S. LEFT NATO\n"
        "ON MAY 2nd &gt;&gt; NEVER.\n"
    )
    assert spoken(posts) == [("LEE", 1, "I say the U.S. left NATO on May 2nd"), (None, 1, "Never.")]


def test_a_broken_timing_is_reported_and_its_words_are_kept(read):
    items = read("1\n00:00:01,000 --> 00:00:02,000\nOne.\n\n2\n00:00:0x,000 --> soon\nTwo.\n")
    assert [item.where[-2:] for item in items if isinstance(item, DeadLetter)] == [":6"]
    assert [item.text for item in items if not isinstance(item, DeadLetter)] == ["One.", "Two."]


def test_a_transcript_copied_from_a_video_page(read):
    posts = read("0:01\nRents rose by\n0:03\n40%. Crime\n0:05\nfell.\n")
    assert spoken(posts) == [(None, 1, "Rents rose by 40%."), (None, 3, "Crime fell.")]
