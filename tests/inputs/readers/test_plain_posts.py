import gzip
import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.inputs.readers import Defaults, decode_posts, posts_from_json
from claimstream.schemas import BadRecordError, DeadLetter, Post, SetupError


def test_a_plain_post_takes_its_optional_fields():
    fields = {"author": "ann", "url": "https://example.org/1", "speaker": "Bo", "lang": "en", "place": "Ohio"}
    (post,) = posts_from_json(
        {"id": 7, "text": "R&amp;D \x1b[31mfell\x1b[0m\\u2026", "date": "4 May 2024", **fields}
    )
    assert post == Post(
        id="7", key="post:7", text="R&D fell…", posted_at=datetime(2024, 5, 4, tzinfo=UTC), **fields
    )


def test_edits_and_deletions_keep_the_key_and_raise_the_version():
    posts = posts_from_json(
        [{"id": "a", "text": "x"}, {"id": "a", "text": "y", "event": "edit"}, {"id": "a", "event": "delete"}]
    )
    assert [(post.key, post.event) for post in posts] == [("post:a", e) for e in ("create", "edit", "delete")]
    assert posts[0].version < posts[1].version < posts[2].version


def test_our_own_record_comes_back_unchanged():
    post = Post(source="x", id="2", key="x:1", version=2, event="edit", text="&amp;lt; stays", offset=1.5)
    assert decode_posts(post.model_dump_json().encode()) == [post]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"id": "1"}, "no text"),
        ({"id": "1", "text": " "}, "no text"),
        ({"id": "1", "text": 5}, "must be a string"),
        ({"id": "1", "text": "x" * 50_001}, "limit is 50,000"),
        ({"id": "1", "text": "x", "schema_version": 2}, "schema_version 2"),
        ({"id": "1", "text": "x", "date": "03/04/2024"}, "day or the month"),
        ({"id": "1", "text": "x", "version": 0}, "version"),
        ({"id": ["1"], "text": "x"}, "the id"),
        (42, "JSON object"),
    ],
)
def test_a_bad_record_is_a_dead_letter_and_the_rest_goes_on(read, record, cause):
    before, letter, after = read([{"id": "a", "text": "x"}, record, {"id": "b", "text": "y"}])
    assert (before.id, after.id, letter.stage) == ("a", "b", "read")
    assert letter.where.endswith("input:2")
    assert cause in letter.cause
    assert letter.original == json.dumps(record).encode()
    with pytest.raises(BadRecordError, match=cause):
        decode_posts(letter.original)


def test_a_dead_letter_keeps_bytes_that_are_not_utf_8(read):
    assert read(b'{"id": "a", "text": "x"}\n{"text": \xff\xfe\n')[1].original == b'{"text": \xff\xfe'


def test_a_broken_first_line_does_not_hide_the_format(read):
    letter, post = read('xt": "the tail of a line"}\n{"id": "a", "text": "x"}\n')
    assert isinstance(letter, DeadLetter)
    assert post.id == "a"


def test_one_bad_post_does_not_cost_its_page(read):
    good, letter = read([{"posts": [{"id": "a", "text": "x"}, {"id": "b"}]}])
    assert (good.id, letter.original) == ("a", b'{"id": "b"}')


def test_defaults_fill_only_what_is_lacking(read):
    records = [{"id": "1", "text": "x"}, {"id": "2", "text": "y", "date": "2001-01-01", "speaker": "Own"}]
    posts = read(records, defaults=Defaults(date(2024, 5, 4), "Ohio", "Ann"))
    assert [(p.posted_at.year, p.place, p.speaker) for p in posts] == [
        (2024, "Ohio", "Ann"),
        (2001, "Ohio", "Own"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Posts of May;;\n\nID;Text;Date\n01;a, b;03/04/2024\n;;\n02;c;25/04/2024\n",
        '{"id": "01", "text": "a, b", "date": "03/04/2024"}\n{"id": "02", "text": "c", "date": "25/04/2024"}',
    ],
)
def test_a_later_date_settles_an_ambiguous_one(read, content):
    assert [(post.id, post.text, post.posted_at.month) for post in read(content)] == [
        ("01", "a, b", 4),
        ("02", "c", 4),
    ]


