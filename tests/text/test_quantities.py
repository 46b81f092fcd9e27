import math
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.schemas import Quantity, SetupError
from claimstream.text.quantities import METHODS, load_quantity_finder

WEDNESDAY = date(2024, 6, 12)


@pytest.fixture(scope="module")
def finders():
    return {method: load_quantity_finder(method) for method in METHODS}


@pytest.fixture(scope="module")
def find(finders):
    return lambda text, day=None: finders["default"].find([text], [day])[0]


def marked(sentence):
    """The sentence without its brackets, and the words that were inside them."""
    return sentence.replace("[", "").replace("]", ""), sentence.partition("[")[2].partition("]")[0]


@pytest.mark.parametrize(
    ("sentence", "kind", "value", "more"),
    [
        ("It cost [$1.2bn].", "money", 1.2e9, {"currency": "USD", "precision": 1e8}),
        ("It cost [£350m] a week.", "money", 350e6, {"currency": "GBP", "per": "week"}),
        ("It cost [1.234,56 €].", "money", 1234.56, {"currency": "EUR", "precision": 0.01}),
        ("It cost [5 Mio. Euro].", "money", 5e6, {"currency": "EUR"}),
        ("It cost [Rs. 1,25,000].", "money", 125000, {"currency": "INR"}),
        ("It cost [₹2.5 lakh crore].", "money", 2.5e12, {"currency": "INR"}),
        ("It cost [$2-3,000].", "money", 2000, {"upper": 3000}),
        ("It drew [40-50,000] people.", "count", 40_000, {"upper": 50_000}),
        ("It drew [500-1,000] people.", "count", 500, {"upper": 1000}),
        ("It cost [$2-$3,000].", "money", 2, {"upper": 3000}),
        ("It has [1 to 10,000] members.", "count", 1, {"upper": 10_000}),
        ("It cost [SEK4,927 million].", "money", 4927e6, {"currency": "SEK"}),
        ("It cost [12bn NOK].", "money", 12e9, {"currency": "NOK"}),
        ("It cost [COP5bn].", "money", 5e9, {"currency": "COP"}),
        ("They told ALL [5 million] voters.", "count", 5e6, {}),
        ("It cost [N5bn].", "money", 5e9, {"currency": "NGN"}),
        ("It cost [A$4 million].", "money", 4e6, {"currency": "AUD"}),
        ("There is a [$5] fee.", "money", 5, {"currency": "USD"}),
        ("It cost [80 cents].", "money", 0.8, {"currency": "USD"}),
        ("It cost [$7 (million)].", "money", 7e6, {}),
        ("it cost [seven dollars and fifty cents]", "money", 7.5, {}),
        ("IT COST [ONE POINT TWO TRILLION DOLLARS]", "money", 1.2e12, {"precision": 1e11}),
        ("It cost [$5-10 billion].", "money", 5e9, {"upper": 1e10}),
        ("It cost [hundreds of millions of dollars].", "money", None, {"currency": "USD"}),
        ("They paid [three quarters of a million pounds].", "money", 750000, {"currency": "GBP"}),
        ("A [400-pound] bear escaped.", "measure", 400, {"unit": "pound"}),
        ("We counted [1,5 Mio].", "count", 1.5e6, {}),
        ("We helped [5 lakh] farmers.", "count", 5e5, {"counted": "farmers"}),
        ("We helped [1 crore 20 lakh] farmers.", "count", 1.2e7, {}),
        ("We made [half a million] new jobs.", "count", 5e5, {"counted": "new jobs"}),
        ("we made [two and a half million] jobs", "count", 2.5e6, {}),
        ("we built [one thousand two hundred and thirty four] homes", "count", 1234, {}),
        ("we built [a hundred and fifty thousand] homes", "count", 150000, {}),
        ("They sent [10 000] troops.", "count", 10000, {}),
        ("They sent [80.000] troops.", "count", 80000, {}),
        ("They sent [2000] troops.", "count", 2000, {}),
        ("Queue Grows As [5m] People Wait", "count", 5e6, {}),
        ("The wall is [5m] high.", "measure", 5, {"unit": "metre"}),
        ("They gave [100,000] COVID-19 vaccine doses.", "count", 1e5, {"counted": "COVID-19 vaccine doses"}),
        ("They gave Texas [300] jobs.", "count", 300, {}),
        ("He voted [94] times.", "count", 94, {"counted": "times"}),
        ("He raised taxes [11] times.", "count", 11, {"counted": "times"}),
        ("Prices rose [11 times].", "multiple", 11, {"direction": "up"}),
        ("He lost all [four] times that he ran.", "count", 4, {}),
        ("It is [four times] that of Spain.", "multiple", 4, {}),
        ("It costs us [$5].", "money", 5, {}),
        ("Some left and [2000] are missing.", "count", 2000, {}),
        ("Only [one] person came.", "count", 1, {}),
        ("It hit [between two and three million] people.", "count", 2e6, {"upper": 3e6}),
        ("It hit [500 to 2 million] people.", "count", 500, {"upper": 2e6}),
        ("It has [5] deaths per 100,000.", "count", 5, {"per": "100000"}),
        ("It hit [more than 300] towns.", "count", 300, {"bound": "more_than"}),
        ("It hit [no more than 300] towns.", "count", 300, {"bound": "at_most"}),
        ("It hit [300+] towns.", "count", 300, {"bound": "at_least"}),
        ("We talked about [three] bills.", "count", 3, {"bound": None}),
        ("[Nearly 40 per cent] of voters agree.", "percent", 40, {"bound": "nearly", "counted": "voters"}),
        ("It is [4.0%].", "percent", 4, {"precision": 0.1}),
        ("It is [-0,3 %].", "percent", -0.3, {}),
        ("It is [one tenth of one percent].", "percent", 0.1, {}),
        ("It is [５０％].", "percent", 50, {}),
        ("He raised taxes by [40%].", "percent", 40, {"direction": "up", "role": "change", "multiple": 1.4}),
        ("We saw [40%] fewer deaths.", "percent", 40, {"direction": "down", "multiple": 0.6}),
        ("Inflation went up to [9%].", "percent", 9, {"direction": "up", "role": "level", "bound": None}),
        ("They make up [9%] of the army.", "percent", 9, {"direction": None}),
        ("She raised [$2 million].", "money", 2e6, {"direction": None}),
        ("It fell [3 percentage points].", "percentage_points", 3, {"direction": "down", "multiple": None}),
        ("Rates rose [25 basis points].", "percentage_points", 0.25, {}),
        ("The Dow fell by [800] points.", "count", 800, {}),
        ("[One in five] children is poor.", "fraction", 0.2, {"counted": "children", "multiple": 0.2}),
        ("[3 out of every 4] agree.", "fraction", 0.75, {}),
        ("[Two-thirds] of it is gone.", "fraction", 2 / 3, {}),
        ("He wants a [third] term.", "ordinal", 3, {}),
        ("We came [21st].", "ordinal", 21, {}),
        ("We are [No. 1] in exports.", "ordinal", 1, {}),
        ("Rents [more than doubled].", "multiple", 2, {"bound": "more_than", "direction": "up"}),
        ("Crime was cut in [half].", "multiple", 0.5, {"direction": "down"}),
        ("It is [four times] smaller.", "multiple", 4, {"multiple": 0.25}),
        ("It is [10-20 times] higher.", "multiple", 10, {"upper": 20}),
        ("It was [-5°C].", "measure", -5, {"unit": "degree Celsius"}),
        ("We ship [2 million tonnes] of wheat a year.", "measure", 2e6, {"counted": "wheat", "per": "year"}),
        ("It took [a year and a half].", "duration", 1.5, {"unit": "year"}),
        ("It is spread over [ten years].", "duration", 10, {"bound": None}),
        ("A [13-year-old] won.", "duration", 13, {"unit": "year"}),
        ("It is for people aged [18 to 24].", "duration", 18, {"upper": 24, "unit": "year"}),
        ("It shuts at [8:30 pm].", "time", 20.5, {}),
        ("it began in [nineteen ninety five]", "date", 1995, {}),
        ("In [2019] prices soared.", "date", 2019, {}),
    ],
)
def test_reads(find, sentence, kind, value, more):
    text, span = marked(sentence)
    (quantity,) = find(text)
    assert (quantity.text, quantity.kind) == (span, kind)
    wanted = {"value": value, "upper": None} | more
    assert quantity.model_dump(include=set(wanted)) == pytest.approx(wanted)


