import pytest

from claimstream.files import AmbiguousDateError, day_comes_first, html_to_text, parse_date, unescape
from claimstream.schemas import BadRecordError


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2024-03-04", "2024-03-04T00:00"),
        ("2024-03-04T10:00:00+02:00", "2024-03-04T08:00"),
        ("2024-03-04 10:00:00 UTC", "2024-03-04T10:00"),
        ("Mon Mar 04 20:19:24 +0000 2024", "2024-03-04T20:19"),
        ("Mon, 4 Mar 2024 11:05:30 -0400", "2024-03-04T15:05"),
        ("March 4th, 2024 at 9 p.m. EST", "2024-03-05T02:00"),
        ("4 March 2024 10:00 GMT+2", "2024-03-04T08:00"),
        ("9:05 PM · Mar 4, 2024", "2024-03-04T21:05"),
        ("4-Mar-24", "2024-03-04T00:00"),
        ("3/14/2024 12:06 AM", "2024-03-14T00:06"),
        ("14/3/2024", "2024-03-14T00:00"),
        ("04.03.2024", "2024-03-04T00:00"),
        ("2024/03/04", "2024-03-04T00:00"),
        ("20240304", "2024-03-04T00:00"),
        ("Sept. 2024", "2024-09-01T00:00"),
        (45355, "2024-03-04T00:00"),
        (1709510400, "2024-03-04T00:00"),
        ("1709510400000", "2024-03-04T00:00"),
        (1709510400000000, "2024-03-04T00:00"),
    ],
)
def test_dates(written, moment):
    assert parse_date(written).isoformat(timespec="minutes") == moment + "+00:00"


def test_an_ambiguous_date_needs_its_order():
    with pytest.raises(AmbiguousDateError, match="03/04/2024"):
        parse_date("03/04/2024")
    assert parse_date("03/04/2024", day_first=day_comes_first(["03/04/2024", "25/12/2024"])).month == 4
    assert parse_date("03/04/2024", day_first=day_comes_first(["12/25/2024"])).month == 3
    assert day_comes_first(["12/25/2024", "25/12/2024"]) is None


@pytest.mark.parametrize("written", ["yesterday", "2024-02-30", "March 4", "12", True, [], "9" * 400])
def test_what_is_not_a_date_is_refused(written):
    with pytest.raises(BadRecordError, match="YYYY-MM-DD"):
        parse_date(written)


def test_html_becomes_what_a_reader_sees():
    page = (
        "<title>A &amp; B</title><style>p{}</style><p>One\n"
        "<b>tw</b>o<br>3 &lt; 4<![odd]><p>Next<script>x</script>"
    )
    assert html_to_text(page) == "One two\n3 < 4\n\nNext"


def test_a_tag_that_never_closes_is_text():
    assert html_to_text("<p>so a <b and <!-- c") == "so a <b and <!-- c"


def test_unescaping_spares_links():
    assert unescape("R&amp;D &#8217; ?a=1&copy=2 &notathing;") == "R&D ’ ?a=1&copy=2 &notathing;"
