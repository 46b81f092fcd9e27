"""The cascade as one table. The worker makes an agent of each row; the local runner walks them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from ..agents import (
    alerting,
    checkworthiness,
    narratives,
    quantities,
    segment,
    storing,
    subjectivity,
    transcripts,
    verify,
)
from ..agents.repeats import Knowledge, Remembering
from ..agents.stage import Stage
from ..claims.narratives.keeper import Keeper
from ..models.pretrained import ENTAILMENT
from ..schemas import Claim, DeadLetter, Post, Receipt, Retraction, Topic, Verdict
from ..schemas.turns import Turn
from ..store.transcripts import TURNS, Transcripts
from ..verification.methods.rulings import forget_rulings
from .alerting import alerts_of
from .resources import Resources

STORE = "store"

_verdict_or_retraction: TypeAdapter[Verdict | Retraction] = TypeAdapter(
    Annotated[Verdict | Retraction, Field(discriminator="type")]
)


@dataclass(frozen=True)
class Row:
    name: str
    reads: Topic
    parse: Callable[[bytes], Any]  # raises a ValueError for bytes that are not this topic's record
    writes: tuple[Topic, ...]  # besides dead letters
    build: Callable[[Resources], Stage[Any]]  # loads only what this stage needs
    batch_size: int


def storing_of(resources: Resources) -> storing.StoreVerdicts:
    return storing.StoreVerdicts(resources.store, Keeper(resources), partial(forget_rulings, resources))


def _remembering(use: Resources, stage: Stage[Any]) -> Stage[Any]:
    """For a stage that goes by the record alone."""
    return Remembering(stage, use.settings.repeat_cache)


def _filtering(use: Resources, stage: Stage[Claim]) -> Stage[Claim]:
    known = use.known_claims
    return Remembering(stage, use.settings.repeat_cache, lambda: Knowledge(known.revision()))


def _checkworthiness(use: Resources) -> checkworthiness.Checkworthiness:
    is_one_model = use.settings.checkworthy == use.settings.subjectivity == "default"
    early = use.cut("subjectivity") if is_one_model else None
    return checkworthiness.Checkworthiness(use.cut("gate"), use.cut("checkworthy"), use.known_claims, early)


def _verifying(name: str, use: Resources) -> verify.Verify:
    # Methods load a model on first need. A stream should learn of a missing one now, not at some later claim.
    _ = use.encoder, use.reranker, use.comparer, use.judge
    ENTAILMENT.prepare()  # only tables need it in memory
    return verify.Verify(name, use.new_verifier(), use.settings.repeat_cache)


TOPOLOGY = (
    Row(
        segment.NAME,
        Topic.POSTS,
        Post.model_validate_json,
        (Topic.SENTENCES, Topic.VERDICTS, Topic.TURNS, Topic.RECEIPTS),
        lambda use: transcripts.WithTurns(_remembering(use, segment.Segment(use.settings.language_codes))),
        batch_size=256,
    ),
    Row(
        checkworthiness.NAME,
        Topic.SENTENCES,
        Claim.model_validate_json,
        (Topic.CHECKWORTHY, Topic.RECEIPTS),
        lambda use: _filtering(use, _checkworthiness(use)),
        batch_size=512,
    ),
    Row(
        subjectivity.NAME,
        Topic.CHECKWORTHY,
        Claim.model_validate_json,
        (Topic.OBJECTIVE, Topic.RECEIPTS),
        lambda use: _filtering(use, subjectivity.Subjectivity(use.cut("subjectivity"), use.known_claims)),
        batch_size=256,
    ),
    Row(
        quantities.NAME,
        Topic.OBJECTIVE,
        Claim.model_validate_json,
        (Topic.QUANTITATIVE, Topic.QUALITATIVE),
        lambda use: _remembering(use, quantities.Quantities(use.quantity_finder)),
        batch_size=256,
    ),
    Row(
        verify.NUMBERS,
        Topic.QUANTITATIVE,
        Claim.model_validate_json,
        (Topic.VERDICTS, Topic.RECEIPTS),
        lambda use: _verifying(verify.NUMBERS, use),
        batch_size=24,
    ),
    Row(
        verify.TEXT,
        Topic.QUALITATIVE,
        Claim.model_validate_json,
        (Topic.VERDICTS, Topic.RECEIPTS),
        lambda use: _verifying(verify.TEXT, use),
        batch_size=24,
    ),
    Row(
        narratives.NAME,
        Topic.VERDICTS,
        _verdict_or_retraction.validate_json,
        (Topic.GROUPED,),
        lambda use: narratives.Narratives(Keeper(use)),
        batch_size=256,
    ),
    Row(
        STORE,
        Topic.GROUPED,
        _verdict_or_retraction.validate_json,
        (Topic.STORED,),
        storing_of,
        batch_size=256,
    ),
    Row(
        alerting.NAME,
        Topic.STORED,
        Verdict.model_validate_json,
        (),
        lambda use: alerting.Alerting(alerts_of(use)),
        batch_size=256,
    ),
    Row(
        transcripts.NAME,
        Topic.TURNS,
        Turn.model_validate_json,
        (),
        lambda use: transcripts.StoreTranscripts(use.store, Transcripts(use.repository(TURNS))),
        batch_size=512,
    ),
    Row(
        "store-receipts",
        Topic.RECEIPTS,
        Receipt.model_validate_json,
        (),
        lambda use: storing.StoreReceipts(use.store, timedelta(days=use.settings.receipt_days)),
        batch_size=2_048,
    ),
    Row(
        "store-dead-letters",
        Topic.DEAD_LETTERS,
        DeadLetter.model_validate_json,
        (),
        lambda use: storing.StoreDeadLetters(use.store),
        batch_size=16,
    ),
)

# Given cores, both runners keep a thread for these.
FILTERS = TOPOLOGY[: [row.name for row in TOPOLOGY].index(quantities.NAME)]
# These write nothing, so the local runner may give them to other processes.
JUDGING = TOPOLOGY[: [row.name for row in TOPOLOGY].index(narratives.NAME)]
