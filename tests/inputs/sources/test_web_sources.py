import json
import time

import pytest
from pydantic import SecretStr

from claimstream.inputs.sources.filters import Filters
from claimstream.inputs.sources.web import bearer
from claimstream.inputs.sources.x import rules_for
from claimstream.schemas import Post, SetupError
from tests.support.services import web_service

TOKEN = "not-a-real-token"
STREAM = "/2/tweets/search/stream"


def status(number, **more):
    return {"id": str(number), "content": f"<p>Toot\u2028{number}</p>", "account": {"acct": "a"}, **more}


def event(name, data):
    return f":thump\nevent: {name}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def test_mastodon_dropped_twenty_times_is_filled_from_its_timeline(read):
    posted, connections, pages = 90, 0, 0

    def stream(ask):
        nonlocal posted, connections
        assert ask.headers["Authorization"] == f"Bearer {TOKEN}"
        connections += 1
        if connections > 21:
            edited = status(91, edited_at="2026-01-05T10:00:00Z")
            ask.reply(body=event("status.update", edited) + event("delete", 92))
            return ask.stall()
        first, posted = posted + 1, posted + (90 if connections == 3 else 5)
        ask.reply(body=b":)\n" + event("update", status(first)) + event("update", status(first + 1))[:-20])
        return ask.stall() if connections == 5 else None

    def timeline(ask):
        nonlocal pages
        pages += 1
        if pages == 4:
            return ask.reply(429, Retry_After=0.05)
        newer = range(int(ask.query["min_id"]) + 1, posted + 1)[: int(ask.query["limit"])]
        return ask.reply(body=[status(number) for number in reversed(newer)])

    with web_service({"/api/v1/streaming/hashtag": stream}) as streaming:
        instance = {"configuration": {"urls": {"streaming": streaming.replace("http", "ws")}}}
        routes = {
            "/api/v2/instance": lambda ask: ask.reply(body=instance),
            "/api/v1/timelines/tag/news": timeline,
        }
        with web_service(routes) as url:
            *posts, edit, deletion = read(f"mastodon:{url}#news", 192, mastodon_token=TOKEN)
    assert [int(post.id) for post in posts] == list(range(91, 281))
    assert [(edit.event, edit.key), (deletion.event, deletion.key)] == [
        ("edit", posts[0].key),
        ("delete", posts[1].key),
    ]


def test_mastodon_without_a_token_says_which_it_needs(read):
    with (
        web_service({"/api/v1/streaming/public": lambda ask: ask.reply(401)}) as url,
        pytest.raises(SetupError, match="read:statuses"),
    ):
        read(f"mastodon:{url}")


def mastodon(access, timeline=()):
    def stream(ask):
        ask.reply(body=event("update", status(7)))
        ask.stall()

    instance = {"configuration": {"timelines_access": access}}
    return web_service(
        {
            "/api/v2/instance": lambda ask: ask.reply(body=instance),
            "/api/v1/timelines/public": lambda ask: ask.reply(body=list(timeline)),
            "/api/v1/streaming/public": stream,
            "/api/v1/streaming/hashtag": stream,
        }
    )


OFF = {"local": "disabled", "remote": "disabled"}


def test_mastodon_says_when_its_public_feed_is_turned_off(read):
    with mastodon({"live_feeds": OFF, "hashtag_feeds": {"local": "public", "remote": "public"}}) as url:
        with pytest.raises(SetupError, match=r"turned its public feed off.*a hashtag"):
            read(f"mastodon:{url}", mastodon_token=TOKEN)
        assert len(read(f"mastodon:{url}#news", 1, mastodon_token=TOKEN)) == 1


def test_a_feed_that_is_off_is_read_by_a_user_who_may_view_it(read):
    with mastodon({"live_feeds": OFF}, [status(7)]) as url:
        assert len(read(f"mastodon:{url}", 1, mastodon_token=TOKEN)) == 1


def test_mastodon_says_once_which_half_of_a_feed_is_off(read, caplog):
    with mastodon({"hashtag_feeds": {"local": "public", "remote": "disabled"}}) as url:
        assert len(read(f"mastodon:{url}#news", 1, mastodon_token=TOKEN)) == 1
    assert caplog.text.count("leaves the posts of other servers out of its hashtag feeds") == 1


def test_the_budget_of_x_counts_each_billed_resource_once(read):
    def stream(ask):
        ask.reply()
        for number in range(1, 20):
            post = {"id": str(number), "text": "The tax is up.", "author_id": str(number % 2)}
            includes = {
                "users": [{"id": post["author_id"]}],
                "tweets": [post, {"id": "99", "text": "Quoted"}],
            }
            ask.wfile.write(json.dumps({"data": post, "includes": includes}).encode() + b"\r\n")
        ask.stall()

    with web_service({f"{STREAM}/rules": lambda ask: ask.reply(body={}), STREAM: stream}) as url:
        posts = read("x", filters=Filters(["tax"]), x_api_url=url, x_token=TOKEN, x_max_posts=9)
    assert len(posts) == 4  # with one quoted post, and two authors at twice the price


