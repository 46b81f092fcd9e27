"""Other tools' exports, the user's own choice of fields, and what comes with a post."""

import json
from pathlib import Path

import pytest

from claimstream.files import json_values
from claimstream.inputs.readers import Defaults, decode_posts, parse_columns, threads
from claimstream.schemas import DeadLetter, SetupError
from tests.support.workbooks import ods, xlsx

SAMPLES = Path(__file__).with_name("samples")
CLAIM = "Norland closed 12 hospitals"


def attached(post):
    return [(each.part, each.text, each.author) for each in post.attachments]


def with_columns(*choices):
    return Defaults(columns=parse_columns(choices))


@pytest.mark.parametrize(
    ("name", "count", "author", "moment", "url"),
    [
        ("telegram.json", 2, "Norland News", "2024-05-04 10:00", "https://t.me/c/1001/2"),
        ("whatsapp.txt", 4, "Ana Holt", "2024-05-24 09:05", None),
        (
            "reddit.ndjson",
            3,
            "ana_h",
            "2024-05-04 10:00",
            "https://www.reddit.com/r/norland/comments/1abc/x/",
        ),
        (
            "zeeschuimer.ndjson",
            1,
            "ana_h",
            "2024-05-04 10:00",
            "https://x.com/ana_h/status/1790000000000000001",
        ),
        ("yt-dlp.info.json", 2, "@ana_h", "2024-05-04 10:00", None),
        ("crowdtangle.csv", 2, "Norland News", "2021-05-05 10:00", "https://example.org/norlandnews/posts/2"),
        ("meltwater.csv", 2, "@ben_o", "2024-05-05 09:30", "https://example.org/s/2"),
    ],
)
def test_an_export_gives_each_post_its_author_date_and_link(read, name, count, author, moment, url):
    posts = read((SAMPLES / name).read_bytes())
    (post,) = (post for post in posts if CLAIM in post.all_text)
    assert (len({post.key for post in posts}), post.author, post.url) == (count, author, url)
    assert f"{post.posted_at:%Y-%m-%d %H:%M}" == moment
    assert decode_posts(post.model_dump_json().encode()) == [post]


@pytest.mark.parametrize(
    "start",
    [
        "[24/05/2024, 21:05:00] ",
        "\u200e[5/24/24, 9:05:00\u202fPM] ~\u202f",
        "[24.05.24, 21:05:00] ",
        "24/05/2024 21:05 - ",
        "2024-05-24, 9:05 p.m. - ",
        "24/5/24, 9:05 p. m. - ",
        "24.5.2024 klo 21.05 - ",
    ],
)
def test_whatsapp_from_both_phones(read, start):
    messages = [
        "Family: \u200eMessages and calls are end-to-end encrypted.",
        "ana: One: two\n\nthree \u200e<This message was edited>",
        "Bo: \u200eimage omitted",
        "+44 7700 900123: IMG-1.jpg (file attached)\nLook at this",
        'Bo changed the subject to "News: May"',
    ]
    posts = read("\r\n".join(start + message for message in messages))
    assert [(post.author, post.text) for post in posts] == [
        ("ana", "One: two\n\nthree"),
        ("+44 7700 900123", "Look at this"),
    ]
    assert f"{posts[0].posted_at:%Y-%m-%d %H:%M}" == "2024-05-24 21:05"


def test_a_whatsapp_date_is_never_guessed(read):
    skipped = []
    (post,) = read("3/4/24, 09:05 - Ann: Rents rose.", on_skip=skipped.append)
    assert (post.posted_at, skipped) == (None, ["date that could be day or month first"])


def chat(number, *messages):
    usual = {"type": "message", "date": "2024-05-04T12:00:00", "from": "Ann", "from_id": "user1"}
    numbered = [usual | {"id": n} | message for n, message in enumerate(messages, 1)]
    return {"name": "News", "type": "private_group", "id": number, "messages": numbered}


