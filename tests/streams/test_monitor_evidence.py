"""Adding evidence and searching stored claims from Python."""

import pytest

from claimstream.schemas import BadRecordError, Evidence
from tests.support.monitors import monitor_with

MYTH = "The Great Wall of China is visible from the Moon, 384,000 km away."


def test_new_evidence_revises_a_stored_claim_which_a_search_finds(tmp_path):
    records = [{"claim": MYTH, "rating": "False"}, {"title": "No text"}, Evidence(id="a", text="Owls hoot.")]
    with monitor_with(tmp_path, verdict_methods="fact-check") as monitor:
        assert [each.verdict for each in monitor.watch([{"text": MYTH, "speaker": "Roe"}])] == ["unverified"]
        added = monitor.add_evidence(records)
        assert (added.collection, added.added, added.rejected[0][:9]) == ("python", 2, "record 2:")
        assert monitor.add_evidence(iter(records)).unchanged == 2
        found = monitor.search("wall moon", verdict="refuted", speaker="Roe", since="2020-01-01")
        assert [each.text for each in found] == [MYTH]
        assert monitor.search("owls") == monitor.search(verdict="supported") == []
        with pytest.raises(BadRecordError):
            monitor.search(verdict="false")

        (notes := tmp_path / "notes.txt").write_text("Canberra is the capital of Australia.")
        assert monitor.add_evidence(notes, collection="notes").added == 1
        assert "no such file" in monitor.add_evidence(str(tmp_path / "missing.csv")).rejected[0]
        with pytest.raises(TypeError):
            monitor.add_evidence(records[0])
