"""The 325 World Development Indicators of the development data, as series."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from claimstream.evidence.importers.series.publishers import world_bank_heading
from claimstream.evidence.statistics.places import place_key
from claimstream.evidence.statistics.series import Series


def indicators(folder: Path) -> Iterator[Series]:
    with gzip.open(folder / "places.jsonl.gz") as lines:
        places = {row["id"]: place_key(row["names"][0], row["id"]) for row in map(json.loads, lines)}
    with gzip.open(folder / "indicators.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            heading = world_bank_heading(row["id"], row["name"].strip(), "2026-07-01")
            figures = {
                places.get(place, place): {
                    str(year): value
                    for year, value in enumerate(each["values"], each["from"])
                    if value is not None
                }
                for place, each in row["series"].items()
            }
            yield Series(
                heading=heading.model_copy(update={"definition": row["definition"]}), figures=figures
            )
