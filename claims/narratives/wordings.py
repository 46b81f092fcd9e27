"""The wording by which a verdict is grouped."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...schemas import Claim, Verdict
from ...schemas.base import digest
from ...text.folding import LETTERS
from ...text.languages import ENGLISH
from ..queries import is_a_question
from ..standalone import as_sentence, needs_antecedent, needs_speaker, standalone
from ..stored import claim_of
from .spelling import FILLERS, words_in

_MAX_CHARS = 1_000
# The year in a closing "#Election2024" is not a date that the claim gives.
_NUMBERED_TAG = re.compile(r" #[^\W\d]+\d\w*+(?=(?: #\w+| https?://\S+)*\s*$)")
_WORD_OR_SIGN = re.compile(rf"-?\d+(?:[.,٫٬]\d+)*|[{LETTERS}]+|[%٪$€£¥₹<>+]|\?$")


class Said(NamedTuple):
    claim: Claim  # as the matcher is to read it
    text: str
    scope: str  # who "we" or "he" is; claims of different scopes are never one
    is_checked: bool

    @property
    def id(self) -> str:
        if self.claim.lang != ENGLISH:
            return digest(self.scope, *_WORD_OR_SIGN.findall(self.text.lower()))
        return digest(self.scope, *(word for word in words_in(self.text) if word not in FILLERS))


def rewritten(claim: Claim, change: Callable[[str], str]) -> Claim:
    """With the same change in each text that holds its sentence."""
    texts = {"text": claim.text, "context": claim.context, "resolved": claim.resolved}
    return claim.model_copy(update={name: change(text) for name, text in texts.items() if text})


def said_in(verdict: Verdict) -> Said:
    """All who assert, deny or discuss one checked claim go by that claim's words, and not by their own."""
    claim, first = claim_of(verdict), verdict.matches[0].evidence_id if verdict.matches else None
    check = next((each for each in verdict.evidence if verdict.already_checked and each.id == first), None)
    if check:
        text = as_sentence(check.text, None)
        claim = Claim(
            id=verdict.id,
            post_id="",
            post_key="",
            text=text,
            speaker=check.claimant,
            lang=check.lang or ENGLISH,
        )
    elif resolved := claim.resolved:
        context = claim.context and claim.context.replace(claim.text, resolved)
        claim = claim.model_copy(update={"text": resolved, "context": context})
    claim = rewritten(claim, partial(_NUMBERED_TAG.sub, ""))
    text = standalone(claim)[:_MAX_CHARS] + "?" * is_a_question(claim.text)
    if claim.lang != ENGLISH:
        return Said(claim, text, "", check is not None)
    meant = [claim.speaker or claim.place or ""] if needs_speaker(text) else []
    meant += [claim.previous or ""] if needs_antecedent(text) else []
    return Said(claim, text, digest(*meant) if any(meant) else "", check is not None)