@pytest.mark.parametrize(
    "text",
    [
        "COVID-19 is spread by 5G, like SARS-CoV-2 and H1N1.",
        "covid 19 cases and 5g towers and covid nineteen",
        "They planned 9/11 and watch us 24/7.",
        "Formula 1 drivers flew Air Force One, not a Boeing 737 or an F-35.",
        "Repeal Section 230, Article 370 and Public Law 92-313.",
        "The First Lady backs the Second Amendment and the 22nd Amendment.",
        "@user123 see https://example.com/2020/15 or bit.ly/3x9 or mail a1@example.org #Vote2024",
        "Call 555-123-4567 or call 911.",
        "1. Masks work 2. Vaccines work 3) Wash your hands",
        "A thread on masks (1/3)",
        "No one knows which one of them is the one who did it.",
        "One day you may march.",
        "First of all, he doubled down on a double standard.",
        "Vaccines cause autism.",
        "Version 1.2.3 of B.1.1.7",
        "9" * 400,
        "",
    ],
)
def test_leaves_alone(find, text):
    assert find(text, WEDNESDAY) == ()


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("last year", "2023-01-01", "2023-12-31"),
        ("last month", "2024-05-01", "2024-05-31"),
        ("last week", "2024-06-03", "2024-06-09"),
        ("yesterday", "2024-06-11", "2024-06-11"),
        ("on Monday", "2024-06-10", "2024-06-10"),
        ("last September", "2023-09-01", "2023-09-30"),
        ("on December 3", "2023-12-03", "2023-12-03"),
        ("two years ago", "2022-01-01", "2022-12-31"),
        ("in the past five years", "2019-06-12", "2024-06-12"),
    ],
)
def test_relative_dates_need_the_posts_date(find, words, start, end):
    figure, when = find(f"Prices rose 4% {words}.", WEDNESDAY)
    assert (str(when.period.start), str(when.period.end)) == (start, end)
    assert figure.period == when.period
    figure, when = find(f"Prices rose 4% {words}.")
    assert (figure.period.text, figure.period.start, figure.period.end) == (when.text, None, None)


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("Feb. 2020", "2020-02-01", "2020-02-29"),
        ("the 4th of July, 2021", "2021-07-04", "2021-07-04"),
        ("25/12/2020", "2020-12-25", "2020-12-25"),
        ("04.03.2021", "2021-03-04", "2021-03-04"),
        ("3/4/2021", "None", "None"),
        ("February 30, 2021", "None", "None"),
        ("2019-20", "2019-01-01", "2020-12-31"),
        ("between March and May 2020", "2020-03-01", "2020-05-31"),
        ("Q3 2023", "2023-07-01", "2023-09-30"),
        ("the 1990s", "1990-01-01", "1999-12-31"),
        ("65 million years ago", "None", "None"),
    ],
)
def test_dates_have_their_days_or_none(find, words, start, end):
    (when,) = find(f"It happened {words}.", WEDNESDAY)
    assert (when.kind, str(when.period.start), str(when.period.end)) == ("date", start, end)


