"""Real files, as their makers published them."""

import gzip
import re

import pytest

from claimstream.inputs.readers import read_posts
from claimstream.schemas import DeadLetter, Post


@pytest.fixture
def sample(shared_data):
    return lambda name: list(read_posts(shared_data / "inputs" / name))


@pytest.mark.parametrize(
    ("name", "posts", "broken"),
    [
        ("x/v1_stream.jsonl", 30, 0),
        ("x/v1_cases.jsonl", 25, 0),
        ("x/v1_notices.jsonl", 2, 0),
        ("x/v2_search_page.jsonl", 100, 0),
        ("x/v2_stream.jsonl", 7, 1),
        ("x/v2_edit.jsonl", 2, 0),
        ("x/v2_flattened.jsonl", 20, 0),
        ("x/v2_compliance.jsonl", 2, 0),
        ("x/tweets.js", 50, 0),
        ("x/export.csv", 200, 0),
        ("bluesky/jetstream_v1.jsonl", 18, 0),
        ("bluesky/jetstream_v1_kinds.jsonl", 1, 0),
        ("mastodon/statuses.jsonl", 5, 0),
        ("mastodon/tag_timeline.json", 20, 0),
        ("mastodon/websocket_frames.jsonl", 2, 0),
    ],
)
def test_every_post_is_read(sample, name, posts, broken):
    items = sample(name)
    found = [item for item in items if isinstance(item, Post)]
    assert (len(found), sum(isinstance(item, DeadLetter) for item in items)) == (posts, broken)
    assert {post.source for post in found} == {name.partition("/")[0]}
    assert not any(re.search(r"&amp;|<p>|^RT @", post.text) for post in found)


@pytest.mark.parametrize(
    ("name", "speakers"),
    [
        ("transcripts/debate_2016-09-26.txt", {"HOLT", "CLINTON", "TRUMP"}),
        ("captions/podcast.srt", {"Travis", "Sarah", "Gilon"}),
    ],
)
def test_speakers(sample, name, speakers):
    assert {post.speaker for post in sample(name)} == speakers


def test_speech_is_clean_and_the_same_however_it_was_saved(shared_data, sample, read):
    paths = [*(shared_data / "inputs").glob("captions/*"), *(shared_data / "inputs").glob("transcripts/s*")]
    assert paths
    for path in paths:
        posts = sample(path)
        assert len({post.id for post in posts}) == len(posts) > 0
        assert not any(re.search(r"(?i)<|>>|[\[(]applause|\d\d:\d\d\.\d", post.text) for post in posts), path
        if path.name != "utf16.srt":
            saved = read(gzip.compress(path.read_text("utf-8-sig").replace("\n", "\r\n").encode("utf-16")))
            assert [post.model_copy(update={"recording": posts[0].recording}) for post in saved] == posts
