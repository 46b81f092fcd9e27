"""The .info.json that yt-dlp writes for a video or a playlist, with any comments."""

from typing import Any

from ...schemas import Post
from . import generic
from .building import Json, Skipped, objects
from .fields import paths

FIELDS = paths(
    text="text title+description",
    id="id",
    author="author uploader channel",
    author_id="author_id channel_id uploader_id",
    date="timestamp upload_date",
    url="webpage_url",
    reply_to="parent",
)
_SITE = "\0site"  # added to the video and to each comment


def is_info(record: Json) -> bool:
    comments = objects(record.get("comments"))[:1]
    by_comments = bool(comments) and "parent" in comments[0] and "text" not in record
    marked = not {"extractor", "extractor_key", "webpage_url", "upload_date"}.isdisjoint(record)
    return "id" in record and _SITE not in record and ((marked and "title" in record) or by_comments)


def entries(record: Json) -> list[Any]:
    if isinstance(record.get("entries"), list):
        return objects(record["entries"])
    site, page = (
        str(record.get("extractor") or "video").partition(":")[0].lower()[:40],
        record.get("webpage_url"),
    )
    found = [{key: value for key, value in record.items() if key != "comments"} | {_SITE: site}]
    for comment in objects(record.get("comments")):
        is_linkable = "youtube.com/watch?" in str(page) and comment.get("id")
        found.append(
            comment | {_SITE: site, "webpage_url": f"{page}&lc={comment['id']}" if is_linkable else page}
        )
    return found


def is_entry(record: Json) -> bool:
    return _SITE in record


def entry(record: Json, context: generic.Context) -> Post | Skipped:
    values = context.values(record, FIELDS)
    if values.get("reply_to") == "root":
        del values["reply_to"]
    return generic.exported(str(record[_SITE]), values, context)
