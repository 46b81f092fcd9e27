import json

import pytest

from claimstream.inputs.readers import posts_from_json

DID = "did:plc:abc"
STATUS = {
    "id": "108",
    "created_at": "2024-05-04T10:00:00.000Z",
    "url": "https://social.example/@ann/108",
    "language": "en",
    "spoiler_text": "Politics",
    "content": '<p>Rents &amp; rates<br>rose <a href="x"><span class="invisible">https://</span>a.org</a></p>',
    "account": {"id": "5", "acct": "ann@social.example", "url": "https://social.example/@ann"},
}


def jetstream(operation, rev="3mmoojp7vgo2g", collection="app.bsky.feed.post", **record):
    commit = {"rev": rev, "operation": operation, "collection": collection, "rkey": "3k"}
    commit |= {"record": record} if record else {}
    return {"did": DID, "time_us": 1714816800000000, "kind": "commit", "commit": commit}


def test_a_v1_retweet_has_the_full_text_of_its_original():
    (post,) = posts_from_json(
        {
            "id_str": "20",
            "text": "RT @bo: Rents &amp; ra…",
            "created_at": "Sat May 04 10:00:00 +0000 2024",
            "user": {"id_str": "5", "screen_name": "ann"},
            "retweeted_status": {"text": "Rents…", "extended_tweet": {"full_text": "Rents &amp; rates rose"}},
        }
    )
    assert (post.key, post.text, post.author_id) == ("x:20", "Rents & rates rose", "5")
    assert (post.url, post.posted_at.hour) == ("https://x.com/ann/status/20", 10)


def test_a_v2_page_resolves_authors_retweets_and_long_posts():
    retweet = {"id": "2", "text": "RT @bo: cu…", "author_id": "5"}
    page = {
        "data": [
            retweet | {"referenced_posts": [{"type": "retweeted", "id": "1"}]},
            {"id": "3", "text": "bare"},
        ],
        "includes": {
            "users": [{"id": "5", "username": "ann"}],
            "posts": [{"id": "1", "text": "cut…", "note_post": {"text": "the whole"}}],
        },
    }
    assert [(p.key, p.author, p.text) for p in posts_from_json(page)] == [
        ("x:2", "ann", "the whole"),
        ("x:3", None, "bare"),
    ]


def test_an_x_edit_and_its_deletion_keep_the_first_key(read):
    posts = read(
        [
            {"data": {"id": "1", "text": "a", "edit_history_tweet_ids": ["1", "2"]}},
            {"data": {"id": "2", "text": "b", "edit_history_tweet_ids": ["1", "2"]}},
            {"data": {"delete": {"tweet": {"id": "2", "author_id": "5"}}}},
        ]
    )
    assert [(p.id, p.key, p.event) for p in posts] == [
        ("1", "x:1", "create"),
        ("2", "x:1", "edit"),
        ("2", "x:1", "delete"),
    ]
    assert posts[0].version < posts[1].version < posts[2].version


def test_bluesky_events_share_a_key_and_grow_in_version(read):
    skipped = []
    frames = [
        jetstream("create", text="a"),
        jetstream("update", text="b"),
        jetstream("create", collection="app.bsky.feed.like"),
        jetstream("update", rev="3mmoojpaqkn2z", text="c"),
        jetstream("delete"),
    ]
    posts = read(frames, on_skip=skipped.append)
    assert {post.key for post in posts} == {f"bluesky:at://{DID}/app.bsky.feed.post/3k"}
    assert [post.event for post in posts] == ["create", "edit", "edit", "delete"]
    assert [post.version for post in posts] == sorted({post.version for post in posts})
    assert skipped == ["like"]


def test_both_jetstream_formats_give_the_same_post():
    link = {"index": {"byteStart": 6, "byteEnd": 16}, "features": [{"uri": "https://a.org/long"}]}
    old = jetstream(
        "create", text="Café a.org/l...", facets=[link], createdAt="2099-01-01T00:00:00Z", langs=["en"]
    )
    payload = {
        "$type": "network.bsky.jetstream.subscribeEvents#commit",
        "did": DID,
        "time": "2024-05-04T10:00:00Z",
    }
    (post,) = posts_from_json(old)
    assert posts_from_json({"$type": "message", "payload": payload | old["commit"]}) == [post]
    assert (post.text, post.posted_at.year, post.lang) == ("Café https://a.org/long", 2024, "en")


