"""Zeeschuimer's captures: each line wraps one post, as the platform sent it to the browser."""

from contextlib import suppress

from ...schemas import BadRecordError, Post
from . import generic, mastodon, x
from .building import Json, Skipped, as_post_of
from .fields import paths, picked

_QUOTED = "text_post_app_info.share_info.quoted_post"
# X and the sites built on Mastodon have readers of their own.
_OTHER_SITES = paths(
    text="""caption.text edge_media_to_caption.edges.node.text desc commentary.text.text message.text text
        content title+description""",
    id="code shortcode id aweme_id cid entityUrn",
    author="""user.username owner.username author.uniqueId user.unique_id author.nickname actor.name.text
        account.username creator.username author""",
    author_id="user.pk user.id owner.id author.id",
    date="taken_at taken_at_timestamp createTime create_time creationTs created_at",
    url="share_url share_info.url url",
    reply_to="reply_id",
    image_text="""accessibility_caption+carousel_media.accessibility_caption+stickersOnItem.stickerText""",
    link_text="text_post_app_info.link_preview_attachment.title",
    quoted_text=f"{_QUOTED}.caption.text",
    quoted_author=f"{_QUOTED}.user.username",
)
FIELDS = {
    part: tuple(
        "data." + path.replace("+", "+data.")
        for fields in (x.WEB_FIELDS, _OTHER_SITES, mastodon.FIELDS)
        for path in fields.get(part, ())
    )
    for part in _OTHER_SITES
}
_LINKS = {
    "tiktok.com": "https://www.tiktok.com/@{author}/video/{id}",
    "instagram.com": "https://www.instagram.com/p/{id}/",
    "threads.net": "https://www.threads.com/@{author}/post/{id}",
    "threads.com": "https://www.threads.com/@{author}/post/{id}",
}


def is_capture(record: Json) -> bool:
    return "source_platform" in record and isinstance(record.get("data"), dict)


def capture(record: Json, context: generic.Context) -> Post | Skipped:
    data, site = record["data"], str(record["source_platform"]).lower().removeprefix("www.")[:40]
    source = site.partition(".")[0]
    if x.is_from_the_web(data):
        return x.post(data)
    if mastodon.is_status(data):
        return as_post_of(source, mastodon.status(data, None))
    values = picked(data, _OTHER_SITES) | picked(record, context.columns)
    if "text" not in values and "image_text" not in values and site not in _LINKS:
        raise BadRecordError(
            f"no text was found in this capture of {site}; name it with --column text=data.…"
        )
    values.setdefault("id", record.get("item_id"))
    with suppress(KeyError):
        values["url"] = _LINKS[site].format_map(values)
    return generic.exported(source, values, context)
