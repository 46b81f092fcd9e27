"""The introductions of a Wikipedia, from the latest dump of its search index, a part at a time."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

import httpx
from selectolax.lexbor import LexborHTMLParser

from ...files import decode
from ...schemas import BadRecordError, Evidence
from ..adding import Observer
from ..importers import Choices, Problem, read_evidence
from ..importers.wikipedia import is_dump_article
from .downloads import RefusedError, content_of, saved

PUBLIC_URL = "https://dumps.wikimedia.org/other/cirrus_search_index/"
MAX_PART_BYTES = 4 << 30
_MAX_LISTING_BYTES = 5_000_000
_DUMPS_TRIED = 4  # the newest may still be being written


def latest_parts(client: httpx.Client, base_url: str | None, edition: str) -> dict[str, str]:
    """The address of each file of the newest whole dump, by its name. An edition is `en` or `simple`, say."""
    base, index = (base_url or PUBLIC_URL).rstrip("/"), f"{edition}wiki_content"
    days = sorted(
        (name for name in _listed(client, f"{base}/") if re.fullmatch(r"\d{8}", name)), reverse=True
    )
    for day in days[:_DUMPS_TRIED]:
        folder = f"{base}/{day}/index_name={index}/"
        try:
            names = _listed(client, folder)
        except RefusedError as error:
            if error.status != 404:
                raise
            continue
        parts = sorted(
            name for name in names if re.fullmatch(rf"{index}-\d{{8}}-\d+\.json\.(?:bz2|gz)", name)
        )
        if parts and "_SUCCESS" in names:
            return {name: folder + name for name in parts}
    raise BadRecordError(
        f"found no whole dump of {index}; check the settings languages and wikipedia_dumps_url"
    )


def part_items(client: httpx.Client, name: str, url: str, observer: Observer) -> Iterator[Evidence | Problem]:
    """Editions share titles and a collection, so outside English an id names its edition."""
    edition = name.partition("wiki_content")[0]
    with saved(client, url, name, MAX_PART_BYTES, observer.status) as path:
        for item in read_evidence(path, choices=Choices(introductions=True)):
            if isinstance(item, Problem):
                yield item._replace(where=item.where.replace(str(path), name))
            elif isinstance(item, Evidence) and is_dump_article(item):
                yield item if edition == "en" else item.model_copy(update={"id": f"{edition}:{item.id}"})


def _listed(client: httpx.Client, url: str) -> set[str]:
    page = LexborHTMLParser(decode(content_of(client, url, _MAX_LISTING_BYTES)))
    return {unquote(a.attributes.get("href") or "").rstrip("/").rpartition("/")[2] for a in page.css("a")}