def test_a_mastodon_stream_gives_a_status_its_edit_and_its_deletion(read):
    edited = json.dumps(STATUS | {"edited_at": "2024-05-04T11:00:00Z"})
    stream = (
        f":)\nevent: update\ndata: {json.dumps(STATUS)}\n\n:thump\nevent: status.update\ndata: {edited}\n\n"
    )
    posts = read(stream + "event: filters_changed\ndata: undefined\n\nevent: delete\ndata: 108\n\n")
    assert [(post.key, post.event) for post in posts] == [
        ("mastodon:108", e) for e in ("create", "edit", "delete")
    ]
    assert posts[0].text == "Politics\n\nRents & rates\nrose https://a.org"
    assert posts[0].version < posts[1].version < posts[2].version


def test_mastodon_keys_name_the_server_that_was_read():
    posts = posts_from_json([STATUS, {"event": "delete", "payload": "108"}], server="one.example")
    assert [post.key for post in posts] == ["mastodon:one.example/108"] * 2


def test_a_mastodon_boost_has_the_original_text_without_its_quote_link():
    original = STATUS | {"spoiler_text": "", "quote": {"state": "accepted"}}
    original["content"] = '<p class="quote-inline">RE: <a>link</a></p><p>Untrue</p>'
    (post,) = posts_from_json(STATUS | {"id": "109", "content": "", "reblog": original})
    assert (post.id, post.text) == ("109", "Untrue")


@pytest.mark.parametrize(
    ("status", "is_removal"),
    [
        ("deleted", True),
        ("takendown", True),
        ("deactivated", True),
        ("throttled", False),
        ("desynchronized", False),
    ],
)
def test_a_bluesky_account_that_goes_takes_its_posts(read, status, is_removal):
    account = {"did": "did:plc:a", "active": False, "status": status, "time": "2026-07-04T14:38:08Z"}
    payload = {
        "$type": "network.bsky.jetstream.subscribeEvents#account",
        "did": "did:plc:a",
        "account": account,
    }
    v1 = {"did": "did:plc:a", "kind": "account", "account": account}
    posts = read([v1, {"$type": "message", "payload": payload}, v1 | {"account": account | {"active": True}}])
    assert len(posts) == 2 * is_removal
    for post in posts:
        assert (post.event, post.whole_account, post.key) == ("delete", True, "bluesky:account did:plc:a")
        assert (post.posted_at is None) == (status == "deleted")  # the others may come back


def test_other_accounts_can_be_deleted_too(read):
    suspended = {"data": {"user_suspend": {"user": {"id": "12"}, "event_at": "2026-07-04T14:38:08Z"}}}
    posts = read([suspended, {"event": "delete", "whole_account": True, "author_id": "ann"}])
    assert [(post.key, bool(post.posted_at)) for post in posts] == [
        ("x:account 12", True),
        ("post:account ann", False),
    ]


def test_a_broken_post_is_a_dead_letter_that_its_deletion_can_find(read):
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k", "record": {"text": 5}}
    letters = read(
        [
            {"id": "1", "author_id": "ann", "text": "Words", "date": "never"},
            {"did": "did:plc:a", "kind": "commit", "commit": commit},
            {"id_str": "7", "user": {"id_str": "12"}, "text": "Words", "created_at": "never"},
            {"id": "8", "content": "Words", "account": {"id": "5"}, "created_at": "never"},
        ]
    )
    assert [(letter.post_key, letter.account_key) for letter in letters] == [
        ("post:1", "post:account ann"),
        ("bluesky:at://did:plc:a/app.bsky.feed.post/3k", "bluesky:account did:plc:a"),
        ("x:7", "x:account 12"),
        ("mastodon:8", "mastodon:account 5"),
    ]
