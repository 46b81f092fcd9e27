"""Searches of Wikipedia, the Google Fact Check API and the web, for looking further and for Q2FC."""

import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Protocol

from ...schemas import BadRecordError, Evidence, SetupError, UnavailableError
from ..importers.claim_review import reviews_in
from ..importers.fields import link, passage, published
from ..settings import EvidenceSettings
from .downloads import user_agent
from .service import Service, objects, text_of

_RESULTS = 5
_LONGEST_TEXT = 6_000
_LONGEST_QUERY = 250  # Wikipedia refuses one over 300 characters
_WIKIPEDIA_PAUSE = 0.3  # it allows 200 requests a minute
_WORD = re.compile(r"[^\W_]+(?:[.,'’-][^\W_]+)*")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|\S*@\S+")
_ASKING = frozenset(
    """what when which who where how many much long old often is are was were do does did has have had
    the a an of in on to for by and or not""".split()  # noqa: SIM905
)


class Search(Protocol):
    def look_up(self, text: str, /) -> list[Evidence]: ...


def keywords(text: str) -> str:
    """All that leaves the machine. Only words: services read "!", ":", quotes and "NOT" as commands."""
    words = _WORD.findall(_ADDRESS.sub(" ", text[: 20 * _LONGEST_QUERY]))
    telling = [word for word in words if word.lower() not in _ASKING] or [word.lower() for word in words]
    return " ".join(telling)[:_LONGEST_QUERY]


class Wikipedia:
    def __init__(self, settings: EvidenceSettings) -> None:
        if not settings.contact:
            raise SetupError("Wikipedia asks who is calling: set contact to your e-mail or web address.")
        self._service = Service("Wikipedia", settings.wikipedia_url, "wikipedia_url", settings)
        self._agent = user_agent(settings.contact)
        self._next_turn = 0.0

    def look_up(self, text: str) -> list[Evidence]:
        """It wants every word, and the right article lacks some of a false claim's. Then any word will do."""
        words = keywords(text)
        found = self._introductions(words)
        if not found and " " in words:
            found = self._introductions(" OR ".join(words[: _LONGEST_QUERY * 2 // 3].split()[:30]))
        return found

    def _introductions(self, query: str) -> list[Evidence]:
        time.sleep(max(0.0, self._next_turn - time.monotonic()))
        self._next_turn = time.monotonic() + _WIKIPEDIA_PAUSE
        search = {"generator": "search", "gsrsearch": query, "gsrlimit": str(_RESULTS)}
        fields = {"prop": "extracts|info", "inprop": "url", "exintro": "1", "explaintext": "1"}
        protocol = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
        reply = self._service.ask(protocol | search | fields, {"User-Agent": self._agent})
        if "error" in reply:  # it comes with HTTP 200
            code = text_of(reply["error"], "code")[:40]
            raise UnavailableError(f"{self._service.name} answered with the error {code!r}.")
        found = reply.get("query")
        return _passages(
            {
                "id": f"wikipedia:{text_of(page, 'title')}",
                "title": text_of(page, "title"),
                "text": text_of(page, "extract"),
                "url": text_of(page, "fullurl"),
                "publisher": "Wikipedia",
            }
            for page in objects(found.get("pages") if isinstance(found, dict) else None)
        )


class GoogleFactChecks:
    def __init__(self, settings: EvidenceSettings) -> None:
        if not settings.google_key:
            raise SetupError("The Google Fact Check API needs a key: set google_key.")
        self._key, languages = settings.google_key, settings.language_codes
        self._language = {"languageCode": languages[0]} if len(languages) == 1 else {}
        self._service = Service(
            "The Fact Check API", settings.google_url, "google_url", settings, " and google_key"
        )

    def look_up(self, text: str) -> list[Evidence]:
        search = {"query": keywords(text), "pageSize": str(_RESULTS), **self._language}
        reply = self._service.ask(search | {"key": self._key.get_secret_value()})
        checks = reviews_in(objects(reply.get("claims")))
        return [each for each in checks if isinstance(each, Evidence) and each.url][:_RESULTS]


class SearXng:
    def __init__(self, settings: EvidenceSettings) -> None:
        if not settings.searxng_url:
            raise SetupError("Set searxng_url to the address of your SearXNG server.")
        url = settings.searxng_url.get_secret_value().rstrip("/").removesuffix("/search") + "/search"
        advice = ", and that the server's search.formats include json"
        self._service = Service("SearXNG", url, "searxng_url", settings, advice)
        self._language = settings.language_codes[0] if len(settings.language_codes) == 1 else "all"

    def look_up(self, text: str) -> list[Evidence]:
        reply = self._service.ask({"q": keywords(text), "format": "json", "language": self._language})
        if not reply.get("results") and reply.get("unresponsive_engines"):
            raise UnavailableError(f"The search engines behind {self._service.name} did not answer.")
        return _passages(
            {
                "title": text_of(result, "title")[:200],
                "text": text_of(result, "content"),
                "url": url,
                "date": published(text_of(result, "publishedDate")),
            }
            for result in objects(reply.get("results"))
            if (url := link(text_of(result, "url")))
        )


SEARCHES: dict[str, Callable[[EvidenceSettings], Search]] = {
    "google": GoogleFactChecks,
    "wikipedia": Wikipedia,
    "searxng": SearXng,
}


def _passages(results: Iterable[dict[str, Any]]) -> list[Evidence]:
    found = []
    for fields in results:
        with suppress(BadRecordError):  # such as a result with no text
            found.append(passage(**fields | {"text": fields["text"][:_LONGEST_TEXT]}))
    return found[:_RESULTS]
