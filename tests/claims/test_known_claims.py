"""The test of shared words that comes before the encoder, and the work that the cascade spares."""

import pytest

from claimstream.claims.word_overlap import WordOverlap
from claimstream.schemas import Evidence
from claimstream.text.words import terms
from tests.support.monitors import monitor_with

CHECKED = ["Sharks swam on a flooded motorway", "A senator banned rhubarb", "A senator sold a bridge"]


def overlap(words, text):
    return words.greatest(set(terms(text)))


def test_more_words_and_rarer_ones_make_a_greater_overlap():
    words = WordOverlap(CHECKED)
    texts = ["good morning", "senator sings", "rhubarb sings", "senator bans rhubarb"]
    overlaps = [overlap(words, text) for text in texts]
    assert overlaps[0] == 0 < overlaps[1] < overlaps[2] < overlaps[3]
    assert [words.shared(terms("senator bans sharks"), row) for row in range(3)] == [1, 2, 1]


def test_words_shared_with_two_texts_do_not_add_up():
    words = WordOverlap(CHECKED)
    assert overlap(words, "rhubarb bridge") < overlap(words, "sold bridge")


def test_a_refresh_gives_what_a_fresh_start_gives():
    later = [*CHECKED[1:], "Rhubarb cures a cold", "..."]
    refreshed, fresh = WordOverlap(later, WordOverlap(CHECKED)), WordOverlap(later)
    for text in ("sharks on the motorway", "rhubarb cures", "the senator and the sharks"):
        assert overlap(refreshed, text) == pytest.approx(overlap(fresh, text))


def test_plain_chatter_never_reaches_the_encoder_and_a_checked_claim_is_encoded_once(tmp_path, monkeypatch):
    claim = "Wombats at the harbour were painted purple"
    evidence = [Evidence(id="paint", text=f"{claim} by tourists", rating="False")]
    with monitor_with(tmp_path, evidence, gate_threshold=1) as monitor:
        model, encoded = monitor.resources.encoder._vectors, []
        run = model._run
        monkeypatch.setattr(model, "_run", lambda texts: encoded.extend(texts) or run(texts))
        flagged = [each.text for each in monitor.watch(["omg so excited for brunch tomorrow", claim])]
    assert (flagged, encoded) == ([claim], [claim.lower()])


@pytest.mark.parametrize(("size", "hits"), [(0, 0), (2_000, 1)])
def test_the_repeat_cache_can_be_turned_off(tmp_path, size, hits):
    with monitor_with(tmp_path, repeat_cache=size) as monitor:
        first, second = (monitor.check("The tax on fuel rose by 40%.") for _ in range(2))
        assert (monitor._verify.cache_hits, first.explanation) == (hits, second.explanation)
