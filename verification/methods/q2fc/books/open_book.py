"""Open book: Wikipedia, the Google Fact Check API, and the web through SearXNG."""

import time
from importlib.metadata import version
from urllib.parse import urlsplit

from .....schemas import Evidence, SetupError, UnavailableError
from ..settings import Q2fcSettings
from .service import Service, keywords, link_of, objects, text_of

_RESULTS = 5
_LONGEST_TEXT = 6_000
_WIKIPEDIA_PAUSE = 0.3  # it allows 200 requests a minute


class Wikipedia:
    def __init__(self, settings: Q2fcSettings) -> None:
        contact = settings.q2fc_contact or ""
        if not (contact and contact.isascii() and contact.isprintable()):
            raise SetupError(
                "Wikipedia asks who is calling: set q2fc_contact to your e-mail or web address, in ASCII."
            )
        self._service = Service("Wikipedia", settings.q2fc_wikipedia_url, "q2fc_wikipedia_url", settings)
        self._agent = f"claimstream/{version('claimstream')} ({contact}) httpx/{version('httpx')}"
        self._next_turn = 0.0

    def look_up(self, question: str) -> list[Evidence]:
        time.sleep(max(0.0, self._next_turn - time.monotonic()))
        self._next_turn = time.monotonic() + _WIKIPEDIA_PAUSE
        search = {"generator": "search", "gsrsearch": keywords(question), "gsrlimit": str(_RESULTS)}
        fields = {"prop": "extracts|info", "inprop": "url", "exintro": "1", "explaintext": "1"}
        protocol = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
        reply = self._service.ask(protocol | search | fields, {"User-Agent": self._agent})
        if "error" in reply:  # it comes with HTTP 200
            code = text_of(reply["error"], "code")[:40]
            raise UnavailableError(f"{self._service.name} answered with the error {code!r}.")
        query = reply.get("query")
        return [
            Evidence(
                id=f"wikipedia:{text_of(page, 'title')}",
                title=text_of(page, "title"),
                text=text[:_LONGEST_TEXT],
                url=link_of(page, "fullurl"),
                publisher="Wikipedia",
            )
            for page in objects(query.get("pages") if isinstance(query, dict) else None)[:_RESULTS]
            if (text := text_of(page, "extract"))
        ]


class GoogleFactChecks:
    def __init__(self, settings: Q2fcSettings) -> None:
        if not settings.q2fc_google_key:
            raise SetupError("The Google Fact Check API needs a key: set q2fc_google_key.")
        self._key = settings.q2fc_google_key
        self._service = Service(
            "The Fact Check API",
            settings.q2fc_google_url,
            "q2fc_google_url",
            settings,
            " and q2fc_google_key",
        )

    def look_up(self, question: str) -> list[Evidence]:
        search = {"query": keywords(question), "languageCode": "en", "pageSize": str(_RESULTS)}
        reply = self._service.ask(search | {"key": self._key.get_secret_value()})
        return [
            Evidence(
                id=url,
                title=text_of(review, "title")[:_LONGEST_TEXT],
                text=text_of(claim, "text")[:_LONGEST_TEXT],
                url=url,
                publisher=text_of(review.get("publisher"), "name") or None,
                date=text_of(review, "reviewDate")[:10] or None,
                rating=text_of(review, "textualRating") or "unrated",
                claimant=text_of(claim, "claimant") or None,
            )
            for claim in objects(reply.get("claims"))
            for review in objects(claim.get("claimReview"))
            if (url := link_of(review, "url")) and text_of(claim, "text")
        ][:_RESULTS]


class SearXng:
    def __init__(self, settings: Q2fcSettings) -> None:
        if not settings.q2fc_searxng_url:
            raise SetupError("Set q2fc_searxng_url to the address of your SearXNG server.")
        url = settings.q2fc_searxng_url.get_secret_value().rstrip("/").removesuffix("/search") + "/search"
        advice = ", and that the server's search.formats include json"
        self._service = Service("SearXNG", url, "q2fc_searxng_url", settings, advice)

    def look_up(self, question: str) -> list[Evidence]:
        reply = self._service.ask({"q": keywords(question), "format": "json", "language": "en"})
        if not reply.get("results") and reply.get("unresponsive_engines"):
            raise UnavailableError(f"The search engines behind {self._service.name} did not answer.")
        return [
            Evidence(
                id=url,
                title=text_of(result, "title")[:200],
                text=text[:_LONGEST_TEXT],
                url=url,
                publisher=_site(url),
                date=text_of(result, "publishedDate")[:10] or None,
            )
            for result in objects(reply.get("results"))
            if (url := link_of(result, "url")) and (text := text_of(result, "content"))
        ][:_RESULTS]


def _site(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