@pytest.mark.parametrize(
    ("keyword", "plural"),
    [("vaccine", "vaccines"), ("tax", "taxes"), ("sanctuary city", "sanctuary cities"), ("veto", "vetoes")],
)
def test_x_is_asked_for_the_plurals_that_the_filter_accepts(keyword, plural):
    filters = Filters([keyword])
    assert filters.applied_to(Post(source="x", id="1", text=f"No more {plural.title()}!"))
    assert f'"{plural}"' in rules_for(filters)[0]


def test_x_sets_its_rules_reconnects_and_stops_at_its_budget(read):
    changes, connections = [], []

    def rules(ask):
        changes.append(ask.json)
        ask.reply(
            body={"data": [{"id": "1", "value": "old", "tag": "claimstream"}, {"id": "2", "value": "theirs"}]}
        )

    def stream(ask):
        connections.append(ask.query)
        if len(connections) == 2:
            return ask.reply(429, x_rate_limit_reset=int(time.time()))
        ask.reply(body=b"\r\n")
        for number in (len(connections), len(connections) + 1):
            post = {"id": str(number), "text": "The tax is up.", "edit_history_tweet_ids": [str(number)]}
            ask.wfile.write(json.dumps({"data": post}).encode() + b"\r\n")
        if len(connections) == 1:
            ask.wfile.write(b'{"errors": [{"title": "operational-disconnect"}]}\r\n')
        return ask.stall()

    with web_service({f"{STREAM}/rules": rules, STREAM: stream}) as url:
        posts = read(
            "x", filters=Filters(["tax"]), x_api_url=url, x_token=TOKEN, x_max_posts=5, x_backfill=True
        )
    assert [post.id for post in posts] == ["1", "2", "3", "4", "5"]
    assert changes[1:] == [
        {"delete": {"ids": ["1"]}},
        {"add": [{"value": '("tax" OR "taxes")', "tag": "claimstream"}]},
    ]
    assert ["backfill_minutes" in query for query in connections] == [False, True, True, True]


def test_a_keyword_is_never_an_operator_of_x_and_rules_stay_short():
    assert rules_for(Filters(['a" OR -is:retweet', "b"], ["@un"], ["en-GB"])) == [
        '("a OR -is:retweet" OR "a OR -is:retweets" OR "b" OR "bs") from:un lang:en'
    ]
    keywords = [f"keyword {number}" for number in range(300)]
    rules = rules_for(Filters(keywords))
    assert max(map(len, rules)) <= 1_024
    assert all(f'"{keyword}"' in " ".join(rules) for keyword in keywords)


def rss(*texts):
    items = (
        f"<item><guid>{n}</guid><description>{text}</description></item>" for n, text in enumerate(texts)
    )
    return f'<rss version="2.0"><channel><title>News</title>{"".join(items)}</channel></rss>'.encode()


def test_a_feed_gives_each_entry_once_and_its_edits(read):
    replies = [rss("One &lt;b&gt;bold&lt;/b&gt;"), 503, b"<html>Down</html>", rss("One changed", "Two")]
    asked = []

    def feed(ask):
        asked.append(ask.headers["If-None-Match"])
        # The last reply stands: a closed reader's final poll must not use it up.
        version = min(len(asked), len(replies))
        reply = 304 if ask.headers["If-None-Match"] == str(version) else replies[version - 1]
        ask.reply(reply) if isinstance(reply, int) else ask.reply(body=reply, ETag=version)

    with web_service({"/feed": feed}) as url:
        first, second, edit = read(f"{url}/feed", 3)
        replies.append(rss("One changed", "Two", "Three"))
        assert [post.text for post in read(f"{url}/feed", 1)] == ["Three"]
    assert [first.text, second.text, edit.text] == ["One bold", "Two", "One changed"]
    assert (edit.event, edit.key) == ("edit", first.key)
    assert asked[:5] == [None, "1", "1", "1", "4"]


@pytest.mark.parametrize(("name", "count"), [("news.rss", 55), ("blog.atom", 25)])
def test_saved_feeds(read, shared_data, name, count):
    posts = read(shared_data / "inputs/feeds" / name)
    assert len({post.key for post in posts}) == count
    assert all(post.url and post.posted_at and "</" not in post.text[:200] for post in posts)


@pytest.mark.parametrize(
    ("name", "cause"), [("x", "x_token"), ("mastodon", "Name the"), ("https://", "look like")]
)
def test_what_is_wrong_is_said_at_once(read, name, cause):
    with pytest.raises(SetupError, match=cause):
        read(name)


def test_a_token_is_not_for_plain_http():
    with pytest.raises(SetupError, match="only over https"):
        bearer(SecretStr(TOKEN), "http://social.example")
