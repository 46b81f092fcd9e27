from types import SimpleNamespace

import pytest

from claimstream.inputs.readers import read_posts
from claimstream.inputs.row_numbers import FILE_NAME, kept_apart
from claimstream.schemas import SetupError

MAY = "id,text\n1,Rents rose.\n2,Crime fell.\n3,Taxes doubled.\n"
JUNE = "id,text\n1,Wages rose.\n2,Prices fell.\n"
FIRST_KEYS = ["post:1", "post:2", "post:3"]


@pytest.fixture
def keys(tmp_path):
    def keys(name, content, stored=None):
        path = tmp_path / name
        path.write_text(content)
        return [post.key for post in kept_apart(read_posts(path), path, tmp_path / "home", stored)]

    return keys


@pytest.mark.parametrize("name", ["june.csv", "may.csv"])
def test_files_that_both_number_from_1_are_kept_apart(keys, name):
    assert keys("may.csv", MAY) == FIRST_KEYS
    assert set(keys(name, JUNE)).isdisjoint(FIRST_KEYS)


def test_a_file_keeps_its_keys_when_renamed_saved_again_or_edited(keys):
    keys("may.csv", MAY)
    june = keys("june.csv", JUNE)
    assert keys("copy.jsonl", '{"id": 1, "text": "Wages rose."}\n{"id": 2, "text": "Prices fell."}') == june
    assert keys("june.csv", JUNE.replace("Wages", "Pensions") + "3,More.\n")[:2] == june
    assert keys("may (2).csv", MAY.replace("Rents", "Fares")) == FIRST_KEYS


def test_a_deletion_reaches_its_own_file_and_blocks_no_later_one(keys):
    assert keys("gone.jsonl", '{"id": 1, "event": "delete"}') == ["post:1"]
    created, _, deleted = keys("june.csv", "id,text,event\n1,Wages rose.,\n2,Prices fell.,\n1,,delete\n")
    assert created == deleted != "post:1"


def test_a_file_of_changes_alone_reaches_the_plain_keys(keys):
    keys("may.csv", MAY)
    assert keys("changes.csv", "id,text,event\n1,,delete\n2,Crime rose.,edit\n") == FIRST_KEYS[:2]
    assert keys("may.csv", MAY) == FIRST_KEYS


def test_ids_that_go_on_or_are_long_keep_their_keys(keys):
    keys("may.csv", MAY)
    assert keys("more.csv", "id,text\n4,Fares rose.\n") == ["post:4"]
    assert keys("a.csv", "id,text\n88231907,One.\n") == keys("b.csv", "id,text\n88231907,Two.\n")


def test_verdicts_stored_by_an_earlier_release_stay_with_their_file(keys):
    def stored(_):
        return [SimpleNamespace(post_key="post:1", text="Rents rose.")]

    assert set(keys("june.csv", JUNE, stored)).isdisjoint(FIRST_KEYS)
    assert keys("may.csv", MAY, stored) == FIRST_KEYS


def test_a_damaged_note_is_named(keys, tmp_path):
    keys("may.csv", MAY)
    (tmp_path / "home" / FILE_NAME).write_text("{")
    with pytest.raises(SetupError, match=FILE_NAME):
        keys("june.csv", JUNE)
