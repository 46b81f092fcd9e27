"""The statistics method on real exports of the World Bank and FRED."""

import json
import random
from pathlib import Path

import pytest

from claimstream.evidence.statistics.ingest import add_series
from claimstream.evidence.statistics.periods import spoken
from claimstream.evidence.statistics.places import known_places, place_name
from claimstream.files import parse_date
from claimstream.verification.methods.statistics.method import Statistics
from tests.support.importing import read
from tests.support.monitors import monitor_with
from tests.support.statistics import label

POSTS = [
    json.loads(line) for line in Path(__file__).with_name("statistical_posts.jsonl").read_text().splitlines()
]
SUBJECTS = {
    "SP.POP.TOTL": ("The population", "{:,.0f}"),
    "NY.GDP.MKTP.CD": ("GDP", "${:,.0f}"),
    "NY.GDP.PCAP.CD": ("GDP per capita", "${:,.0f}"),
    "SL.UEM.TOTL.ZS": ("Unemployment", "{:g}%"),
    "SP.DYN.LE00.IN": ("Life expectancy", "{:g} years"),
}


@pytest.fixture(scope="module")
def loaded(shared_data, tmp_path_factory):
    files = sorted((shared_data / "verify/statistics").glob("[fw]*/[!M]*.csv"))
    files.append(shared_data / "verify/statistics/owid/co-emissions-per-capita.csv")
    series = [each for file in files for each in read(file).evidence]
    with monitor_with(tmp_path_factory.mktemp("real")) as monitor:
        add_series(monitor.resources.index.series, series, "real")
        yield Statistics(monitor.resources), {each.heading.id: each.figures for each in series}


@pytest.mark.parametrize("post", POSTS, ids=[post["text"] for post in POSTS])
def test_politicians_wordings(loaded, post):
    fields = {name: post.get(name) for name in ("place", "speaker")}
    assert label(loaded[0], post["text"], posted_at=parse_date(post["date"]), **fields) == post["expected"]


def rounded(value, digits):
    return float(f"{value:.{digits}g}")


def is_off(said, true):
    """By more than any tolerance: a tenth, or half a percentage point."""
    return abs(said - true) > max(0.12 * abs(said), 0.6)


def claims_about(cells, random, factor):
    """Each form of claim about some real cells, with its figure multiplied by `factor` and then rounded."""
    code = random.choice(sorted(SUBJECTS))
    subject, form = SUBJECTS[code]
    year = random.randint(2005, 2022)
    now, then = str(year), str(year - 10)
    countries = [key for key, place in known_places().items() if place.kind == "countries"]
    figures = {key: cells[code][key] for key in countries if {now, then} <= cells[code].get(key, {}).keys()}
    one, other = random.sample(sorted(figures), 2)
    value, before, theirs = figures[one][now], figures[one][then], figures[other][now]
    here, there, is_true = f"{subject} in {place_name(one)}", place_name(other), factor == 1

    def said(true):
        figure = rounded(true * factor, 3 if is_true else random.choice([1, 2, 3]))
        return figure if is_true or is_off(figure, true) else None

    if level := said(value):
        shown = form.format(level)
        yield f"{here} was {shown} in {now}."
        yield f"{here} was {random.choice(['about', 'nearly'])} {shown} in {now}."
        yield f"{here} went from {form.format(rounded(before, 4))} in {then} to {shown} in {now}."
        if not is_true:
            yield f"{here} was {'more' if level > value else 'less'} than {shown} in {now}."
    moved = "rose" if value > before else "fell"
    if change := said(abs(100 * (value / before - 1))):
        yield f"{here} {moved} by {change:g}% between {then} and {now}."
    if code != "SL.UEM.TOTL.ZS" and (difference := said(abs(value - before))):
        yield f"{here} {moved} by {form.format(difference)} between {then} and {now}."
    if 2 < value / theirs < 500 and (times := said(value / theirs)):
        yield f"{here} was {times:g} times that of {there} in {now}."
    yield f"{here} was {'higher' if (value > theirs) == is_true else 'lower'} than in {there} in {now}."
    if not is_true:
        yield f"{here} {'fell' if value > before else 'rose'} between {then} and {now}."
        rank = 1 + sum(each.get(now, 0) > value for key, each in cells[code].items() if key in countries)
        if rank > 10:
            yield f"{here} was the {random.choice(['', 'second ', 'fifth '])}highest in the world in {now}."


def claims_over_time(cells, random, factor):
    """A record and a streak of US unemployment, with their lengths multiplied by `factor`."""
    months = sorted(cells["UNRATE"]["USA"].items())
    at = random.randrange(400, len(months))
    (month, rate), earlier = months[at], [value for _, value in months[:at]][::-1]
    for word, sense in (("high", 1), ("low", -1)):
        held = next((n for n, value in enumerate(earlier) if sense * (value - rate) > 0.05), None)
        if held is not None and (years := int(factor * held / 12) + 2 * (factor > 1)) > 1:
            yield f"US unemployment was at a {years}-year {word} in {spoken(month)}."
    bound = int(rate) + 1
    run = 1 + next((n for n, value in enumerate(earlier) if value > bound + 0.05), len(earlier))
    if (length := int(factor * run) + 2 * (factor > 1)) > 1:
        yield f"In {spoken(month)}, US unemployment had been below {bound}% for {length} straight months."


def test_no_falsified_figure_is_supported_in_any_form_of_claim(loaded):
    method, cells = loaded
    chance = random.Random(13)
    false = [
        text for _ in range(25) for text in claims_about(cells, chance, chance.choice([0.5, 0.8, 1.25, 1.9]))
    ]
    false += [text for _ in range(25) for text in claims_over_time(cells, chance, 1.3)]
    assert len(false) > 200
    assert [text for text in false if label(method, text, 2025) == "supported"] == []


def test_the_same_forms_are_supported_with_true_figures(loaded):
    method, cells = loaded
    chance = random.Random(14)
    true = [
        text
        for _ in range(15)
        for make in (claims_about, claims_over_time)
        for text in make(cells, chance, 1)
    ]
    labels = {text: label(method, text, 2025) for text in true}
    assert [text for text, found in labels.items() if found == "refuted"] == []
    assert list(labels.values()).count("supported") > 0.9 * len(true)
