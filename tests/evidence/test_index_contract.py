"""What every back end of the evidence index must do."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from claimstream.evidence.index import Collection
from claimstream.evidence.ingest import add_evidence
from claimstream.schemas import Evidence, SetupError
from tests.support.search_samples import WordEncoder, entry, find, keys, vector_of


def test_an_empty_index_finds_nothing(back_end):
    index = back_end.index()
    for fact_checks in (True, False):
        found = find(index, "taxes", fact_checks=fact_checks)
        assert (found.by_words, found.by_meaning) == ([], [])
    assert index.search([], np.empty((0, 384), np.float32), 5, fact_checks=True) == []
    assert (
        index.collections()
        == index.with_ids(["1"])
        == index.with_ids([])
        == list(index.checked_claims())
        == []
    )
    assert index.remove(["1"]) == index.remove([]) == index.remove_collection("first") == 0


def test_entries_come_back_whole_and_each_kind_is_searched_apart(back_end):
    index = back_end.index()
    fields = {"title": "Moon 🌙", "summary": "Astronauts disagree", "claimant": "Wallace", "date": "1989"}
    check = entry("c", "It is made of cheese", id="007 " * 10_000, rating="False", **fields)
    index.put([check, entry("p", "Cheese is made of milk")])

    (stored,) = index.with_ids([check.evidence.id, "007"])
    assert (stored.key, stored.collection, stored.evidence) == ("c", "first", check.evidence)
    assert np.array_equal(stored.vector, check.vector)
    assert [each.key for each in index.checked_claims()] == ["c"]
    for word in ("moons", "cheese", "astronaut", "WALLACE"):
        assert keys(find(index, word, fact_checks=True).by_words) == ["c"]
    found = find(index, "cheese moon")
    assert keys(found.by_words) == keys(found.by_meaning) == ["p"]


def test_scores_are_bm25_and_exact_cosines(back_end):
    index = back_end.index()
    texts = {"a": "river flood flood", "b": "river bank money loan vault", "c": "desert sand"}
    index.put([*(entry(*pair) for pair in texts.items()), entry("x", "flood river", rating="True")])

    def bm25(documents_with_term, count, length):
        rarity = math.log(1 + (3 - documents_with_term + 0.5) / (documents_with_term + 0.5))
        return rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / (10 / 3)))

    found = find(index, "river flood")
    assert keys(found.by_words) == ["a", "b"]
    expected = [bm25(2, 1, 3) + bm25(1, 2, 3), bm25(2, 1, 5)]
    assert [score for _, score in found.by_words] == pytest.approx(expected, abs=2e-4)
    assert keys(found.by_meaning) == ["a", "b", "c"]
    expected = [vector_of(text) @ vector_of("river flood") for text in texts.values()]
    assert [score for _, score in found.by_meaning] == pytest.approx(expected, abs=2e-6)


def test_ties_are_in_order_of_key(back_end):
    index = back_end.index()
    index.put([entry(f"{n:02}", f"rain number{n}") for n in reversed(range(40))])
    index.put([entry(f"twin{n}", "snow") for n in (4, 2, 5, 1, 3)])
    assert keys(find(index, "rain", k=3).by_words) == ["00", "01", "02"]
    assert keys(find(index, "snow", k=2).by_meaning) == ["twin1", "twin2"]


def test_a_query_is_never_syntax(back_end):
    index = back_end.index()
    index.put([entry("a", "taxes rose"), entry("b", "prices fell")])
    long = "taxes " + " ".join(f"word{n}" for n in range(3_000))
    queries = [
        '"taxes',
        "NOT taxes",
        "-taxes",
        "terms:taxes OR *",
        "taxes~2^9 ([{",
        "taxes\n\x00\ud800\\",
        long,
    ]
    queries += ["*", "", "the of", "ta?es", "/.*/"]
    found = index.search(queries, WordEncoder().encode(queries), 5, fact_checks=False)
    assert [keys(each.by_words) for each in found] == [["a"]] * 7 + [[]] * 5


def test_changes_reach_another_reader(back_end):
    writer, reader = back_end.index(), back_end.index()
    revisions = [reader.revision()]

    def seen(query, **options):
        revisions.append(reader.revision())
        assert revisions[-1] == writer.revision()
        found = find(reader, query, **options)
        return keys(found.by_words), sorted(keys(found.by_meaning))

    writer.put([entry("a", "apples"), entry("b", "pears"), entry("c", "plums", "second*", rating="True")])
    assert seen("apples") == (["a"], ["a", "b"])
    assert reader.collections() == [Collection("first", 2, 0), Collection("second*", 0, 1)]
    writer.put([entry("a", "figs"), entry("a", "dates")])
    assert seen("apples figs") == ([], ["a", "b"])
    writer.put([entry("a", "dates", rating="False")])
    assert seen("dates") == ([], ["b"])
    assert writer.remove(["b", "b", "missing"]) == 1
    assert seen("pears") == ([], [])
    assert writer.remove_collection("*") == 0
    assert writer.remove_collection("second*") == 1
    assert seen("plums dates", fact_checks=True) == (["a"], ["a"])
    assert len(set(revisions)) == len(revisions)


def test_another_encoder_is_refused_until_the_index_is_empty(back_end):
    index = back_end.index()
    index.use_encoder("one", 384)
    index.put([entry("a", "apples")])
    back_end.index().use_encoder("one", 384)
    with pytest.raises(SetupError, match=r"encoder one.*two"):
        back_end.index().use_encoder("two", 384)
    index.remove(["a"])
    back_end.index().use_encoder("two", 384)


def test_an_import_of_several_pages_is_whole_and_repeatable(back_end):
    index, encoder = back_end.index(), WordEncoder()
    documents = [Evidence(id=str(n), text=f"claim{n}", rating="False") for n in range(1_050)]
    assert add_evidence(index, encoder, documents, "checks") == (1_050, 0, 0)
    documents[7] = Evidence(id="7", text="claim7", rating="True")
    assert add_evidence(index, encoder, documents, "checks") == (0, 1, 1_049)
    assert (
        sorted((each.evidence for each in index.checked_claims()), key=lambda each: int(each.id)) == documents
    )
    assert len(encoder.seen) == 1_050


def test_threads_share_one_index(back_end):
    index = back_end.index()

    def write_then_find(n):
        index.put([entry(str(n), f"word{n}")])
        return keys(find(index, f"word{n}").by_words)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write_then_find, range(8))) == [[str(n)] for n in range(8)]
