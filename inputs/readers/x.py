"""X: API v1.1 and v2, twarc's flattened v2, the account archive, and compliance events."""

import re
from collections.abc import Iterator
from typing import Any

from ...files import as_id, parse_date, unescape
from ...schemas import BadRecordError, Post
from ...schemas.base import now
from .building import (
    Json,
    Skipped,
    account_deletion,
    attachment,
    deletion,
    dig,
    first,
    make_post,
    objects,
    parent_words,
    quoting,
    required_id,
)
from .fields import paths

_ACCOUNT = "core.user_results.result"
WEB_FIELDS = paths(
    text="""legacy.retweeted_status_result note_tweet.note_tweet_results.result.text legacy.full_text
        tweet""",
    id="rest_id legacy.id_str",
    author=f"{_ACCOUNT}.core.screen_name {_ACCOUNT}.legacy.screen_name user.screen_name",
    author_id=f"{_ACCOUNT}.rest_id",
    date="legacy.created_at",
    reply_to="legacy.in_reply_to_status_id_str",
    image_text="legacy.extended_entities.media.ext_alt_text",
    link_text="card",
    quoted_text="quoted_status_result",
)
FIELDS = paths(
    text="retweeted_status note_tweet.text note_post.text extended_tweet.full_text full_text text",
    id="id_str id",
    author="user.screen_name author.username",
    author_id="author_id user.id_str",
    date="created_at",
    lang="lang",
    reply_to="in_reply_to_status_id_str",
    image_text="attachments.media.alt_text extended_entities.media.ext_alt_text",
    link_text="entities.urls.title+entities.urls.description",
    quoted_text="quoted_status referenced_tweets referenced_posts",
)

_V1_NOTICES = frozenset({"limit", "status_withheld", "user_withheld", "disconnect", "scrub_geo", "warning"})
_POST_FIELDS = frozenset(
    {"id_str", "edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts"}
    | {
        "note_tweet",
        "note_post",
        "public_metrics",
        "possibly_sensitive",
        "retweeted_status",
        "extended_tweet",
    }
)
_COMPLIANCE_EVENTS = frozenset(
    {"drop", "undrop", "withheld", "tweet_edit", "scrub_geo", "user_undelete"}
    | {"user_unprotect", "user_unsuspend", "user_withheld", "user_profile_modification"}
)
_RETWEET_PREFIX = re.compile(r"\ART @\w+: ")


def is_post(record: Json) -> bool:
    return not _POST_FIELDS.isdisjoint(record) or ("conversation_id" in record and "author_id" in record)


def is_from_the_web(record: Json) -> bool:
    """As x.com sends a post to a browser."""
    return "full_text" in _object(dig(record, "legacy") or dig(record, "tweet", "legacy"))


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _as_v1(result: Any) -> Json:
    tweet = _object(dig(result, "tweet") or result)  # one with limited visibility is a level deeper
    legacy, account = _object(tweet.get("legacy")), dig(tweet, "core", "user_results", "result")
    if not legacy:
        return {}
    handle = dig(account, "core", "screen_name") or dig(account, "legacy", "screen_name")
    card = {
        str(each.get("key")): dig(each, "value", "string_value")
        for each in objects(dig(tweet, "card", "legacy", "binding_values"))
    }
    return legacy | {
        "id_str": first(legacy, "id_str") or tweet.get("rest_id"),
        "user": tweet.get("user") or {"screen_name": handle, "id_str": dig(account, "rest_id")},
        "note_tweet": dig(tweet, "note_tweet", "note_tweet_results", "result"),
        "retweeted_status": _as_v1(dig(legacy, "retweeted_status_result", "result")),
        "quoted_status": _as_v1(dig(tweet, "quoted_status_result", "result")),
        "entities": {"urls": [card]},
    }


def is_response(record: Json) -> bool:
    """A v2 page or stream message."""
    return isinstance(record.get("data"), dict | list) or dig(record, "meta", "result_count") == 0


def notice(record: Json) -> Post | Skipped | None:
    """What a record with no text stands for, if it is one of X's deletions or notices."""
    if deleted := dig(record, "delete", "status") or dig(record, "delete", "tweet"):
        post_id = required_id(dig(deleted, "id_str") or dig(deleted, "id"), "deletion")
        return deletion("x", post_id, author_id=as_id(first(deleted, "user_id_str", "user_id", "author_id")))
    if record.get("action") == "delete" and "id" in record:
        return deletion("x", required_id(record["id"], "deletion"))
    if gone := first(record, "user_delete", "user_suspend", "user_protect"):  # each can be undone
        account = required_id(dig(gone, "user", "id") or dig(gone, "id_str") or dig(gone, "id"), "account")
        return account_deletion("x", account, parse_date(dig(gone, "event_at")) or now())
    kinds = _V1_NOTICES.union(_COMPLIANCE_EVENTS, ["delete"]).intersection(record)
    if "connection_issue" in record or any(isinstance(record[kind], dict) for kind in kinds):
        return Skipped("notice")
    return None


