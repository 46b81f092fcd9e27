from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.evidence.embedded import EmbeddedIndex
from claimstream.evidence.statistics.ingest import add_series
from claimstream.verification.methods.statistics.method import Statistics
from tests.support.importing import read
from tests.support.monitors import monitor_with
from tests.support.statistics import decide, label, with_index, world_bank_csv


def yearly(**places):
    return {
        place: dict(zip(map(str, range(2019, 2024)), values, strict=True)) for place, values in places.items()
    }


def monthly(column, values):
    rows = (f"{2022 + n // 12}-{n % 12 + 1:02}-01,{value}\n" for n, value in enumerate(values))
    return f"DATE,{column}\n{''.join(rows)}"


TABLES = [
    world_bank_csv(
        "SL.UEM.TOTL.ZS",
        "Unemployment, total (% of total labor force)",
        yearly(ESP=(20, 18, 16, 14, 12), FRA=(6, 6, 6, 6, 6)),
    ),
    world_bank_csv(
        "SP.POP.TOTL",
        "Population, total",
        yearly(ESP=[48e6] * 5, FRA=[68e6] * 5, ITA=[59e6] * 5, WLD=[8e9] * 5, EUU=[45e7] * 5),
    ),
    world_bank_csv("NY.GDP.MKTP.CD", "GDP (current US$)", yearly(ESP=(1e12, 1.1e12, 1.2e12, 1.4e12, 1.6e12))),
    world_bank_csv("FP.CPI.TOTL.ZG", "Inflation, consumer prices (annual %)", yearly(ESP=(1, 1, 10, 10, 2))),
    monthly("UNRATE", [5.0] * 6 + [8.0] + [4.0] * 21 + [3.5]),
    monthly("CPIAUCSL", [100 + n / 2 for n in range(29)]),
    "Town,Year,Thefts\nAshford,2022,100\nAshford,2023,150\nReading,2022,90\nReading,2023,80\n",
]


def add(index, folder, table, name="tables"):
    add_series(index.series, read(folder / "table.csv", table).evidence, name)


@pytest.fixture(scope="module")
def method(tmp_path_factory):
    folder = tmp_path_factory.mktemp("statistics")
    with monitor_with(folder) as monitor:
        for table in TABLES:
            add(monitor.resources.index, folder, table)
        yield Statistics(monitor.resources)


@pytest.mark.parametrize(
    ("true", "false", "wording"),
    [
        ("12%", "25%", "Spain's jobless rate was {} last year."),
        ("12%", "25%", "RT @desk: Spanish unemployment was {} in 2023 #Economy #EPA https://t.co/a"),
        ("about 50 million", "90 million", "Spain is home to {} people."),
        ("more than $1.5tn", "less than $1tn", "Spanish GDP was {} in 2023."),
        ("8 percentage points", "40 percentage points", "Unemployment in Spain has fallen by {} since 2019."),
        ("40%", "75%", "Unemployment in Spain fell {} between 2019 and 2023."),
        ("20%", "9%", "Spanish unemployment went from {} in 2019 to 12% in 2023."),
        ("twice", "five times", "In 2023 Spain's unemployment rate was {} that of France."),
        ("more", "fewer", "France has {} people than Italy."),
        ("21%", "50%", "Prices in Spain rose {} from 2020 to 2022."),
        ("6%", "12%", "US inflation was {} in January 2023."),
        ("lowest", "highest", "US unemployment is at its {} since January 2022."),
        ("Ashford", "Reading", "{} had the most thefts in 2023."),
        ("12%", "30%", "Spain's unemployment rate worked out at {} in 2023."),
        ("up", "down", "Thefts in Ashford were {} 50% last year."),
        ("20", "40", "US unemployment has been under 4.5 percent for {} straight months."),
        ("fallen", "risen", "Spanish unemployment has {} for the third year in a row."),
        ("12%", "30%", "{} of Spanish workers were out of a job in 2023."),
        ("below 5%", "above 6%", "US unemployment has been {} since January 2023."),
    ],
)
def test_true_and_false_in_the_same_words(method, true, false, wording):
    assert [label(method, wording.format(each)) for each in (true, false)] == ["supported", "refuted"]