def test_telegram_keeps_chats_apart_and_forwards_under_their_author(read):
    first = chat(1, {"text": "Rents rose."}, {"text": "Crime fell.", "forwarded_from": "Daily"})
    second = chat(2, {"text": "All false:"}, {"text": "Yes.", "reply_to_message_id": 1})
    posts = read([{"about": "Your data", "chats": {"list": [first, second]}}])
    assert [post.key for post in posts] == [f"telegram:{key}" for key in ("1/1", "1/2", "2/1", "2/2")]
    assert (posts[1].text, attached(posts[1])) == ("", [("quote", "Crime fell.", "Daily")])
    assert posts[3].parent == "All false:"


@pytest.mark.parametrize("indent", [None, 1])
def test_a_telegram_chat_too_large_to_hold_has_the_same_keys(read, monkeypatch, indent):
    content = json.dumps(chat(7, *({"text": f"Message {n}"} for n in range(1_500))), indent=indent)
    whole = read(content)
    monkeypatch.setattr(json_values, "MAX_VALUE_CHARS", 5_000)
    assert read(content) == whole


def test_a_reddit_listing_with_its_replies(read):
    def thing(kind, **data):
        return {"kind": kind, "data": {"subreddit": "n", "author": "[deleted]", **data}}

    def listing(*children):
        return {"kind": "Listing", "data": {"children": children}}

    reply = thing("t1", id="b", body="[No](https://example.org).", parent_id="t1_a", link_id="t3_a")
    comment = thing("t1", id="a", body="Really?", parent_id="t3_a", replies=listing(reply, thing("more")))
    posts = read(
        json.dumps([listing(thing("t3", id="a", title="Rents rose", selftext="[removed]")), listing(comment)])
    )
    assert [(post.key, post.text, post.parent, post.author) for post in posts] == [
        ("reddit:t3_a", "Rents rose", None, None),
        ("reddit:t1_a", "Really?", "Rents rose", None),
        ("reddit:t1_b", "No.", "Really?", None),
    ]


@pytest.mark.parametrize(
    ("site", "data", "url"),
    [
        (
            "tiktok.com",
            {"id": "7", "desc": CLAIM, "createTime": 1714816800, "author": {"uniqueId": "ann"}},
            "https://www.tiktok.com/@ann/video/7",
        ),
        (
            "instagram.com",
            {"code": "Cx", "caption": {"text": CLAIM}, "taken_at": 1714816800, "user": {"username": "ann"}},
            "https://www.instagram.com/p/Cx/",
        ),
        (
            "truthsocial.com",
            {"id": "7", "content": CLAIM, "created_at": "2024-05-04", "account": {"acct": "ann"}, "url": "u"},
            "u",
        ),
    ],
)
def test_zeeschuimer_beyond_x(read, site, data, url):
    (post,) = read([{"item_id": "7", "source_platform": site, "data": data}])
    assert (post.text, post.author, str(post.posted_at.date()), post.url) == (CLAIM, "ann", "2024-05-04", url)


@pytest.mark.parametrize(
    "content",
    [
        "id,creation_time,text,post_owner.name,mcl_url,link_attachment.name\n9,2024-05-04T10:00:00Z,See,Ann,u,Up",
        '{"data": [{"id": "9", "creation_time": "2024-05-04T10:00:00Z", "text": "See", "mcl_url": "u",'
        '"post_owner": {"name": "Ann"}, "link_attachment": {"name": "Up"}}]}',
    ],
)
def test_metas_content_library(read, content):
    (post,) = read(content)
    assert (post.key, post.text, post.author, post.posted_at.hour, post.url) == (
        "meta:9",
        "See",
        "Ann",
        10,
        "u",
    )
    assert attached(post) == [("link", "Up", None)]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_every_sheet_of_posts_is_read_and_the_others_are_counted(read, write):
    skipped = []
    sheets = {
        "About": [["Collected in May"]],
        "May": [["Export"], ["id", "text", "author"], ["1", "Rents rose.", "Ann"]],
        "June": [["id", "text"], ["1", "Crime fell."]],
    }
    posts = read(write(sheets), on_skip=skipped.append)
    assert [(post.key, post.text) for post in posts] == [
        ("post:1", "Rents rose."),
        ("post:June/1", "Crime fell."),
    ]
    assert skipped == ["text in sheet About"]


