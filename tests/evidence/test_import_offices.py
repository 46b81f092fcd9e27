"""Exports in each office's shape, with made-up figures."""

from pathlib import Path

import pytest

from claimstream.evidence.statistics.search import cited
from tests.support.importing import read
from tests.support.workbooks import xlsx

TABLES = Path(__file__).parent / "tables"
CANADA = (
    '"REF_DATE","GEO","DGUID",{},"UOM","UOM_ID","SCALAR_FACTOR","SCALAR_ID","VECTOR","COORDINATE","VALUE",'
    '"STATUS","SYMBOL","TERMINATED","DECIMALS"\n'
)


def described(found):
    assert not found.rejected
    return {(each.heading.name, each.heading.unit): each.figures for each in found.evidence}


def test_ons_keeps_years_quarters_and_months_apart():
    series = read(TABLES / "ons-money.csv").only
    assert (series.heading.title, series.heading.date) == ("Exports (£ million)", "2024-04-16")
    assert [series.figures["GBR"][period] for period in ("2023", "2023-Q1", "2023-01")] == [12000, 3000, 1000]


@pytest.mark.parametrize(
    ("title", "unit", "expected", "place"),
    [
        ("CPI ANNUAL RATE 00: ALL ITEMS 2015=100", "%", "CPI ANNUAL RATE", "GBR"),
        (
            "Gross Domestic Product: Year on Year growth: CVM SA %",
            "%",
            "Gross Domestic Product, growth",
            "GBR",
        ),
        (
            "LFS: Employment rate: Northern Ireland: Female: %: SA",
            "%",
            "Employment rate, Female",
            "Northern Ireland",
        ),
        ("UK Vacancies (thousands) - Total", "", "UK Vacancies", "GBR"),
    ],
)
def test_ons_titles(tmp_path, title, unit, expected, place):
    table = (
        f'"Title","{title}"\n"CDID","AB12"\n"PreUnit",""\n"Unit","{unit}"\n"Important notes",\n"2023","4.5"\n'
    )
    series = read(tmp_path / "series.csv", table).only
    assert (series.heading.name, series.figures) == (expected, {place: {"2023": 4.5}})
    assert series.heading.unit.startswith(unit or "thousands")


def test_the_imfs_forecasts_are_left_out():
    found = read(TABLES / "WEOApr2023all.xls")
    assert described(found) == {
        ("Population", "Millions, Persons"): {"Norland": {"2021": 5.391, "2022": 5.425}},
        ("Unemployment rate", "Percent of total labor force"): {"Norland": {"2021": 4.4, "2022": 3.3}},
        ("Gross domestic product", "Billions, U.S. dollars, current prices"): {
            "Norland": {"2021": 1503.368, "2022": 1593.349}
        },
    }
    assert "7 forecasts" in found.caveats[0].cause
    assert found.evidence[0].heading.date == "2023-04"


@pytest.mark.parametrize(
    "table",
    [
        "COUNTRY,INDICATOR,SCALE,UNIT,LATEST_ACTUAL_ANNUAL_DATA,2022,2023\n"
        'Spain,"Gross domestic product (GDP), Constant prices, Percent change",Units,,2022,5.5,1.5\n',
        "Real GDP growth (Annual percent change),2022,2023\n,,\nSpain,5.5,1.5\n"
        'Chad,no data,2\n,,\n"©IMF, 2023",,\n',
    ],
)
def test_the_imfs_other_exports(tmp_path, table):
    series = read(tmp_path / "imf.csv", table).only
    assert series.heading.name.endswith(" growth")
    assert series.figures == {"ESP": {"2022": 5.5}}


def test_eurostats_codes_are_named_or_a_name_is_asked_for(tmp_path):
    linear = read(TABLES / "eurostat-linear.csv").only
    assert linear.heading.title == "Unemployment (% of the labour force)"
    assert linear.figures == {"ESP": {"2022": 13, "2023": 12.2}, "GRC": {"2022": 12.5, "2023": 11.1}}
    unnamed, text = read(TABLES / "eurostat.tsv"), (TABLES / "eurostat.tsv").read_text()
    assert unnamed.only.size == 5
    assert "line above the header" in unnamed.caveats[0].cause
    assert read(tmp_path / "estat_une_rt_a.tsv", text).only.heading.title == linear.heading.title
    assert read(tmp_path / "a.tsv", f"Jobless rate\n{text}").only.heading.name == "Jobless rate"
    assert read(tmp_path / "b.tsv", text.replace("12.2 p", "12.2 f")).only.size == 4


