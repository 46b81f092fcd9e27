"""The wording by which a verdict is grouped."""

from typing import NamedTuple

from ...schemas import Claim, Verdict
from ...schemas.base import digest
from ..standalone import as_sentence, needs_antecedent, needs_speaker, standalone
from ..stored import claim_of
from .spelling import FILLERS, words_in

_MAX_CHARS = 1_000


class Said(NamedTuple):
    claim: Claim  # as the matcher is to read it
    text: str
    scope: str  # who "we" or "he" is; claims of different scopes are never one
    is_checked: bool

    @property
    def id(self) -> str:
        return digest(self.scope, *(word for word in words_in(self.text) if word not in FILLERS))


def said_in(verdict: Verdict) -> Said:
    """All who assert, deny or discuss one checked claim go by that claim's words, and not by their own."""
    claim, first = claim_of(verdict), verdict.matches[0].evidence_id if verdict.matches else None
    check = next((each for each in verdict.evidence if verdict.already_checked and each.id == first), None)
    if check:
        text = as_sentence(check.text, None)
        claim = Claim(id=verdict.id, post_id="", post_key="", text=text, speaker=check.claimant)
    elif resolved := claim.resolved:
        context = claim.context and claim.context.replace(claim.text, resolved)
        claim = claim.model_copy(update={"text": resolved, "context": context})
    text = standalone(claim)[:_MAX_CHARS] + "?" * claim.text.endswith("?")
    meant = [claim.speaker or claim.place or ""] if needs_speaker(text) else []
    meant += [claim.previous or ""] if needs_antecedent(text) else []
    return Said(claim, text, digest(*meant) if any(meant) else "", check is not None)
