"""Removes what has been kept for as long as the settings say."""

from datetime import datetime, timedelta

from ...schemas.base import now
from ...store.base import Forget
from ...store.leases import LEASES, Lease
from ...store.transcripts import TURNS, Transcripts
from ..resources import Resources

_SCRUB_EVERY = timedelta(hours=6)


def apply_retention(resources: Resources, forget: Forget | None = None) -> None:
    """`forget` is told of each batch of verdicts before it goes."""
    settings, store = resources.settings, resources.store
    store.expire_receipts(_ago(settings.receipt_days))
    if settings.dead_letter_days:
        store.expire_dead_letters(_ago(settings.dead_letter_days))
    if settings.reviewed_days:
        store.expire_verdicts(_ago(settings.reviewed_days), reviewed=True, forget=forget)
    if settings.verdict_days:
        store.expire_verdicts(_ago(settings.verdict_days), forget=forget)
        Transcripts(resources.repository(TURNS)).expire(_ago(settings.verdict_days))
        # A deleted post must be kept out for as long as a topic or a dead letter could bring it back.
        days = max(settings.verdict_days, settings.dead_letter_days, 2 * settings.kafka_retention_hours / 24)
        store.expire_tombstones(_ago(days))
    # Never released, so that nobody scrubs again until it runs out.
    if Lease(resources.repository(LEASES), "scrub").take(_SCRUB_EVERY.total_seconds()):
        store.scrub()


def _ago(days: float) -> datetime:
    return now() - timedelta(days=min(days, 36_500))
