"""The exports of monitoring tools: CrowdTangle, Meltwater and Meta's Content Library."""

import re
from collections.abc import Collection

from ...schemas import Post
from . import generic
from .building import Json, Skipped, content_id
from .fields import field_name, paths

CROWDTANGLE = paths(
    text="message",
    author="page_name group_name account.name account user_name",
    author_id="facebook_id account.platformId",
    date="post_created created post_created_date date",
    url="url postUrl",
    image_text="image_text",
    link_text="link_text+title+description",
)
MELTWATER = paths(
    text="hit_sentence opening_text headline title",
    author="influencer author_handle author_name source_name source",
    date="date",
    url="url",
    link_text="headline+title+opening_text",
)
CONTENT_LIBRARY = paths(
    text="text",
    id="id",
    author="post_owner.username post_owner.name owner.username owner.name surface.name",
    author_id="post_owner.id owner.id",
    date="creation_time",
    url="mcl_url url",
    lang="lang",
    reply_to="parent_id post_id",
    image_text="image_text",
    link_text="link_attachment.name+link_attachment.description",
)
HEADINGS = frozenset(
    field_name(path)
    for fields in (CROWDTANGLE, MELTWATER, CONTENT_LIBRARY)
    for alternatives in fields.values()
    for path in "+".join(alternatives).split("+")
)
_ZONE = re.compile(r"(?<=\d) (?![AP]M)[A-Z]{2,5}$")


def _names(record: Collection[str]) -> set[str]:
    return {field_name(str(key)[:100]) for key in record}


def is_crowdtangle(record: Json) -> bool:
    names = _names(record)
    dated = not names.isdisjoint(("post_created", "post_created_date", "total_interactions"))
    return (dated and not names.isdisjoint(("message", "image_text"))) or {"platform_id", "post_url"} <= names


def crowdtangle(record: Json, context: generic.Context) -> Post | Skipped:
    values = context.values(record, CROWDTANGLE)
    source = "instagram" if "instagram.com/" in str(values.get("url")) else "facebook"
    if "text" not in values and (source == "instagram" or "message" not in _names(record)):
        values["text"] = values.pop("link_text", None)  # a photo's caption is its "Description"
    if isinstance(values.get("text"), str):  # CrowdTangle writes a link as shown:=:followed
        values["text"] = values["text"].replace(":=:", " ")
    try:
        context.dates.parse(values.get("date"))
    except ValueError:  # IST and the like name several zones, so the time is taken as written
        values["date"] = _ZONE.sub("", str(values["date"]))
    return generic.exported(source, _with_id(values), context)


def is_meltwater(record: Json) -> bool:
    return "hit_sentence" in _names(record)


def meltwater(record: Json, context: generic.Context) -> Post | Skipped:
    values = context.values(record, MELTWATER)
    text, others = str(values.get("text", "")), str(values.get("link_text", "")).split("\n\n")
    values["link_text"] = "\n\n".join(other for other in others if other.strip(". …") not in text)
    values["time"] = context.values(record, paths(time="time")).get("time")
    return generic.exported("meltwater", values, context)


def is_content_library(record: Json) -> bool:
    marks = ("post_owner", "owner", "mcl_url", "surface")
    return "creation_time" in record and any(field_name(str(key)[:100]).startswith(marks) for key in record)


def content_library(record: Json, context: generic.Context) -> Post | Skipped:
    return generic.exported("meta", context.values(record, CONTENT_LIBRARY), context)


def _with_id(values: Json) -> Json:
    """A post's address lasts through edits, and through exports that differ."""
    return {"id": content_id(values["url"])} | values if "url" in values else values
