"""Other languages and scripts in the terminal."""

import csv
import io
import json

import pytest
from rich.console import Console

from claimstream.claims.narratives.counting import recount
from claimstream.cli.display import show_verdict
from claimstream.services.integrity import discard_damaged_copy
from claimstream.store.narratives import NARRATIVES
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from tests.support.languages import CHECKS, SAID, inheriting
from tests.support.search_samples import verdict


def shown(each, **options):
    console = Console(file=io.StringIO(), color_system=None, **options)
    show_verdict(console, each)
    return console.file.getvalue()


def test_a_verdict_names_the_language_of_each_text_unless_all_is_english():
    spanish = shown(verdict("a", **inheriting("es")))
    assert f"{SAID['es']}\n▌ Language  Spanish\n" in spanish
    assert f"Rated False, in English: “{CHECKS['en'].text}”" in spanish
    english = shown(verdict("a", **inheriting("en", "ar")))
    assert "Language  English" in english
    assert f", in Arabic:\n▌           “{CHECKS['ar'].text}”\n" in english
    assert "English" not in shown(verdict("a", **inheriting("en")))


@pytest.mark.parametrize("lang", ["ar", "hi"])
def test_wrapping_keeps_every_word_with_its_marks_and_joiners(lang):
    words = shown(verdict("a", **inheriting(lang)), force_terminal=True, width=24).replace("▌", "").split()
    assert " ".join(SAID[lang].split()) in " ".join(words)


def test_exports_and_narratives_are_filtered_by_language(run):
    stories = {"en": "one", "es": "one", "ar": "two", "hi": "two"}
    verdicts = [verdict(lang, lang, narrative_id=stories[lang], **inheriting(lang)) for lang in SAID]
    with Resources(load_settings()) as resources:
        resources.store.put_verdicts(verdicts)
        recount(
            resources.store,
            resources.repository(NARRATIVES),
            {each.narrative_id: [each] for each in verdicts},
        )

    (row,) = csv.DictReader(run("export", "--language", "HI").stdout.splitlines())
    assert (row["text"], row["lang"], row["evidence_lang"]) == (SAID["hi"], "hi", "en")
    asked = ("export", "--language", "ar", "--include-automatic", "--format")
    (review,) = json.loads(run(*asked, "claimreview").stdout)
    assert (review["claimReviewed"], review["inLanguage"]) == (SAID["ar"], "ar")
    assert json.loads(run(*asked, "jsonl").stdout)["text"] == SAID["ar"]
    assert [row["id"] for row in run.json("narratives", "--language", "es")] == ["one"]
    assert "1 post in Spanish" in run("narratives", "--language", "es").stdout
    assert "two-letter code" in run("narratives", "--language", "Spanish", expect=2).stderr


def test_turning_a_language_on_indexes_the_fact_checks_once_and_says_so(run, tmp_path, monkeypatch):
    checks = ["The moon is made of green cheese.", "El gobierno ha prohibido las bicicletas en las ciudades."]
    (tmp_path / "checks.csv").write_text(
        "claim,rating\n" + "".join(f"{each},False\n" for each in checks), "utf-8"
    )
    assert "languages" not in run("evidence", "add", "checks.csv").stderr.replace(str(tmp_path), "")
    monkeypatch.setenv("CLAIMSTREAM_LANGUAGES", "en,es")
    search = ("evidence", "search", "cycling is banned in towns", "--limit", 1, "--json")
    first = run(*search)
    assert "other languages: 0 of 2" in first.stderr
    assert json.loads(first.stdout)["lang"] == "es"
    assert run(*search).stderr == ""

    (tmp_path / "home/multilingual/fact-checks/evidence.db").write_bytes(b"damaged" * 1_000)
    assert discard_damaged_copy(tmp_path / "home")
    assert "Indexed 2 fact-checks" in run("evidence", "reindex").stderr
    assert not discard_damaged_copy(tmp_path / "home")
