import gzip
import json
from itertools import islice

import pytest

from claimstream.text.language import is_english


@pytest.mark.parametrize("declared", [None, "en", "tr", "es"])
@pytest.mark.parametrize(
    "text",
    [
        "Vaccines cause autism",
        "lol ya gotta luv dis",
        "Zika virus hits Puerto Rico",
        "GDP up 3.2% in Q4 https://example.org/el-pib-de-la-zona #economía",
        "Las Vegas, Los Angeles ban fentanyl",
        "Protesters chanted 自由 outside the embassy on Monday",
        "😀😀",
    ],
)
def test_english_is_kept_whatever_is_declared(text, declared):
    assert is_english(text, declared)


@pytest.mark.parametrize("declared", [None, "en"])
@pytest.mark.parametrize(
    "text",
    [
        "El paro subió un 40% el año pasado",
        "Las vacunas causan autismo",
        "Die Arbeitslosigkeit ist um 40 Prozent gestiegen",
        "Was will er in Berlin? Das war so nicht geplant.",
        "Le chômage a doublé en deux ans",
        "Het was of is een groot probleem, we weten het niet",
        "失業率は40%上昇した @news https://example.org/a-long-english-link",
        "Безработица выросла вдвое",
    ],
)
def test_other_languages_are_set_aside(text, declared):
    assert not is_english(text, declared)


@pytest.mark.parametrize("name", ["tweets", "news_tweets"])
def test_hardly_any_chatter_is_set_aside(shared_data, name):
    with gzip.open(shared_data / "inputs" / "chatter" / f"{name}.jsonl.gz") as rows:
        texts = [json.loads(row)["text"] for row in islice(rows, 2000)]
    assert sum(not is_english(text, None) for text in texts) <= 4
