"""The second index of fact-checks follows the first, on every back end."""

import shutil
import threading

import pytest

from claimstream.evidence import multilingual
from claimstream.evidence.ingest import add_evidence
from claimstream.schemas import Evidence
from claimstream.services.backup.restoring import restore
from claimstream.services.backup.saving import back_up
from claimstream.services.integrity import lost_parts
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from tests.support.search_samples import WordEncoder, vector_of

CHECKS = [
    Evidence(id="es", text="Las vacunas contra la gripe llevan microchips para vigilarnos", rating="Falso"),
    Evidence(id="hi", text="सरकार सभी छात्रों को मुफ्त लैपटॉप दे रही है", rating="False"),
    Evidence(id="en", text="Sharks were swimming on the flooded motorway", rating="False"),
]
PASSAGE = Evidence(id="passage", text="Canberra is the capital of Australia.")


@pytest.fixture
def process(back_end, tmp_path):
    """Opens the same home anew, with encoders that note what they are given."""

    def opened(languages="en,es,hi", encoder="many", dimensions=384):
        settings = load_settings(home=tmp_path / "home", languages=languages, **back_end.settings())
        resources = back_end.enter_context(Resources(settings))
        resources.encoder, resources.multilingual_encoder = WordEncoder(), WordEncoder(encoder, dimensions)
        return resources

    return opened


def add(resources, documents, collection="first"):
    add_evidence(resources.index, resources.encoder, documents, collection)


def held(resources):
    resources.multilingual_index.catch_up()
    entries = resources.multilingual_index.checked_claims()
    return {entry.evidence.id: (entry.evidence.lang, entry.collection) for entry in entries}


def by_words(resources, text, lang):
    [hits] = resources.multilingual_index.search([(text, lang)], vector_of(text)[None], 5)
    return [hit.entry.evidence.id for hit in hits if hit.bm25]


def test_english_alone_makes_nothing_and_turning_a_language_on_indexes_the_fact_checks(process, tmp_path):
    alone = process("en")
    add(alone, [*CHECKS, PASSAGE, Evidence(id="ru", text="Вакцина содержит микрочипы", rating="False")])
    assert alone.multilingual_index is None
    assert not (tmp_path / "home" / "multilingual").exists()

    resources, progress = process(), []
    assert resources.multilingual_index.catch_up(lambda *step: progress.append(step)) == 3
    assert progress == [(0, 4), (4, 4)]
    assert held(resources) == {lang: (lang, "first") for lang in ("es", "hi", "en")}
    assert by_words(resources, "una vacuna", "es") == ["es"]
    assert by_words(resources, "छात्र", "hi") == ["hi"]
    assert process().multilingual_index.catch_up() == 0


def test_it_follows_what_an_english_process_adds_changes_and_removes(process):
    alone, resources = process("en"), process()
    add(alone, CHECKS[1:])
    assert by_words(resources, "vacuna", "es") == []
    add(alone, CHECKS[:1], "second")
    assert by_words(resources, "vacuna", "es") == ["es"]

    add(alone, [CHECKS[0].model_copy(update={"rating": "Verdadero"})], "second")
    alone.index.remove_collection("first")
    add(alone, CHECKS[2:], "third")
    assert held(resources) == {"es": ("es", "second"), "en": ("en", "third")}
    ratings = {entry.evidence.rating for entry in resources.multilingual_index.checked_claims()}
    assert ratings == {"Verdadero", "False"}


def test_a_stopped_run_resumes_and_two_processes_end_with_one_copy(process, monkeypatch):
    monkeypatch.setattr(multilingual, "_AT_ONCE", 2)
    add(process("en"), [CHECKS[0].model_copy(update={"id": f"{n}", "publisher": f"{n}"}) for n in range(8)])

    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        process().multilingual_index.catch_up(stop)
    both, totals = [process(), process()], []
    threads = [
        threading.Thread(
            target=each.multilingual_index.catch_up, args=[lambda _, total: totals.append(total)]
        )
        for each in both
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert max(totals) == 6
    assert [len(list(each.multilingual_index.checked_claims())) for each in both] == [8, 8]


def test_a_backup_leaves_it_out_and_it_follows_a_restore(process, back_end, tmp_path):
    resources = process()
    add(resources, CHECKS[:2])
    held(resources)
    assert sum(back_up(resources, tmp_path / "backup").values()) == 2
    add(resources, CHECKS[2:])
    resources.index.remove([entry.key for entry in resources.index.with_ids(["es"])])
    assert held(resources).keys() == {"hi", "en"}
    resources.close()

    restore(process("en").settings, tmp_path / "backup", replace=True)
    restored = process()
    assert held(restored).keys() == {"es", "hi"}
    assert restored.multilingual_encoder.seen == [CHECKS[0].text]


def test_it_is_made_again_if_it_is_deleted_or_its_encoder_changes(process, tmp_path):
    resources = process()
    add(resources, CHECKS)
    held(resources)
    if connection := resources.search_connection:
        [name] = connection.request("GET", f"/{connection.prefix}-multilingual/_alias")
        connection.request("DELETE", f"/{name}")
    resources.close()
    shutil.rmtree(tmp_path / "home" / "multilingual", ignore_errors=True)
    assert lost_parts(process()) == []
    assert process().multilingual_index.catch_up() == 3

    other = process(encoder="smaller", dimensions=64)
    assert other.multilingual_index.catch_up() == 3
    assert {len(entry.vector) for entry in other.multilingual_index.checked_claims()} == {64}
    other.index.reindex(WordEncoder("another"))
    assert other.multilingual_index.catch_up() == 0


def test_a_search_without_vectors_is_by_words_alone(back_end):
    index = back_end.index()
    add_evidence(index, WordEncoder(), [*CHECKS, PASSAGE], "first")
    found, missed = index.search(["capitals", "sharks"], None, 5, fact_checks=False)
    assert [entry.evidence.id for entry, _ in found.by_words] == ["passage"]
    assert found.by_meaning == missed.by_words == []