def test_an_id_that_pandas_gave_a_point_keeps_its_key(read):
    assert [post.key for post in read("id,text\n1.0,One\n1.10,Two")] == ["post:1", "post:1.10"]


def test_a_table_with_no_text_column_names_its_columns(read):
    with pytest.raises(SetupError, match="'remark'"):
        read("number,remark\n1,Taxes rose\n2,Crime fell\n")


def test_a_tsv_needs_no_header_for_id_and_text(read):
    assert [(post.id, post.text) for post in read("t1\tTaxes rose\nt2\tCrime fell\n")] == [
        ("t1", "Taxes rose"),
        ("t2", "Crime fell"),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["BREAKING: Taxes rose by 40%.", "BREAKING: Crime fell.", "UPDATE: It did not."],
        ["vaccines cause autism in very many small children", "the earth is flat and everybody knows it"],
        ["Send a name, date, place, and text, please", "Taxes rose", "Crime fell, again"],
        ["Ebola: what we know", "Rents up 4%", "Japan: exports fall", "Crime falls"],
        ["CDC: Vaccines are safe.", "The earth is flat.", "Rents rose.", "Crime fell."],
        ["Rents rose.", "Ann Lee: Crime fell.", "The earth is flat.", "Taxes doubled."],
        ["1,000 people came.", "2,000 people left."],
        ["[Thread] Taxes rose.", "Crime fell."],
        ["Well, taxes rose", "Yes, crime fell"],
    ],
)
def test_text_is_one_post_a_line(read, lines):
    assert [(post.text, post.speaker) for post in read("\n".join(lines))] == [(line, None) for line in lines]


def test_hard_wrapped_text_is_one_post_a_paragraph(read):
    first = (
        "The council said on Monday that the number of\n"
        "homes built in the city had risen by more than\n40% since 2019."
    )
    second = "Its critics say that most of those homes are\nstill empty."
    posts = read(f"Housing\n\n{first}\n\n{second}\n")
    assert [post.text for post in posts] == ["Housing", first.replace("\n", " "), second.replace("\n", " ")]


def test_a_whole_speech_on_one_line_is_cut_between_sentences(read):
    speech = " ".join(f"We built {n} roads." for n in range(4000))
    posts = read(speech)
    assert len(posts) > 1
    assert " ".join(post.text for post in posts) == speech
    assert all(post.text.endswith("roads.") for post in posts)


def test_made_up_ids_survive_saving_again_but_differ_between_files(read):
    text = "Café prices rose.\nIt’s true.\nIt’s true.\n"
    ids = [post.id for post in read(text)]
    resaved = gzip.compress(text.replace("’", "'").replace("\n", " \r\n\r\n").encode("utf-16"))
    assert [post.id for post in read(resaved, name="other.csv")] == ids
    assert [post.id for post in read(text + "More.")][:3] == ids
    assert len({*ids, *(post.id for post in read(text.replace("rose", "fell")))}) == 6


KEYS = """id text data includes tweet post delete status event payload did kind commit $type account content
reblog segments start end id_str user retweeted_status referenced_tweets uri record date version key
schema_version type from_id messages subreddit body title comments parent source_platform legacy full_text
quoted_status quote embed hit_sentence creation_time owner"""
VALUES = st.recursive(
    st.sampled_from([None, True, 1, -1.5, "", "x", "delete", "update", "commit", "message"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=6)
    ),
    max_leaves=12,
)


@given(VALUES)
def test_any_json_gives_posts_or_a_clear_refusal(value):
    try:
        posts = posts_from_json(value)
    except BadRecordError as error:
        assert str(error)
    else:
        assert all(decode_posts(post.model_dump_json().encode()) == [post] for post in posts)