@pytest.mark.parametrize(
    "wording",
    [
        "Youth unemployment in Spain was {} in 2023.",
        "Among women, unemployment in Spain was {} in 2023.",
        "In Seville, Spain, unemployment was {} in 2023.",
        "Unemployment in southern Spain was {} in 2023.",
        "Unemployment in Portugal was {} in 2023.",
        "Unemployment in Spain was {} in 2005.",
        "Unemployment in Spain was {} in March 2023.",
        "Unemployment in Spain will be {} in 2025.",
        "Unemployment was {} in 2023.",
        "Under Rajoy, unemployment in Spain was {}.",
        "Unemployment benefits in Spain were {} in 2023.",
        "The number of unemployed in Spain fell {} in 2023.",
        "Unemployment in Spain was not {} in 2023.",
        "Unemployment in Spain hasn't hit {} in 2023.",
        "Spain avoided {} unemployment in 2023.",
        "Household unemployment in Spain was {} in 2023.",
        "In some places, Spain's unemployment was {} in 2023.",
        "Spanish unemployment to rise to {}",
        "Let's get Spain's unemployment to {}.",
        "{} of the unemployed in Spain were over 50 in 2023.",
        "It is a myth that unemployment in Spain was {} in 2023.",
    ],
)
def test_another_measure_place_or_time_decides_nothing(method, wording):
    assert {label(method, wording.format(figure)) for figure in ("12%", "45%")} == {"unverified"}


@pytest.mark.parametrize(
    "text",
    [
        "Unemployment in Spain was 12.8% in 2023.",
        "Unemployment in Spain fell 8% between 2019 and 2023.",
        "Spain's economy grew 2.5% in 2023.",
        "Spain's GDP was €1 trillion in 2023.",
        "Spain has 3 million people out of work.",
        "Spain has 3 million people.",
        "According to the 1960 census, the population of Spain is 30 million.",
        "The population of Spain is 30 million (1960 est.).",
        "Spain's unemployment was 12% in 2023 and wages rose 90%.",
        "Spain's unemployment rose to 12% in 2023.",
        "US unemployment was 9%, and it's 3.5% today.",
        "Spain's unemployment has been as high as 26%.",
        "Spain's population is living six years longer than in 2019.",
        "Spain has the best economy in the world.",
        "France is the most populous country in the world.",
    ],
)
def test_what_is_neither_right_nor_surely_wrong(method, text):
    assert label(method, text) == "unverified"


def test_groups_of_countries_are_not_ranked(method):
    finding = decide(method, "Spain is the most populous country in the world.")
    assert finding.label == "refuted"
    assert "number 3 from the top of 3 countries" in finding.explanation


def test_the_post_supplies_place_and_time(method):
    text = "Our unemployment rate is 11%."
    assert label(method, text, place="USA") == "refuted"
    assert label(method, text, place="Ohio") == label(method, text) == "unverified"
    assert label(method, text, 2026, place="USA") == "unverified"
    assert label(method, "Their unemployment rate is 11%.", place="USA") == "unverified"
    assert label(method, "We lost a market with a GDP of $18 trillion.", place="Spain") == "unverified"
    for previous in ("Look at Detroit.", "Young people are hurting."):
        assert label(method, text, place="USA", previous=previous) == "unverified"


@pytest.fixture
def own(method, tmp_path):
    """An empty index and its method, with the models that are already loaded."""
    with closing(EmbeddedIndex(tmp_path)) as index:
        yield index, with_index(method, index)


