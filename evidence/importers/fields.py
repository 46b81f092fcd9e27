"""The rules that every format's evidence obeys: links, dates, ids and limits."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from urllib.parse import urlsplit

from ...files import parse_date, safe_text
from ...schemas import BadRecordError, Evidence
from ...schemas.base import digest, now

MAX_CLAIM_CHARS = 5_000
MAX_DOCUMENT_CHARS = 10_000_000
MAX_ID_CHARS = 500
MAX_URL_CHARS = 2_000
# These are repeated in every passage and verdict, so longer ones are cut.
_MAX_CHARS = {
    "title": 500,
    "location": 300,
    "publisher": 200,
    "claimant": 200,
    "rating": 500,
    "summary": 2_000,
}

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?=[T ]|$)")
_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_][a-z0-9]{2,8})*")
_MONTH_ONLY = re.compile(r"\d{4}[-/]\d\d?|[^\W\d]+\.?[ ,-]+\d{4}")
_FACT_CHECKER = re.compile(
    r"(?:^|\.)(?:snopes\.com|politifact\.com|fullfact\.org|africacheck\.org|leadstories\.com|checkyourfact\.com"
    r"|truthorfiction\.com|boomlive\.in|altnews\.in|newschecker\.in|(?:science|health|climate)\.?feedback\.\w+)/"
    r"|fact[-_]?check(?:s|er)?\b",
    re.IGNORECASE,
)
_FACT_CHECK_TITLE = re.compile(
    r"fact[- ]?check(?:ed|s)?\s*(?:[:|–—]|- )"
    r"|[|–—-] (?:snopes|politifact|full fact|fact[- ]?check)|^politifact",
    re.IGNORECASE,
)


def link(value: str | None) -> str | None:
    """The value if it is an http or https address. Nothing else may ever be shown as a link."""
    url = (value or "").strip().replace(" ", "%20")
    if len(url) > MAX_URL_CHARS or not url.isprintable():
        return None
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return url
    return None


def host_of(url: str | None) -> str | None:
    return (urlsplit(url).hostname or "").removeprefix("www.") if url else None


def looks_like_a_fact_check(url: str | None, *titles: str) -> bool:
    if url and _FACT_CHECKER.search(f"{host_of(url)}{urlsplit(url).path or '/'}"):
        return True
    return any(map(_FACT_CHECK_TITLE.search, titles))


def iso_date(value: str, *, day_first: bool | None = None) -> str | None:
    """ISO 8601, no more exact than the value is. Raises BadRecordError."""
    moment = parse_date(value, day_first=day_first)
    if moment is None:
        return None
    if written := _ISO_DAY.match(value):
        return written[0]  # the writer's own day, which in UTC may be another
    if value.isdigit() and len(value) == 4:
        return value
    return moment.date().isoformat()[: 7 if _MONTH_ONLY.fullmatch(value) else 10]


def published(value: str) -> str | None:
    """A date in other people's markup, which a user cannot mend: None if it is unreadable or impossible."""
    try:
        day = iso_date(value)
    except BadRecordError:
        return None
    tomorrow: date = now().date() + timedelta(days=1)
    return day if day and "1000" <= day <= tomorrow.isoformat() else None


def language_code(value: object) -> str | None:
    """The ISO 639-1 code in a tag such as "pt-BR". Without one, the language is told from the words."""
    found = _LANGUAGE_TAG.fullmatch(value.strip().lower()) if isinstance(value, str) else None
    return found[1] if found else None


def fact_check(*, text: str, rating: str, **fields: str | None) -> Evidence:
    claim = " ".join(text.split())
    source = f" ({fields['url']})" if fields.get("url") else ""
    if not claim:
        raise BadRecordError(f"the fact-check does not say which claim it checked{source}")
    if len(claim) > MAX_CLAIM_CHARS:
        raise BadRecordError(
            f"the checked claim has {len(claim):,} characters; the limit is {MAX_CLAIM_CHARS:,}. "
            f"A fact-check's text is the claim, not the article{source}"
        )
    return _evidence(claim, {"rating": rating, **fields})


def passage(*, text: str, **fields: str | None) -> Evidence:
    if not text.strip():
        raise BadRecordError("it has no text")
    if len(text) > MAX_DOCUMENT_CHARS:
        raise BadRecordError(f"the text has {len(text):,} characters; the limit is {MAX_DOCUMENT_CHARS:,}")
    return _evidence(text.replace("\r\n", "\n").strip(), fields)


def with_sentences(document: Evidence, sentences: Sequence[object] | None) -> Evidence:
    """Keeps the source's own sentences, where they are not the ones that we would find."""
    if not sentences:
        return document
    from ...text.sentences import split_sentences

    starts, end = [], 0
    for sentence in (_plain(str(each)).strip() for each in sentences):
        start = document.text.find(sentence, end)
        if start < 0:
            return document
        starts.append(start)
        end = start + len(sentence)
    if starts == [start for start, _ in split_sentences(document.text)]:
        return document
    return document.model_copy(update={"sentence_starts": tuple(starts)})


def _evidence(text: str, fields: dict[str, str | None]) -> Evidence:
    text = _plain(text)
    known = {name: safe_text(value).strip() for name, value in fields.items() if value and value.strip()}
    for name in known.keys() & _MAX_CHARS.keys():
        known[name] = _shortened(" ".join(_plain(known[name]).split()), _MAX_CHARS[name])
    if len(known.get("id", "")) > MAX_ID_CHARS:
        raise BadRecordError(f"the id is longer than the limit of {MAX_ID_CHARS} characters")
    if url := link(known.pop("url", None)):
        known = {"url": url, "publisher": host_of(url) or ""} | known
    if "id" not in known:
        # Stored evidence depends on this recipe. It leaves out the rating, so that one can be corrected.
        source = [url] if url else [known.get(name, "") for name in ("publisher", "title", "claimant")]
        known["id"] = digest(*source, text)
    return Evidence(text=text, **known)


def _plain(text: str) -> str:
    """One spelling for what looks the same, so that it is searched for and imported as the same."""
    return unicodedata.normalize("NFC", safe_text(text)).replace("\xa0", " ")


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
