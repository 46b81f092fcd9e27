"""Made-up figures in the World Bank's shapes, and the statistics method's verdicts."""

from datetime import UTC, datetime
from types import SimpleNamespace

from claimstream.evidence.statistics.places import place_name
from claimstream.schemas import Claim
from claimstream.verification.finding import Case
from claimstream.verification.methods.statistics.method import Statistics


def world_bank_csv(code, name, figures, date="2025-04-15"):
    years = sorted({year for each in figures.values() for year in each})
    rows = [
        ["Data Source", "World Development Indicators"],
        [],
        ["Last Updated Date", date],
        [],
        ["Country Name", "Country Code", "Indicator Name", "Indicator Code", *years],
        *(
            [place_name(place), place, name, code, *(each.get(year, "") for year in years)]
            for place, each in figures.items()
        ),
    ]
    return "\ufeff" + "".join("".join(f'"{cell}",' for cell in row) + "\r\n" for row in rows)


def world_bank_page(code, name, figures, page=1, per_page=1000):
    rows = [
        {
            "indicator": {"id": code, "value": name},
            "country": {"id": place[:2], "value": place_name(place)},
            "countryiso3code": place,
            "date": year,
            "value": value,
            "unit": "",
            "decimal": 1,
        }
        for place, each in figures.items()
        for year, value in {"2030": None, **each}.items()
    ]
    paging = {
        "page": page,
        "pages": str(-(-len(rows) // per_page)),
        "per_page": str(per_page),
        "total": len(rows),
    }
    return [paging | {"lastupdated": "2025-04-15"}, rows[(page - 1) * per_page : page * per_page]]


def decide(method, text, year=2024, **fields):
    fields.setdefault("posted_at", year and datetime(year, 6, 10, tzinfo=UTC))
    claim = Claim(id="1", post_id="1", post_key="1", text=text, **fields)
    return method.decide([Case(claim, (), ())])[0]


def label(*arguments, **fields):
    finding = decide(*arguments, **fields)
    return finding.label if finding else "unverified"


def with_index(method, index):
    resources = method._dependencies
    return Statistics(
        SimpleNamespace(index=index, encoder=resources.encoder, entailment=resources.entailment)
    )
