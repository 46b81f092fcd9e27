"""A change of encoder, and passages that are indexed by their words alone."""

import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.evidence.index import OtherEncoderError
from claimstream.evidence.ingest import add_evidence
from claimstream.evidence.retrieval import Retriever
from claimstream.schemas import Evidence
from tests.support.search_samples import WordEncoder

DOCUMENTS = [Evidence(id=str(n), text=f"word{n} rain", rating="False" if n % 2 else None) for n in range(600)]


def first_hit(retriever, query, fact_checks=False):
    hit = retriever.search([query], 1, fact_checks=fact_checks)[0][0]
    return hit.entry.evidence.id, round(hit.cosine, 3)


def test_an_interrupted_reindex_leaves_the_index_in_use_and_is_resumed(back_end):
    index, old, new = back_end.index(), WordEncoder(), WordEncoder("small", 33)
    add_evidence(index, old, DOCUMENTS, "first")
    add_evidence(index, old, [Evidence(id="plain", text="only words")], "dump", words_only=True)
    running = Retriever(back_end.index(), old)
    with pytest.raises(OtherEncoderError, match=r"(?s)words \(384.*small \(33.*evidence reindex"):
        first_hit(Retriever(back_end.index(), new), "rain")

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        back_end.index().reindex(new, interrupt)
    assert 0 < len(new.seen) < len(DOCUMENTS)
    assert first_hit(running, "word4 rain") == ("4", 1)
    add_evidence(index, old, [Evidence(id="late", text="late snow")], "second")
    index.remove([each.key for each in index.with_ids([new.seen[0].split()[0].removeprefix("word")])])

    before, mark, progress = index.revision(), index.mark(), []
    assert back_end.index().reindex(new, lambda *pair: progress.append(pair)) == 600
    assert len(new.seen) == len(set(new.seen)) == 601
    assert progress[-1][0] == progress[-1][1]
    assert (index.encoding(), index.mark()) == (("small", 33), mark)
    assert index.revision() != before
    assert sum(each.passages + each.fact_checks for each in index.collections()) == 601
    retriever = Retriever(back_end.index(), new)
    assert first_hit(retriever, "late snow") == ("late", 1)
    assert first_hit(retriever, "only words") == ("plain", 1)
    assert first_hit(retriever, "word77 rain", fact_checks=True) == ("77", 1)
    with pytest.raises(OtherEncoderError):
        first_hit(running, "rain")
    assert back_end.index().reindex(new) == 0


def test_an_index_without_vectors_takes_any_encoder(back_end):
    add_evidence(back_end.index(), WordEncoder(), DOCUMENTS[:1], "dump", words_only=True)
    index, other = back_end.index(), WordEncoder("small", 16)
    add_evidence(index, other, DOCUMENTS[2:3], "first")
    assert [first_hit(Retriever(index, other), f"word{n} rain") for n in (0, 2)] == [("0", 1), ("2", 1)]


def test_only_the_hits_of_a_words_only_collection_are_encoded(back_end):
    index, encoder, documents = back_end.index(), WordEncoder(), DOCUMENTS[:10]
    assert add_evidence(index, encoder, documents, "dump", words_only=True) == (10, 0, 0)
    assert encoder.seen == [each.text for each in documents if each.is_fact_check]
    assert add_evidence(index, encoder, documents, "dump", words_only=True) == (0, 0, 10)
    retriever = Retriever(index, encoder)
    encoder.seen.clear()
    retriever.search(["word4"], 5, fact_checks=False)
    assert encoder.seen == ["word4", "word4 rain"]

    def ranking():
        hits = retriever.search(["word4 rain"], 5, fact_checks=False)[0]
        return [(hit.entry.key, hit.score, hit.cosine) for hit in hits]

    by_words_alone = ranking()
    assert add_evidence(index, encoder, documents, "dump") == (0, 5, 5)
    assert all(each.is_encoded for each in index.with_ids(["0", "4"]))
    assert ranking() == by_words_alone


def test_removals_are_recorded(back_end):
    index = back_end.index()
    add_evidence(index, WordEncoder(), DOCUMENTS[:1], "first")
    add_evidence(index, WordEncoder(), DOCUMENTS[1:3], "second")
    index.remove([each.key for each in index.with_ids(["1"])])
    index.remove_collection("first")
    assert back_end.index().removed(["0", "1", "2", "never"]) == {"0", "1"}


def test_the_command_moves_the_evidence_to_a_second_real_encoder(tmp_path):
    pytest.importorskip("sentence_transformers")
    (tmp_path / "notes.jsonl").write_text(
        '{"id": "cats", "text": "Cats sleep for most of the day."}\n'
        '{"id": "tax", "text": "The levy on earnings went up in April."}\n'
    )

    def run(*arguments, **env):
        return CliRunner().invoke(app, ["evidence", *arguments, "--home", str(tmp_path / "home")], env=env)

    other = {"CLAIMSTREAM_ENCODER": "sentence-transformers/all-mpnet-base-v2"}
    assert run("add", str(tmp_path / "notes.jsonl")).exit_code == 0
    assert "Encoded 2 items" in run("reindex", **other).stderr
    assert '"tax"' in run("search", "income tax rose", "-n", "1", "--json", **other).stdout
    refused = run("search", "income tax rose")
    assert refused.exit_code == 2
    assert "all-mpnet-base-v2 (768 dimensions)" in refused.stderr
    assert "all-MiniLM-L6-v2 (384 dimensions)" in refused.stderr
