import pytest

from claimstream.text.clauses import parse


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (
            "Finland joined NATO in 2023 and is in the EU.",
            ("Finland joined NATO in 2023", "Finland is in the EU"),
        ),
        (
            "The tower is in Paris and it was built in 1950.",
            ("The tower is in Paris", "The tower was built in 1950"),
        ),
        ("In 2019, prices fell and wages rose by 3%.", ("In 2019, prices fell", "In 2019, wages rose by 3%")),
        ("Smallpox is gone; polio is rare", ("Smallpox is gone", "polio is rare")),
        ("Acme bought Zenith and it was founded in 1916.", ("Acme bought Zenith", "it was founded in 1916")),
    ],
)
def test_each_clause_can_be_read_alone(text, clauses):
    assert parse(text).clauses == clauses


@pytest.mark.parametrize(
    "text",
    [
        "He said the tower is in Rome and it is 300 m tall.",
        "Norway has not joined the EU and adopted the euro.",
        "Taxes will rise or services will be cut.",
        "Cats and dogs are mammals.",
        "; ",
    ],
)
def test_what_is_not_claimed_by_itself_is_not_split_off(text):
    assert parse(text).clauses == (text,)
