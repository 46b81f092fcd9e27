"""A sentence with its context, as the matcher reads it."""

from ..models.matcher import Utterance
from ..schemas import Claim
from ..text.languages import ENGLISH
from ..text.sentences import split_sentences
from ..text.words import terms

_NEARLY_AS_MUCH = 0.8


def utterance_of(claim: Claim) -> Utterance:
    before, found, after = (claim.context or "").partition(claim.text)
    return Utterance(claim.text, before if found else "", after, claim.speaker, claim.parent)


def utterance_on(
    post: str, checked: str, speaker: str | None = None, parent: str | None = None, lang: str = ENGLISH
) -> Utterance:
    """Of a whole post, the sentence that has most of a claim's words."""
    words = frozenset(terms(checked, lang))
    spans = split_sentences(post, lang) or [(0, len(post))]
    start, end = max(spans, key=lambda span: len(words.intersection(terms(post[span[0] : span[1]], lang))))
    return Utterance(post[start:end], post[:start], post[end:], speaker, parent)


def speaks_for_its_post(claim: Claim, checked: str, checked_lang: str | None = None) -> bool:
    """A claim spread over a post belongs to the sentences that have most of it, not to the others.

    Shared words cannot tell which those are if `checked_lang` is not the sentence's language.
    """
    if checked_lang not in (None, claim.lang):
        return True
    words = frozenset(terms(checked, claim.lang))
    best = utterance_on(claim.context or claim.text, checked, lang=claim.lang).sentence
    own, most = (
        len(words.intersection(terms(text, claim.lang))) for text in (claim.resolved or claim.text, best)
    )
    return own >= _NEARLY_AS_MUCH * most