def test_a_workbook_with_no_text_column_says_what_to_do(read):
    with pytest.raises(SetupError, match=r"sheet 'A'.*--column"):
        read(xlsx({"A": [["number", "remark"], [1, "Rents rose."]]}))


@pytest.mark.parametrize(
    ("content", "text", "author"),
    [
        ("Nr;What was said;Who;text\n1;Rents rose.;Ann;no\n2;Crime fell.;Bo;no", "What was said", "who"),
        (
            '{"m": {"b": "Rents rose."}, "u": ["Ann"]}\n{"m": {"b": "Crime fell."}, "u": ["Bo"]}',
            "m.b",
            "u[0]",
        ),
        (
            '{"id": 5, "a": {"hits": [{"b": "Rents rose.", "u": "Ann"}, {"b": "Crime fell.", "u": "Bo"}]}}',
            "a.hits[].b",
            "a.hits.u",
        ),
        ('{"id": 5, "hits": [{"b": "Rents rose.", "u": "Ann"}, {"b": "Crime fell.", "u": "Bo"}]}', "b", "u"),
    ],
)
def test_columns_name_the_fields(read, content, text, author):
    posts = read(content, defaults=with_columns(f"text={text}", f"author={author}"))
    assert [(post.text, post.author) for post in posts] == [("Rents rose.", "Ann"), ("Crime fell.", "Bo")]
    assert posts[0].key != posts[1].key


def test_a_part_named_twice_joins_its_fields(read):
    (post,) = read("Q+A,b\nOne,Two", defaults=with_columns("text=Q+A", "text=b"))
    assert post.text == "One\n\nTwo"


def test_a_wrong_column_is_named(read):
    with pytest.raises(SetupError, match="PART=FIELD"):
        parse_columns(["txt=body"])
    with pytest.raises(SetupError, match=r"no column 'bdy'.*'text'"):
        read("id,text\n1,One", defaults=with_columns("text=bdy"))
    (letter,) = read([{"id": 1, "text": "One"}], defaults=with_columns("text=bdy"))
    assert isinstance(letter, DeadLetter)
    assert "'bdy'" in letter.cause


def test_words_in_other_fields_are_counted(read):
    skipped = []
    words = "Rents rose by a lot last year."
    record = {
        "text": words,
        "copy": words,
        "ocr": [{"words": "The city closed twelve hospitals"}],
        "tag": "a b",
    }
    read([record, record | {"user": {"bio": "I write about the city"}}], on_skip=skipped.append)
    assert skipped == ["text in ocr.words"] * 2


URI = "at://did:plc:{0}/app.bsky.feed.post/{0}"
PICTURE, CARD = "A chart of rents", {"title": "Rents up", "description": "By 40%"}
X_QUOTED = {"id_str": "1", "full_text": CLAIM}


def web_tweet(legacy, name, **more):
    return {"legacy": legacy, "core": {"user_results": {"result": {"core": {"screen_name": name}}}}, **more}


@pytest.mark.parametrize(
    "record",
    [
        {"text": "No.", "author": "ann", "alt_text": PICTURE, "quoted_text": CLAIM, "quoted_author": "bo"},
        {
            "id_str": "2",
            "text": "No.",
            "user": {"screen_name": "ann", "id_str": "11"},
            "extended_entities": {"media": [{"ext_alt_text": PICTURE}]},
            "quoted_status": X_QUOTED | {"user": {"screen_name": "bo"}},
        },
        {
            "data": {
                "id": "2",
                "text": "No.",
                "author_id": "11",
                "attachments": {"media_keys": ["m"]},
                "referenced_tweets": [{"type": "quoted", "id": "1"}],
            },
            "includes": {
                "users": [{"id": "11", "username": "ann"}, {"id": "12", "username": "bo"}],
                "media": [{"media_key": "m", "alt_text": PICTURE}],
                "tweets": [{"id": "1", "text": CLAIM, "author_id": "12"}],
            },
        },
        web_tweet(
            {"id_str": "2", "full_text": "No.", "extended_entities": {"media": [{"ext_alt_text": PICTURE}]}},
            "ann",
            quoted_status_result={"result": {"tweet": web_tweet(X_QUOTED, "bo")}},
        ),
        {
            "id": "2",
            "content": "No.",
            "account": {"acct": "ann", "id": "11"},
            "media_attachments": [{"description": PICTURE}],
            "quote": {"quoted_status": {"id": "1", "content": CLAIM, "account": {"acct": "bo"}}},
        },
        {
            "uri": URI.format("a"),
            "author": {"handle": "ann"},
            "record": {"text": "No.", "embed": {"media": {"images": [{"alt": PICTURE}]}}},
            "embed": {
                "record": {
                    "record": {"uri": URI.format("b"), "author": {"handle": "bo"}, "value": {"text": CLAIM}}
                }
            },
        },
    ],
    ids=["plain", "x v1", "x v2", "x.com", "mastodon", "bluesky"],
)
def test_a_picture_is_the_authors_and_a_quoted_post_is_not(read, record):
    (post,) = read([record])
    own, picture, quote = post.parts()
    assert [(part.part, part.text, part.author) for part in (own, picture, quote)] == [
        (None, "No.", "ann"),
        ("image", PICTURE, "ann"),
        ("quote", CLAIM, "bo"),
    ]
    assert quote.author_id is None or quote.author_id != own.author_id


