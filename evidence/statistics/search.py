"""Series as `evidence search` and verdicts show them."""

from collections.abc import Sequence

from ...schemas import Evidence
from ...text.words import terms
from .periods import spoken
from .places import known_places, place_name
from .series import Heading, Series, SeriesStore

_PERIODS_SHOWN = 3


def number(value: float) -> str:
    for scale, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(value) >= scale:
            return f"{value / scale:,.4g} {word}" if abs(value) < 1e15 else f"{value:.4g}"
    if abs(value) >= 1_000:
        return f"{value:,.0f}"
    return f"{round(value, 2):g}" if abs(value) >= 1 else f"{value:.2g}"


def cited(heading: Heading, text: str) -> Evidence:
    source = heading.model_dump(include={"id", "url", "publisher", "date", "location"})
    return Evidence(title=heading.title, text=text, **source)


def search_series(store: SeriesStore, query: str, limit: int) -> list[tuple[Evidence, Heading]]:
    """Those whose names share most words with the query, with the latest figures of a place in it."""
    asked = set(terms(query))

    def overlap(heading: Heading) -> float:
        own = set(terms(heading.name.partition("(")[0] or heading.name))
        shared = len(own & asked)
        return 9.0 if heading.id.lower() == query.lower() else shared and shared + shared / len(own)

    headings = sorted(filter(overlap, store.headings()), key=overlap, reverse=True)[:limit]
    found = filter(None, (store.get(heading.key) for heading in headings))
    return [(cited(series.heading, _sample(series, query)), series.heading) for series in found]


def _sample(series: Series, query: str) -> str:
    asked = set(terms(query))

    def is_named(place: str) -> bool:
        known = known_places().get(place)
        spellings: Sequence[str] = (*known.names, *known.demonyms) if known else [place]
        return any(words and set(words) <= asked for words in map(terms, spellings))

    periods = sorted({period for figures in series.figures.values() for period in figures})
    parts = [f"{series.size:,} figures, {spoken(periods[0])} to {spoken(periods[-1])}."]
    for place in [place for place in series.figures if len(series.figures) == 1 or is_named(place)][:3]:
        latest = sorted(series.figures[place].items())[-_PERIODS_SHOWN:]
        listed = ", ".join(f"{number(value)} in {spoken(period)}" for period, value in latest)
        parts.append(f"{place_name(place) or 'Latest'}: {listed}.")
    return " ".join(parts)