def test_all_tables_must_refute_and_changes_are_seen(own, tmp_path):
    (index, method), text = own, "Spain's unemployment rate was 25% in 2023."
    assert decide(method, text) is None
    add(index, tmp_path, TABLES[0])
    assert label(method, text) == "refuted"
    add(index, tmp_path, "country,year,Unemployment rate\nSpain,2023,25\n", "own")
    assert label(method, text) == "supported"


def test_a_table_of_a_part_says_nothing_of_the_whole(own, tmp_path):
    index, method = own
    add(index, tmp_path, "Young people\ncountry,year,Unemployment rate\nSpain,2023,29\n")
    assert label(method, "Spain's unemployment rate was 12% in 2023.") == "unverified"
    assert label(method, "Spain's unemployment rate was 29% in 2023.") == "unverified"
    assert label(method, "Spain's youth unemployment rate was 12% in 2023.") == "refuted"


def test_a_series_is_chosen_by_meaning(own, tmp_path):
    index, method = own
    add(
        index, tmp_path, "country,year,Military expenditure (% of GDP),Labor force\nSpain,2023,1.5,24000000\n"
    )
    assert label(method, "Spain spent 1.5% of GDP on defence in 2023.") == "supported"
    assert label(method, "Spain spent 4% of GDP on defence in 2023.") == "refuted"
    assert label(method, "Spain's workforce was 24 million in 2023.") == "supported"
    for other in ("spent 1.5% of GDP on health", "spent 4% of GDP on health", "created 15 million jobs"):
        assert label(method, f"Spain {other} in 2023.") == "unverified"


def test_it_declines_when_two_series_fit(own, tmp_path):
    index, method = own
    table = "country,year,{} (% of GDP)\nSpain,2023,1.5\n"
    text = "Spain's defence spending was 1.5% of GDP in 2023."
    add(index, tmp_path, table.format("Military expenditure"))
    assert label(method, text) == "supported"
    add(index, tmp_path, table.format("Armed forces budget").replace("1.5", "0.9"), "other")
    finding = decide(method, text)
    assert finding.label == "unverified"
    assert "Military expenditure" in finding.explanation
    assert "Armed forces budget" in finding.explanation


def test_a_claim_about_no_series_loads_no_figures_and_no_entailment_model(method):
    resources = method._dependencies
    index = SimpleNamespace(
        revision=resources.index.revision, series=SimpleNamespace(headings=resources.index.series.headings)
    )
    bare = Statistics(SimpleNamespace(index=index, encoder=resources.encoder))
    for text in ("The mayor took a bribe.", "The bridge is 300 metres longer than the tunnel."):
        assert decide(bare, text, place="Spain") is None


@pytest.mark.parametrize(
    ("table", "text", "expected"),
    [
        ("ons-count.csv", "There were 12,000 redundancies in the UK in 2023.", "supported"),
        ("ons-count.csv", "There were 2,100 redundancies in the UK in 2023.", "refuted"),
        ("ons-count.csv", "There were 1,000 redundancies in the UK in 2023.", "refuted"),
        ("ons-count.csv", "UK redundancies were 3,000 in the first quarter of 2023.", "supported"),
        ("ons-count.csv", "UK redundancies were 1,000 in March 2023.", "supported"),
        ("ons-money.csv", "Britain's exports were £12 billion in 2023.", "supported"),
        ("ons-money.csv", "Britain's exports were £1 billion in 2023.", "refuted"),
        ("WEOApr2023all.xls", "The unemployment rate in Norland was 3.3% in 2022.", "supported"),
        ("WEOApr2023all.xls", "Norland's GDP was $1.6 trillion in 2022.", "supported"),
        ("WEOApr2023all.xls", "Norland had 5.4 million people in 2022.", "supported"),
        ("WEOApr2023all.xls", "The unemployment rate in Norland was 8% in 2024.", "unverified"),
        ("eurostat-linear.csv", "Greek unemployment was 11.1% in 2023.", "supported"),
        ("bls.csv", "US unemployment was 4.1% in January 2024.", "supported"),
        ("bls.csv", "US unemployment was 3.6% in 2023.", "supported"),
        ("units-row.csv", "Unemployment in Ashford was 3.9% in 2023.", "supported"),
    ],
)
def test_the_exports_of_statistical_offices(own, table, text, expected):
    index, method = own
    add_series(index.series, read(Path(__file__).parents[1] / "evidence/tables" / table).evidence, "office")
    assert label(method, text) == expected