@pytest.mark.parametrize(
    "table",
    [
        "STRUCTURE,STRUCTURE_ID,STRUCTURE_NAME,freq,Time frequency,unit,Unit of measure,sex,Sex,geo,"
        "Geopolitical entity (reporting),TIME_PERIOD,Time,OBS_VALUE,Observation value,OBS_FLAG,Flag\n"
        "dataflow,ESTAT:ABC_1(1.0),Prisoners by sex,A,Annual,THS,Thousand,F,Females,EL,Greece,2022,,1.5,,,\n"
        "dataflow,ESTAT:ABC_1(1.0),Prisoners by sex,A,Annual,THS,Thousand,F,Females,"
        "EL,Greece,2023,,2,,f,forecast\n",
        "Data extracted on 14/03/2024 from [ESTAT]\nDataset:\tPrisoners by sex [abc_1]\n"
        "Time frequency\t\tAnnual\n"
        "Unit of measure\t\tThousand\nSex\t\tFemales\n\nTIME\t2022\t\t2023\t\t2024\nGEO (Labels)\n"
        "Greece\t1.5\tb\t2\tf\t:\n\nSpecial value\n:\tnot available\n",
    ],
)
def test_eurostat_with_labels(tmp_path, table):
    series = read(tmp_path / "download.csv", table).only
    assert series.heading.title.lower().startswith("prisoners, female")
    assert "thousand" in series.heading.unit.lower()
    assert series.figures == {"GRC": {"2022": 1.5}}


def test_bls_gives_one_series_in_any_of_its_shapes(tmp_path):
    figures = {"USA": {"2023-11": 3.5, "2023-12": 3.5, "2023": 3.6, "2024-01": 4.1}}
    sheet = (
        "Labor Force Statistics\nOriginal Data Value\nSeries Id:,LNU04000000\nNot Seasonally Adjusted\n"
        "Series title:,(Unadj) Unemployment Rate\nType of data:,Percent or rate\nAge:,16 years and over\n\n"
        "Year,Jan,Nov,Dec,Annual,HALF1\n2023,,3.5,3.5,3.6,3.7\n2024,4.1(P),-(9),,,\n"
    )
    for found in (read(TABLES / "bls.csv"), read(tmp_path / "SeriesReport.csv", sheet)):
        assert (found.only.heading.name, found.only.figures) == ("Unemployment rate", figures)
    flat = "series_id   \tyear\tperiod\t  value\tfootnote_codes\nXYZ123   \t2023\tQ01\t  2.5\t\n"
    unnamed = read(tmp_path / "xy.data.tsv", flat)
    assert unnamed.only.figures == {"": {"2023-Q1": 2.5}}
    assert "XYZ123" in unnamed.caveats[0].cause


def test_statistics_canada_names_only_what_narrows_a_series(tmp_path):
    rows = [
        ("Canada", "Unemployment rate", "Total - Gender", "15 years and over", "Percent", "units", 5.8),
        ("Ontario", "Unemployment rate", "Total - Gender", "15 years and over", "Percent", "units", 6.3),
        ("Canada", "Unemployment rate", "Total - Gender", "15 to 24 years", "Percent", "units", 11.3),
        ("Canada", "Population", "Total - Gender", "15 years and over", "Persons", "thousands", 32900.5),
    ]
    table = CANADA.format('"Labour force characteristics","Gender","Age group","Data type"') + "".join(
        f"2023-12,{geo},A1,{what},{sex},{age},Seasonally adjusted,{unit},1,{scale},0,v1,1.1,{value},,,,1\n"
        for geo, what, sex, age, unit, scale, value in rows
    )
    assert described(read(tmp_path / "14100287.csv", table)) == {
        ("Unemployment rate", "Percent, Seasonally adjusted"): {
            "CAN": {"2023-12": 5.8},
            "Ontario": {"2023-12": 6.3},
        },
        ("Unemployment rate, youth", "Percent, Seasonally adjusted"): {"CAN": {"2023-12": 11.3}},
        ("Population, 15 years and over", "thousands, Persons, Seasonally adjusted"): {
            "CAN": {"2023-12": 32900.5}
        },
    }


