import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.evidence.embedded import EmbeddedIndex
from claimstream.evidence.index import Candidates
from claimstream.evidence.ingest import add_evidence
from claimstream.evidence.retrieval import Retriever, fuse
from claimstream.models.encoder import Encoder
from claimstream.schemas import Evidence, SetupError
from claimstream.text.words import MAX_QUERY_TERMS, query_terms, terms
from tests.support.search_samples import WordEncoder, entry, vector_of


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("The taxes were RAISED", "tax raise"),
        ("Biden’s café doesn't close", "biden cafe close"),
        ("U.S.A. and the U.K.", "usa uk"),
        ("1,200,000 or 3.5%", "1200000 3.5 percent"),
        ("#ClimateChange @CDCDirector https://example.org/a?b", "climate change cdc director"),
        ("𝐯𝐚𝐜\u200bcines", "vaccine"),
    ],
)
def test_ways_of_writing_the_same_words(text, same):
    assert terms(text) == terms(same)
    assert len(terms(text)) == len(same.split())


@given(st.text(st.characters()))
def test_terms_are_plain_words(text):
    found = query_terms(text)
    assert len(set(found)) == len(found) <= MAX_QUERY_TERMS
    assert all(term.replace(".", "").isalnum() for term in found)


def test_ranks_are_fused_and_every_hit_has_its_cosine():
    both, words, meaning = entry("both", "red"), entry("words", "blue"), entry("meaning", "red sky")
    query = vector_of("red sky")
    hits = fuse(Candidates([(words, 9.0), (both, 4.0)], [(meaning, 1.0), (both, 0.7)]), query)
    assert [(hit.entry.key, hit.bm25) for hit in hits] == [("both", 4.0), ("meaning", 0.0), ("words", 9.0)]
    assert [hit.score for hit in hits] == pytest.approx([2 / 62, 1 / 61, 1 / 61])
    assert hits[2].cosine == pytest.approx(words.vector @ query, abs=1e-6)


def test_the_real_encoder_finds_a_paraphrase_and_words_find_a_name(tmp_path):
    index, encoder = EmbeddedIndex(tmp_path), Encoder()
    claims = ["Physicians earn more than teachers.", "The moon is hollow.", "A bridge fell down."]
    documents = [Evidence(id=str(n), text=text, rating="False") for n, text in enumerate(claims)]
    documents.append(Evidence(id="3", text="Wind farms kill whales.", rating="False", claimant="Zorblatt"))
    add_evidence(index, encoder, documents, "checks")
    retriever = Retriever(index, encoder)
    queries = ["Doctors are paid better than school staff", "Zorblatt"]
    together = retriever.search(queries, 1, fact_checks=True)
    assert [(hit.entry.evidence.id, hit.bm25 > 0) for (hit,) in together] == [("0", False), ("3", True)]
    ((alone,),) = retriever.search(queries[:1], 1, fact_checks=True)
    assert alone.cosine == together[0][0].cosine
    with pytest.raises(SetupError, match="indexed with the encoder"):
        Retriever(index, WordEncoder()).search(queries, 1, fact_checks=True)
