"""Whose a broken record is, so that deleting the post or its account takes the dead letter too."""

from ...files import as_id, parse_json
from ...schemas import BadRecordError, DeadLetter
from ...schemas.posts import account_key
from . import bluesky, mastodon, plain, x
from .building import Json, dig, first

Keys = tuple[str | None, str | None]


def with_owner(letter: DeadLetter, *, server: str | None = None) -> DeadLetter:
    """Unchanged unless its bytes are a JSON object with an id. `server` is as for `posts_from_json`."""
    try:
        record = parse_json(letter.original)
        post, account = _keys(record, server) if isinstance(record, dict) else (None, None)
    except BadRecordError:
        return letter
    return letter.model_copy(update={"post_key": letter.post_key or post, "account_key": account})


def _keys(record: Json, server: str | None) -> Keys:
    if bluesky.is_event(record):
        payload = record.get("payload")
        did = as_id(record.get("did") or dig(payload, "did"))
        rkey = as_id(dig(record.get("commit") or payload, "rkey"))
        return _of("bluesky", did and rkey and bluesky.uri_of(did, rkey), did)
    if mastodon.is_event(record):
        payload = record.get("payload")
        status = parse_json(payload) if isinstance(payload, str) else payload
        record = status if isinstance(status, dict) else {}
    if mastodon.is_status(record):
        status_id = as_id(record.get("id"))
        _, account = _of("mastodon", None, as_id(first(record["account"], "uri", "url", "id")))
        return status_id and mastodon.key_of(status_id, server), account
    if is_message := isinstance(record.get("data"), dict):
        record = record["data"]
    if is_message or x.is_post(record):
        author_id = as_id(record.get("author_id") or dig(record, "user", "id_str"))
        return _of("x", next(iter(x.edit_history(record)), as_id(first(record, "id_str", "id"))), author_id)
    return plain.keys_of(plain.with_plain_names(record))


def _of(source: str, post_id: str | None, author_id: str | None) -> Keys:
    return post_id and f"{source}:{post_id}", author_id and account_key(source, author_id)