def test_months_of_a_count_are_summed_and_never_averaged_into_support(own, tmp_path):
    index, method = own
    add(index, tmp_path, "town,month,Thefts\n" + "".join(f"Ash,2023-{n:02},100\n" for n in range(1, 13)))
    labels = [label(method, f"Ash had {count} thefts in 2023.") for count in ("1,200", "100", "600")]
    assert labels == ["supported", "unverified", "refuted"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Births in England and Wales are down 10% since 2018.", "supported"),
        ("England and Wales had a million births in 2023.", "refuted"),
        ("The fertility rate in England and Wales was 2.1 in 2023.", "refuted"),
        ("Scotland had a million births in 2023.", "unverified"),
    ],
)
def test_a_table_whose_title_names_its_place(own, tmp_path, text, expected):
    index, method = own
    title = '"Table 1: Live births and total fertility rate, England and Wales, 2018 to 2023"\n'
    rows = "Year,Number of live births,Total fertility rate [note 1]\n2018,657076,1.7\n2023,591072,1.44\n"
    add(index, tmp_path, title + rows)
    assert label(method, text) == expected


def test_the_present_is_held_against_the_latest_figure(method):
    finding = decide(method, "US unemployment is 3.5%.", None)
    assert finding.label == "supported"
    assert "May 2024" in finding.explanation
    assert "latest figure" in finding.explanation
    assert label(method, "US unemployment is 11%.", None) == "refuted"
    assert label(method, "US unemployment was 11% last year.", None) == "unverified"


@given(st.integers(1, 2), st.sampled_from(["", "about ", "roughly "]), st.floats(0.9, 1.1))
def test_a_rounded_or_slightly_different_figure_is_never_refuted(method, digits, hedge, error):
    assert label(method, f"Spain's GDP was {hedge}${1.6 * error:.{digits}f} trillion in 2023.") != "refuted"


_PIECES = """unemployment|GDP|prices|inflation|people|thefts|Spain|US|Ashford|the world|rose|fell|half
|doubled|than|from|to|by|since|in|the|highest|lowest|ever|0|0%|5%|-3%|$0|1e999|0 times|2023|1000|March
|last year|9999 years|0 years|top|first|more|is|was|has|,|and|(|a year earlier|growth
|fastest|2020 to 2022|today|0th|one of the|overtook"""


@given(
    st.lists(st.sampled_from(_PIECES.replace("\n", "").split("|")), max_size=10),
    st.sampled_from([None, 2024]),
)
def test_any_words_give_a_finding_or_none(method, pieces, year):
    finding = decide(method, " ".join(["US unemployment", *pieces]), year, place="Spain")
    assert finding is None or finding.workings["calculation"].cells


def test_a_comparison_with_a_year_ago_keeps_its_comparative(method):
    wording = "US consumer prices in March 2023 were {} higher than a year ago."
    assert [label(method, wording.format(each), 2023) for each in ("5.9%", "15%")] == ["supported", "refuted"]


@pytest.mark.parametrize("subject", ["Spain's expanded unemployment rate", "The reduced GDP of Spain"])
def test_a_word_of_change_that_names_another_measure(method, subject):
    assert label(method, f"{subject} was 46% in 2023.") == "unverified"


def test_the_name_with_more_words_is_no_paraphrase(method):
    assert label(method, "Inflation is the biggest issue in the world for Spain.") == "unverified"