def test_statistics_canada_takes_a_title_from_its_metadata(tmp_path):
    (tmp_path / "20100001_MetaData.csv").write_text(
        '"Cube Title","Product Id"\n"Retail sales, quarterly","20100001"\n'
    )
    table = CANADA.format('"Industry"') + "".join(
        f'2023-{month},Canada,A1,"Total, all industries",Dollars,81,millions,6,v1,1.1,70,,,,0\n'
        for month in ("01", "04", "07")
    )
    assert described(read(tmp_path / "20100001.csv", table)) == {
        ("Retail sales", "millions, CAD"): {"CAN": {"2023-Q1": 70, "2023-Q2": 70, "2023-Q3": 70}}
    }


def test_a_row_of_units_is_used(tmp_path):
    assert len(described(read(TABLES / "units-row.csv"))) == 3
    table = "Year,Exports,Jobless\n,£m,'000s\n2022,5,6\n2023,7,8\n"
    assert list(described(read(tmp_path / "t.csv", table))) == [("Exports", "£m"), ("Jobless", "'000s")]


@pytest.mark.parametrize(
    "table",
    [
        "Year,Births\n2022,5\n2023 (forecast),6\n2999,7\n",
        "Year,Births,Status\n2022,5,Actual\n2023,6,Projection\n",
        "Year,Births,Projected births\n2022,5,\n2023,,6\n",
        "Births\nCountry,2022,2023f\nChad,5,6\n",
    ],
)
def test_forecasts_are_left_out_of_any_table(tmp_path, table):
    found = read(tmp_path / "chad.csv", table)
    assert (found.only.heading.name, found.only.figures) == ("Births", {"TCD": {"2022": 5}})
    assert "forecast" in found.caveats[0].cause


@pytest.mark.parametrize(
    ("title", "name", "place"),
    [
        ("Table 1: Live births, England and Wales, 2018 to 2023", "Live births", "England and Wales"),
        ("Burglaries in Northern Ireland [note 2]", "Burglaries", "Northern Ireland"),
        ("Burglaries in Ashford, 2020-2023", "Burglaries", "Ashford"),
        ("Road deaths, Kenya", "Road deaths, Kenya", "KEN"),
        ("Exports in US dollars", "Exports in US dollars", ""),
        ("Births by Age, Annual Totals", "Births by Age, Annual Totals", ""),
        ("Road deaths in March", "Road deaths in March", ""),
    ],
)
def test_a_place_is_read_from_the_title(tmp_path, title, name, place):
    series = read(tmp_path / "t.csv", f'"{title}"\nYear,Value\n2022,5\n2023,6\n').only
    assert (series.heading.name, list(series.figures)) == (name, [place])


def test_a_sheet_is_cited_and_its_title_gives_the_place(tmp_path):
    rows = [
        ["Table 1: Births, England and Wales, 2022 to 2023"],
        [],
        ["Year", "Births"],
        [2022, 6],
        [2023, 5],
    ]
    series = read(tmp_path / "births.xlsx", xlsx({"Table 1": rows})).only
    assert series.figures == {"England and Wales": {"2022": 6, "2023": 5}}
    assert cited(series.heading, "").location == "births.xlsx, sheet Table 1"


def test_an_export_that_a_spreadsheet_has_saved_again(tmp_path):
    linear = TABLES / "eurostat-linear.csv"
    turned = "\n".join(",".join(line.split(",")[::-1]) for line in linear.read_text().splitlines())
    assert (
        read(tmp_path / "a.csv", turned.replace("13.0", "１３．０")).only.figures == read(linear).only.figures
    )
    with_points = (TABLES / "bls.csv").read_text().replace(",2023,", ",2023.0,")
    assert read(tmp_path / "b.csv", with_points).only.figures == read(TABLES / "bls.csv").only.figures
