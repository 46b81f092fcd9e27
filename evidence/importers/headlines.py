"""Some publishers put their headline where the checked claim should be, and it often denies the claim.

Rated false, "Norland did not close its ports" would then refute the truth. The words do not tell a denial
from a false claim that is itself negative, so this goes by where else they stand.
"""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from ...schemas import Evidence
from ..ratings import UNRATED, Ratings

_RATINGS = Ratings()
_SEPARATOR = re.compile(r"\s*(?:[:|]|\s[–—-])\s+")
_ANSWER = re.compile(r"(?:no|nope)\s*[,!.:–—]\s", re.IGNORECASE)
_KICKER = re.compile(r"fact[- ]?check\s*[:|–—-]", re.IGNORECASE)
_QUOTES = "\"“‘'«„"


def without_a_headline_as_claim(check: Evidence, headlines: Iterable[str] = ()) -> Evidence:
    """Unrated if its claim is really its headline. The publisher's word moves to the summary."""
    if check.rating in (None, UNRATED) or _RATINGS.label(check.rating or "") == "supported":
        return check
    if not is_headline(check.text, [check.title, *headlines], check.url):
        return check
    why = f"Rated “{check.rating}”, but it gives its headline in place of the claim that it checked."
    return check.model_copy(update={"rating": UNRATED, "summary": f"{why} {check.summary or ''}".strip()})


def is_a_denial(claim: str) -> bool:
    """ "No, ..." answers a claim, and so cannot be the one that was checked."""
    return bool(_ANSWER.match(claim))


def is_headline(claim: str, headlines: Iterable[str], url: str | None = None) -> bool:
    if is_a_denial(claim) or _KICKER.match(claim) or _gives_a_rating(claim):
        return True
    if claim[0] in _QUOTES:
        return False
    if not (stated := list(filter(None, headlines))):
        slug = unquote(urlsplit(url or "").path).rstrip("/").rpartition("/")[2].removesuffix(".html")
        return _letters(slug) == _letters(claim)
    return any(_repeats(headline, claim) for headline in stated)


def _repeats(headline: str, claim: str) -> bool:
    """Alone or beside a kicker. "FALSE: the claim", a quotation and a question all state the claim."""
    if _gives_a_rating(headline):
        return False
    pieces = [headline, *_SEPARATOR.split(headline), _ANSWER.sub("", headline, 1)]
    stating = (piece for piece in pieces if piece and piece[0] not in _QUOTES and piece[-1] != "?")
    if headline.endswith(("...", "…")) and len(headline) > 40:  # cut short, as in search results
        return _letters(claim).startswith(_letters(headline))
    return _letters(claim) in map(_letters, stating)


def _gives_a_rating(text: str) -> bool:
    pieces = _SEPARATOR.split(text)
    return len(pieces) > 1 and any(_RATINGS.label(piece) != "unverified" for piece in (pieces[0], pieces[-1]))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
