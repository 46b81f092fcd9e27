import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.files import Fault, as_id, parse_json
from claimstream.files import json_values as module
from claimstream.files.json_text import MAX_DEPTH
from claimstream.files.lines import split_lines
from claimstream.schemas import BadRecordError

RECORDS = [{"id": n, "text": f'a "b" }} ] \\ {n}', "tags": [{"x": 1}, {"x": 2}]} for n in range(4)]


def read(text, **options):
    data = text.encode()
    chunks = (data[start : start + 65_536] for start in range(0, len(data), 65_536))
    return list(module.json_values(split_lines(chunks, "test"), **options))


def outline(text, **options):
    return [
        f"fault@{item.line}" if isinstance(item, Fault) else item.value["id"]
        for item in read(text, **options)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(map(json.dumps, RECORDS)),
        "".join(map(json.dumps, RECORDS)),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=0),
        json.dumps(RECORDS, indent="\t"),
        json.dumps(RECORDS[:2]) + "\n" + json.dumps(RECORDS[2:]),
        "window.YTD.tweets.part0 = " + json.dumps(RECORDS, indent=2) + ";",
        "```json\n// exported today\n" + json.dumps(RECORDS, indent=2) + "\n```",
    ],
    ids=range(9),
)
def test_every_layout_gives_the_same_values(text):
    assert [item.value for item in read(text)] == RECORDS


def test_values_know_their_lines():
    assert [item.line for item in read('[\n {"id": 1,\n  "a": 2},\n {"id": 2}\n]')] == [2, 4]


@pytest.mark.parametrize("cut", range(1, len(json.dumps(RECORDS[1]))))
def test_a_line_cut_anywhere_costs_only_itself(cut):
    lines = list(map(json.dumps, RECORDS))
    lines[1] = lines[1][:cut]
    assert outline("\n".join(lines)) == [0, "fault@2", 2, 3]
    assert read("\n".join(lines))[1].original.rstrip() == lines[1].encode().rstrip()


def test_each_broken_line_is_its_own_fault():
    assert outline('{"id": 0\nnot json\n[oops\n{"id": 1}') == ["fault@1", "fault@2", "fault@3", 1]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("broken", ['"id": oops', '"id": "1', '"id" 1'])
def test_a_broken_element_costs_only_itself(indent, broken):
    found = outline(json.dumps(RECORDS, indent=indent).replace('"id": 1', broken))
    assert found == [0, "fault@1" if indent is None else "fault@14", 2, 3]


def test_an_array_that_never_closes_is_reported():
    assert outline('[{"id": 0},\n{"id": 1},') == [0, 1, "fault@2"]


def test_an_array_on_one_huge_line_is_streamed():
    records = [{"id": n, "text": '\\"é' * (n % 700)} for n in range(1500)]
    assert [item.value for item in read(json.dumps(records))] == records


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 200_000])
def test_deep_nesting_is_refused_and_the_rest_goes_on(depth):
    fault, value = read('{"a":' * depth + "1" + "}" * depth + '\n{"id": 1}')
    assert "nested too deeply" in fault.cause
    assert value.value == {"id": 1}


def test_a_value_past_the_limit_is_refused_unless_it_wraps_a_list(monkeypatch):
    monkeypatch.setattr(module, "MAX_VALUE_CHARS", 200)
    text = json.dumps({"posts": RECORDS, "next": None}, indent=1) + '\n{"id": 9}'
    assert outline(text) == ["fault@1", 9]
    assert outline(text, unwrap=["posts"]) == [0, 1, 2, 3, 9]


def test_a_long_message_may_have_its_first_accent_late():
    assert parse_json(json.dumps(["x" * 300_000, "é"], ensure_ascii=False).encode())[1] == "é"


def test_values_are_exact_and_safe():
    value = parse_json(rb'{"id": 1234567890123456789012, "a": NaN, "text": "x\u0000\ud83d"}')
    assert value == {"id": 1234567890123456789012, "a": None, "text": "x\ufffd"}
    assert as_id(value["id"]) == "1234567890123456789012"
    assert (as_id("007"), as_id(12.0), as_id("1234567.0"), as_id(" ")) == ("007", "12", "1234567", None)


@pytest.mark.parametrize("rounded", [1.2345678901234568e18, "1.23457E+18"])
def test_a_rounded_id_is_refused(rounded):
    with pytest.raises(BadRecordError, match="rounded"):
        as_id(rounded)


@given(st.text('{}[]",:\\ 1a\n', max_size=40))
def test_a_record_survives_any_rubbish_before_it(rubbish):
    found = read(f'{{"id": 0}}\n{rubbish}\n{{"id": 1}}\n{{"id": 2}}\n')
    assert {"id": 2} in [item.value for item in found if not isinstance(item, Fault)]
