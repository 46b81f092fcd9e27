"""Reddit: submissions and comments from its API's listings, from dumps, and from tables of either."""

import re
from typing import Any

from ...schemas import Post
from . import generic
from .building import Json, Skipped, deletion, dig, objects, required_id, unescaped
from .fields import paths

FIELDS = paths(
    text="body title+selftext",
    id="id name",
    author="author",
    author_id="author_fullname",
    date="created_utc created",
    url="permalink full_link",
    reply_to="parent_id",
    image_text="gallery_data.items.caption",
    quoted_text="crosspost_parent_list.title+crosspost_parent_list.selftext",
    quoted_author="crosspost_parent_list.author",
)
_QUOTED_LINES = re.compile(r"^ {0,3}>(?!!).*(?:\n(?!\s*$).*)*", re.MULTILINE)  # >! opens a spoiler
_LINK = re.compile(r"\[([^\[\]]{1,500})\]\(https?://[^\s()]{1,2000}\)")
_GONE = ("[deleted]", "[removed]")


def is_listing(record: Json) -> bool:
    return record.get("kind") in ("Listing", "t1", "t3", "more") and isinstance(record.get("data"), dict)


def children(record: Json) -> list[Any] | Skipped:
    data = dict(record["data"])
    if record["kind"] == "more":
        return Skipped("link to more comments")
    if record["kind"] == "Listing":
        return objects(data.get("children"))
    replies = data.pop("replies", None)
    return [{"subreddit": None} | data, *objects(dig(replies, "data", "children"))]


def is_post(record: Json) -> bool:
    marked = "selftext" in record or ("subreddit" in record and ("body" in record or "title" in record))
    return "id" in record and "text" not in record and (marked or ("link_id" in record and "body" in record))


def post(record: Json, context: generic.Context) -> Post | Skipped:
    post_id = re.sub(r"^t[13]_", "", required_id(record.get("id"), "post"))
    is_comment = bool(record.get("parent_id")) or not record.get("title")
    key = f"reddit:{'t1' if is_comment else 't3'}_{post_id}"  # the two are numbered apart
    if is_comment and record.get("body") == "[deleted]":
        return deletion("reddit", post_id, key=key)
    present = {name: value for name, value in record.items() if value not in _GONE}
    if not is_comment and present.get("body"):  # as some tools name a submission's text
        present["selftext"] = present.pop("body")
    values = context.values(present, FIELDS) | {"id": post_id, "key": key}
    if isinstance(values.get("text"), str):
        text = _LINK.sub(r"\1", unescaped(values["text"]))
        if quoted := [re.sub(r"(?m)^[ >]+", "", found) for found in _QUOTED_LINES.findall(text)]:
            values |= {"quoted_text": "\n\n".join([*quoted, str(values.get("quoted_text", ""))])}
            values.pop("quoted_author", None)
        values["text"] = _QUOTED_LINES.sub("", text)
    if str(values.get("url")).startswith("/"):
        values["url"] = f"https://www.reddit.com{values['url']}"
    elif "url" not in values:
        thread = str(record.get("link_id") or "").removeprefix("t3_")
        path = post_id if not is_comment else thread and f"{thread}/_/{post_id}"
        values["url"] = path and f"https://www.reddit.com/comments/{path}/"
    return generic.exported("reddit", values, context)
