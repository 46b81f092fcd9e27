"""X: API v1.1 and v2, twarc's flattened v2, the account archive, and compliance events."""

import re
from collections.abc import Iterator
from typing import Any

from ...files import as_id, parse_date, unescape
from ...schemas import BadRecordError, Post
from ...schemas.base import now
from .building import Json, Skipped, account_deletion, deletion, dig, first, make_post, objects, required_id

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
    others = {
        str(post.get("id")): post for post in objects(dig(includes, "tweets") or dig(includes, "posts"))
    }
    data = response.get("data") or []
    # A bare {"data": [...]} is how many tools wrap plain posts.
    from_x = isinstance(data, dict) or "includes" in response or dig(response, "meta", "result_count")
    for entry in data if isinstance(data, list) else [data]:
        if not (from_x and isinstance(entry, dict) and "text" in entry):
            yield entry
            continue
        references = [others.get(str(link.get("id")), {}) | link for link in _references(entry)]
        author = entry.get("author") or users.get(str(entry.get("author_id")))
        yield entry | {"author": author, "referenced_tweets": references}


def post(record: Json) -> Post:
    post_id = required_id(first(record, "id_str", "id"), "post")
    original = record.get("retweeted_status") or next(
        (link for link in _references(record) if link.get("type") == "retweeted"), None
    )
    text = _full_text(original) or _full_text(record)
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