def entries(response: Json) -> Iterator[Json]:
    """The posts of a v2 response, each with its author and its original inline, so that it stands alone."""
    includes = response.get("includes")
    users = {str(user.get("id")): user for user in objects(dig(includes, "users"))}
    media = {str(each.get("media_key")): each for each in objects(dig(includes, "media"))}
    others = {
        str(post.get("id")): post for post in objects(dig(includes, "tweets") or dig(includes, "posts"))
    }

    def inline(post: Json, depth: int = 0) -> Json:
        keys = dig(post, "attachments", "media_keys")
        shown = [media[str(key)] for key in keys if str(key) in media] if isinstance(keys, list) else []
        links = _references(post)[:3] if depth < 2 else []  # a retweet's original may quote another
        return post | {
            "author": post.get("author") or users.get(str(post.get("author_id"))),
            "referenced_tweets": [inline(others.get(str(to.get("id")), {}) | to, depth + 1) for to in links],
            **({"attachments": {"media": shown}} if shown else {}),
        }

    data = response.get("data") or []
    # A bare {"data": [...]} is how many tools wrap plain posts.
    from_x = isinstance(data, dict) or "includes" in response or dig(response, "meta", "result_count")
    for entry in data if isinstance(data, list) else [data]:
        yield inline(entry) if from_x and isinstance(entry, dict) and "text" in entry else entry


def post(record: Json, *, is_quoted: bool = False) -> Post:
    record = _as_v1(record) if is_from_the_web(record) else record
    post_id = required_id(first(record, "id_str", "id"), "post")
    original = _object(record.get("retweeted_status")) or _referenced(record, "retweeted")
    shown = original if _full_text(original) else record
    quoted = _object(shown.get("quoted_status")) or _referenced(shown, "quoted")
    answered = _referenced(shown, "replied_to")
    parent = _full_text(answered)
    text = _full_text(shown)
    if not isinstance(text, str):
        raise BadRecordError("the post has no text")
    account = record.get("user") or record.get("author")
    handle = account if isinstance(account, str) else dig(account, "screen_name") or dig(account, "username")
    # A retweet of an edited post may carry that post's history.
    history = ids if post_id in (ids := edit_history(record)) else [post_id]
    version = history.index(post_id) + 1
    return make_post(
        source="x",
        id=post_id,
        key=f"x:{history[0]}",
        event="edit" if version > 1 else "create",
        version=version,
        text=without_retweet_prefix(unescape(text)),
        attachments=[
            *_pictures_and_cards(shown),
            quoting(lambda: post(quoted, is_quoted=True)) if quoted and not is_quoted else None,
        ],
        parent=parent_words(unescape(parent)) if isinstance(parent, str) else None,
        reply_to=str(answered.get("id") or shown.get("in_reply_to_status_id_str") or "") or None,
        author=handle,
        author_id=as_id(record.get("author_id") or dig(account, "id_str") or dig(account, "id")),
        url=link_to(post_id, handle),
        posted_at=parse_date(record.get("created_at")),
        lang=record.get("lang"),
    )


def link_to(post_id: str, handle: object) -> str:
    named = isinstance(handle, str) and re.fullmatch(r"\w+", handle, re.ASCII)
    return f"https://x.com/{handle if named else 'i'}/status/{post_id}"


def without_retweet_prefix(text: str) -> str:
    return _RETWEET_PREFIX.sub("", text)


def _references(record: Json) -> list[Json]:
    return objects(first(record, "referenced_tweets", "referenced_posts"))


def _referenced(record: Json, kind: str) -> Json:
    return next((link for link in _references(record) if link.get("type") == kind), {})


def _pictures_and_cards(record: Json) -> list[Json | None]:
    whole = _object(record.get("extended_tweet")) or record
    media = objects(dig(whole, "extended_entities", "media") or dig(record, "attachments", "media"))
    cards = [_object(link.get("unwound")) or link for link in objects(dig(whole, "entities", "urls"))]
    return [
        attachment("image", *(first(each, "alt_text", "ext_alt_text") for each in media)),
        attachment("link", *(card.get(field) for card in cards for field in ("title", "description"))),
    ]


def _full_text(record: Any) -> Any:
    return (
        dig(record, "note_tweet", "text")
        or dig(record, "note_post", "text")
        or dig(record, "extended_tweet", "full_text")
        or dig(record, "full_text")
        or dig(record, "text")
    )


def edit_history(record: Json) -> list[str]:
    ids = (
        first(record, "edit_history_tweet_ids", "edit_history_post_ids")
        or dig(record, "edit_history", "edit_tweet_ids")
        or dig(record, "edit_info", "initial", "editTweetIds")
        or dig(record, "edit_info", "edit", "editControlInitial", "editTweetIds")
    )
    return [str(post_id) for post_id in ids] if isinstance(ids, list) else []
