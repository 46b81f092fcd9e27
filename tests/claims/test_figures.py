import pytest

from claimstream.claims.figures import allows, are_the_same, could_both_hold, overlaps
from claimstream.text.quantities import load_quantity_finder


@pytest.fixture(scope="module")
def read():
    finder = load_quantity_finder()
    return lambda *texts: [found[0] for found in finder.find(texts)]


@pytest.mark.parametrize(
    ("stated", "actual", "is_fair"),
    [
        ("14%", "14.1%", True),
        ("14.5%", "14.1%", False),
        ("about 50 people", "53 people", True),
        ("more than 40%", "90%", True),
        ("more than 40%", "30%", False),
        ("37 million people", "36,991,981 people", True),
        ("100 jobs", "140 jobs", False),
        ("a trillion dollars", "$551 billion", False),
        ("a million births", "591,072 births", False),
        ("a million births", "1,400,000 births", False),
        ("a million births", "1,030,000 births", True),
        ("2%", "2.4%", True),
        ("4.0%", "4.2%", False),
        ("under 4%", "4.3%", False),
        ("nearly 20%", "21.5%", False),
        ("one in five", "20%", True),
        ("3 percentage points", "3%", False),
        ("$5 million", "£5 million", False),
        ("prices rose by 5%", "prices fell by 5%", False),
    ],
)
def test_tolerance_follows_the_speaker(read, stated, actual, is_fair):
    assert allows(*read(stated, actual)) is is_fair


def test_a_loose_rounding_is_neither_fair_nor_false(read):
    assert not allows(*read("2 million people", "2,300,000 people"))
    assert could_both_hold(*read("2 million people", "2,300,000 people"))
    assert not could_both_hold(*read("a million births", "591,072 births"))
    assert not could_both_hold(*read("3 goals", "4 goals"))
    assert not could_both_hold(*read("10 goals", "11 goals"))


def test_a_rating_passes_only_to_the_same_figure(read):
    assert are_the_same(*read("$4bn", "4 billion dollars"))
    assert not are_the_same(*read("more than 40%", "90%"))
    assert not are_the_same(*read("more than 40%", "less than 40%"))


def test_a_day_lies_within_its_year(read):
    assert overlaps(*read("in 1969", "on 20 July 1969"))
    assert not overlaps(*read("in June 1969", "on 20 July 1969"))