def test_a_quote_by_someone_unknown_is_nobodys(read):
    (post,) = read(
        [{"text": "No.", "author": "ann", "author_id": "1", "speaker": "Ann", "quoted_text": CLAIM}]
    )
    quote = post.parts()[1]
    assert (quote.author, quote.author_id, quote.speaker) == (None, None, None)


@pytest.mark.parametrize(
    "record",
    [
        {"id": "1", "text": "", "edit_history_tweet_ids": ["1"], "entities": {"urls": [CARD]}},
        {"id": "1", "content": "", "account": {}, "card": CARD},
        {"uri": URI.format("a"), "record": {"text": "", "embed": {"external": CARD}}},
    ],
)
def test_link_cards(read, record):
    assert attached(read([record])[0]) == [("link", "Rents up\n\nBy 40%", None)]


def commit(name, operation="create", **record):
    change = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": name, "record": record}
    return {"did": f"did:plc:{name}", "kind": "commit", "commit": change}


@pytest.mark.parametrize(
    ("first", "deletion", "reply"),
    [
        ({"id": 1, "text": CLAIM}, {"id": 1, "event": "delete"}, {"id": 2, "text": "No.", "parent": "1"}),
        (
            {"id_str": "1", "text": CLAIM, "user": {"id_str": "5"}},
            {"user_delete": {"id": "5"}},
            {"id_str": "2", "text": "No.", "in_reply_to_status_id_str": "1"},
        ),
        (
            {"id": "1", "content": CLAIM, "account": {}},
            {"event": "delete", "payload": "1"},
            {"id": "2", "content": "No.", "account": {}, "in_reply_to_id": "1"},
        ),
        (
            commit("a", text=CLAIM),
            commit("a", "delete"),
            commit("b", text="No.", reply={"parent": {"uri": URI.format("a")}}),
        ),
    ],
    ids=["plain", "x", "mastodon", "bluesky"],
)
def test_a_reply_has_its_parents_words_until_they_are_deleted(read, first, deletion, reply):
    assert [post.parent for post in read([first, reply, deletion, reply])] == [None, CLAIM, None, None]


@pytest.mark.parametrize(
    "record",
    [
        {"text": "No.", "parent": CLAIM},
        {"text": "No.", "parent": {"text": CLAIM}},
        {"id": "2", "text": "No.", "referenced_tweets": [{"type": "replied_to", "id": "1", "text": CLAIM}]},
        {
            "post": {"uri": URI.format("b"), "record": {"text": "No."}},
            "reply": {"parent": {"record": {"text": CLAIM}}},
        },
    ],
)
def test_a_record_may_hold_its_parent(read, record):
    assert read([record])[0].parent == CLAIM


def test_only_recent_posts_are_remembered(read, monkeypatch):
    monkeypatch.setattr(threads, "REMEMBERED_POSTS", 3)
    posts = read("id,text,parent_id\n1,A,\n2,B,\n3,C,\n4,D,\n5,E,2\n6,F,1\n")
    assert [post.parent for post in posts[4:]] == ["B", None]