@pytest.mark.parametrize(
    "text", ["It was 3% in 2010 and 5% in 2020.", "In 2010 it was 3%, and in 2020 it was 5%."]
)
def test_each_figure_takes_its_own_date(find, text):
    assert [(q.value, q.period.start.year) for q in find(text) if q.kind == "percent"] == [
        (3, 2010),
        (5, 2020),
    ]


def test_since_leaves_the_period_open_but_does_not_date_a_record(find):
    period = find("Pay is up 5% since 2010.")[0].period
    assert (period.text, period.start, period.end) == ("since 2010", date(2010, 1, 1), None)
    assert find("Inflation is 9%, the highest since 1981.")[0].period is None


def test_a_move_is_two_figures_that_share_scale_and_unit(find):
    found = find("Debt went from 8 to 4.5 billion euros.")
    assert [(q.value, q.currency, q.role, q.direction) for q in found] == [
        (8e9, "EUR", "baseline", "down"),
        (4.5e9, "EUR", "level", "down"),
    ]


def test_a_list_shares_its_last_unit(find):
    assert [q.kind for q in find("Lenders charge 30, 40 or even 90 percent, or 3, 4, 5 percent.")][-3:] == [
        "percent"
    ] * 3


def test_a_datetime_serves_as_the_date(find):
    assert find("today", datetime(2024, 6, 12, 9, tzinfo=UTC))[0].period.start == WEDNESDAY


def test_q2fc_joins_patterns_entities_and_words_of_change(finders):
    (found,) = finders["q2fc"].find(["Exports increased by more than 40% last year, and then doubled."])
    assert [(q.text, q.kind, q.value) for q in found] == [
        ("increased", "change", None),
        ("more than 40%", "percent", 40),
        ("last year", "date", None),
        ("doubled", "multiple", 2),
    ]


def test_results_depend_on_neither_batch_nor_thread(finders):
    finder = finders["default"]
    texts = ["Apollo 8 flew.", "We lost 300 good jobs.", "No figure.", "Two of the dams broke."] * 3
    with ThreadPoolExecutor(4) as threads:
        singly = list(threads.map(lambda text: finder.find([text])[0], texts))
    assert singly == finder.find(texts)


def test_an_unknown_method_lists_the_choices():
    with pytest.raises(SetupError, match="default, q2fc"):
        load_quantity_finder("regex")


PIECES = """0 1 5 31 000 2020 1,5 1.000 999999999999999999999999 - / : . , % $ € ½ ² 👩‍🔬 İ \ud800
    and to of a in from between ago times per half million crore years last first may more than"""
numeric_texts = st.lists(st.sampled_from([*PIECES.split(), *" " * 25, "\n"]), max_size=30).map("".join)


@pytest.mark.parametrize("method", METHODS)
@given(texts=st.lists(numeric_texts | st.text(), max_size=4), day=st.none() | st.dates())
def test_quantities_are_ordered_slices_with_finite_values(finders, method, texts, day):
    for text, found in zip(texts, finders[method].find(texts, [day] * len(texts)), strict=True):
        reached = 0
        for quantity in found:
            assert reached <= quantity.start < quantity.end
            assert quantity.text == text[quantity.start : quantity.end]
            numbers = (quantity.value, quantity.upper, quantity.precision, quantity.multiple)
            assert all(number is None or math.isfinite(number) for number in numbers)
            assert quantity.upper is None or quantity.value <= quantity.upper
            assert Quantity.model_validate_json(quantity.model_dump_json()) == quantity
            reached = quantity.end
