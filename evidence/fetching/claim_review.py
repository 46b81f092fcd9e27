"""The public ClaimReview feed. It is saved before it is read, since no connection outlasts the encoding."""

from collections.abc import Iterator

import httpx

from ...schemas import BadRecordError, Evidence
from ..adding import Observer
from ..importers import Problem, read_evidence
from ..trust import CLAIM_REVIEW
from .downloads import saved

PUBLIC_URL = "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"
MAX_FEED_BYTES = 2 << 30


def feed_items(client: httpx.Client, url: str | None, observer: Observer) -> Iterator[Evidence | Problem]:
    """Only fact-checks: nothing else that a feed holds is trusted as a passage."""
    with saved(client, url or PUBLIC_URL, "feed.json", MAX_FEED_BYTES, observer.status) as path:
        with path.open("rb") as file:
            start = file.read(1_000).lstrip(b"\xef\xbb\xbf \t\r\n")
        if not start.startswith((b"{", b"[", b"\x1f\x8b")):
            raise BadRecordError("the reply is not JSON; check the setting claim_review_feed_url")
        has_checks = False
        for item in read_evidence(path):
            if isinstance(item, Problem):
                # The feed's faults are its publishers', which no user can mend.
                yield Problem(
                    item.where.replace(str(path), CLAIM_REVIEW), item.cause, "cut off" in item.cause
                )
            elif isinstance(item, Evidence) and item.is_fact_check:
                has_checks = True
                yield item
    if not has_checks:
        raise BadRecordError("the reply holds no fact-checks")
