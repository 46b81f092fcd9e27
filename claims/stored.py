"""A stored verdict as the claim that it was given to."""

from ..schemas import Claim, Verdict


def claim_of(verdict: Verdict) -> Claim:
    """With the words around it, without which a post that debunks a claim would be taken to make it."""
    shared = Claim.model_fields.keys() & Verdict.model_fields.keys()
    return Claim(**{name: getattr(verdict, name) for name in shared})
