"""One of the World Bank's indicators, page by page."""

import re
from collections.abc import Callable
from typing import Any

import httpx

from ...files import decode, parse_json
from ...schemas import BadRecordError
from ..importers.series.world_bank import Replies, is_world_bank, refusal_in
from ..statistics.series import Series
from .downloads import content_of

PUBLIC_URL = "https://api.worldbank.org/v2"
# Population, GDP, GDP per capita, real growth, unemployment, inflation and life expectancy.
USUAL_INDICATORS = (
    *("SP.POP.TOTL", "NY.GDP.MKTP.CD", "NY.GDP.PCAP.CD", "NY.GDP.MKTP.KD.ZG"),
    *("SL.UEM.TOTL.ZS", "FP.CPI.TOTL.ZG", "SP.DYN.LE00.IN"),
)
PER_PAGE = 5_000
MAX_PAGES = 2_000
_MAX_PAGE_BYTES = 50_000_000
_CODE = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)


def fetch_indicator(
    client: httpx.Client, base_url: str | None, code: str, on_page: Callable[[int, int], None]
) -> tuple[list[Series], list[BadRecordError]]:
    """Its series, and the figures that could not be read. Raises rather than give only some pages."""
    if not _CODE.fullmatch(code):
        raise BadRecordError("that is not an indicator's code, such as SP.POP.TOTL")
    base = (base_url or PUBLIC_URL).rstrip("/").removesuffix("/v2")
    url = f"{base}/v2/country/all/indicator/{code}?format=json&per_page={PER_PAGE}"
    replies, faults = Replies(), list[BadRecordError]()
    page, pages = 0, 1
    while page < pages:
        page += 1
        reply = _reply(client, f"{url}&page={page}")
        pages = int(reply[0]["pages"])
        if pages > MAX_PAGES:
            raise BadRecordError(f"it has {pages:,} pages; the limit is {MAX_PAGES:,}")
        faults += replies.add(reply)
        on_page(page, pages)
    if not (series := list(replies.series())):
        raise BadRecordError("the World Bank has no figures for it")
    return series, faults


def _reply(client: httpx.Client, url: str) -> list[Any]:
    body = content_of(client, url, _MAX_PAGE_BYTES)
    try:
        reply = parse_json(decode(body))
    except (ValueError, RecursionError):
        reply = None
    if isinstance(reply, list) and reply and is_world_bank(reply[0]):
        if refusal := refusal_in(reply[0]):
            raise BadRecordError(f"the World Bank answered with an error: {refusal}")
        if str(reply[0]["pages"]).isdecimal():
            return reply
    raise BadRecordError("the reply is not the World Bank's JSON; check the setting world_bank_url")
