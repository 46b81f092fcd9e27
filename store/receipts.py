"""Receipts at rest. A post's id can name its author, so only digests of it are kept."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..schemas import Receipt
from ..schemas.accounting import address_key
from ..schemas.base import digest


def filed_under(post_id: str) -> str:
    """A Bluesky post is found by its record key alone, which is all that a link to it may have."""
    return digest(_short_id(post_id))


def without_post_id(receipt: Receipt) -> dict[str, Any]:
    key = receipt.post_key
    return receipt.model_dump(mode="json", exclude={"post_id", "post_key"}) | {
        "post": filed_under(receipt.post_id),
        "whole_id": digest(receipt.post_id),
        "key_start": key.removesuffix(receipt.post_id),
        "key_ends_in_id": key.endswith(receipt.post_id),
    }


def with_post_id(stored: Iterable[Mapping[str, Any]], post_id: str) -> list[Receipt]:
    """In the order of the post's sentences. `post_id` may be the post's address."""
    address = address_key(post_id)
    receipts = (
        Receipt.model_validate(
            {**each, "post_id": post_id, "post_key": each["key_start"] + post_id * each["key_ends_in_id"]}
        )
        for each in stored
        if each.get("address") == address or _has_id(each, post_id)
    )
    return sorted(receipts, key=lambda receipt: (receipt.post_key, receipt.position or 0, receipt.id))


def _has_id(stored: Mapping[str, Any], post_id: str) -> bool:
    is_short = post_id == _short_id(post_id)
    return stored["whole_id"] == digest(post_id) or (is_short and filed_under(post_id) in stored["post"])


def _short_id(post_id: str) -> str:
    return post_id.rpartition("/")[2] if post_id.startswith("at://") else post_id
