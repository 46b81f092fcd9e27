"""The dashboards, without Kibana: their shapes, their fields, their aggregations and their import."""

import base64
import json
import re
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from claimstream.agents import checkworthiness, segment, subjectivity, verify
from claimstream.cli.main import app
from claimstream.schemas import Evidence, Review
from claimstream.schemas.base import now
from claimstream.services.kibana.dashboards import saved_objects
from claimstream.store.server.definitions import DEAD_LETTERS, RECEIPTS, VERDICTS
from tests.support.compose import ROOT
from tests.support.kibana import KibanaStandIn, columns_of, request_for, rows_in
from tests.support.search_samples import letter, receipt, verdict

SHIPPED = (ROOT / "deploy/kibana/claimstream.ndjson").read_text()
OBJECTS = [json.loads(line) for line in SHIPPED.splitlines()]
TYPES = {
    "terms": {"keyword"},
    "unique_count": {"keyword"},
    "last_value": {"keyword"},
    "date_histogram": {"date"},
    "max": {"date"},
}


def panels(objects):
    """Each Lens panel, with its dashboard and its own attributes."""
    for dashboard in (each for each in objects if each.get("type") == "dashboard"):
        for panel in json.loads(dashboard["attributes"]["panelsJSON"]):
            if "attributes" in panel.get("embeddableConfig", {}):
                yield dashboard, panel, panel["embeddableConfig"]["attributes"]


def views(objects):
    return {each["id"]: each["attributes"] for each in objects if each["type"] == "index-pattern"}


def field_types(properties, prefix=""):
    for name, field in properties.items():
        yield prefix + name, field.get("type")
        yield from field_types(field.get("properties", field.get("fields", {})), f"{prefix}{name}.")


def kibana(tmp_path, *arguments, **settings):
    environment = {f"CLAIMSTREAM_{name.upper()}": value for name, value in settings.items()}
    return CliRunner().invoke(app, ["kibana", "--home", str(tmp_path), *arguments], env=environment)


def test_the_shipped_file_is_what_the_command_imports(tmp_path):
    assert kibana(tmp_path, "--print").stdout == SHIPPED, "Run: claimstream kibana --print > THE FILE"


def test_every_accessor_is_a_column_and_every_layer_is_referenced_twice():
    assert all(each["coreMigrationVersion"] and each["typeMigrationVersion"] for each in OBJECTS)
    for dashboard, panel, lens in panels(OBJECTS):
        ((layer_id, layer),) = lens["state"]["datasourceStates"]["formBased"]["layers"].items()
        (reference,) = lens["references"]
        assert reference["name"] == f"indexpattern-datasource-layer-{layer_id}"
        assert reference["id"] in views(OBJECTS)
        assert reference | {"name": f"{panel['panelIndex']}:{reference['name']}"} in dashboard["references"]
        wiring = lens["state"]["visualization"].get("layers", [lens["state"]["visualization"]])[0]
        wired = [wiring.get("metricAccessor"), wiring.get("xAccessor"), *wiring.get("accessors", ())]
        wired += [column["columnId"] for column in wiring.get("columns", ())]
        assert (wiring["layerId"], list(filter(None, wired))) == (layer_id, layer["columnOrder"])
        assert set(layer["columnOrder"]) == set(layer["columns"])
        assert panel["gridData"]["x"] + panel["gridData"]["w"] <= 48


def test_every_field_is_mapped_with_a_type_that_its_use_allows():
    mapped = {
        f"claimstream-{index.name}": dict(field_types(index.properties))
        for index in (VERDICTS, RECEIPTS, DEAD_LETTERS)
    }
    for view in views(OBJECTS).values():
        assert mapped[view["title"]][view["timeFieldName"]] == "date"
        assert set(json.loads(view["fieldFormatMap"])) <= set(mapped[view["title"]])
    for _, panel, lens in panels(OBJECTS):
        fields = mapped[lens["references"][0]["id"]]
        for column in columns_of(lens["state"]).values():
            if column["operationType"] not in ("count", "filters"):
                assert fields.get(column["sourceField"]) in TYPES[column["operationType"]], column
        queries = " ".join(re.findall(r'"query": "([^"]*)"', json.dumps(lens["state"])))
        assert set(re.findall(r"([\w.]+):", re.sub(r"_exists_:(\S+)", r"\1:", queries))) <= set(fields), panel


def test_every_control_has_its_data_view_and_a_field_that_it_can_list():
    (dashboard,) = (each for each in OBJECTS if "controlGroupInput" in each["attributes"])
    controls = json.loads(dashboard["attributes"]["controlGroupInput"]["panelsJSON"])
    fields = {name: each["explicitInput"]["fieldName"] for name, each in controls.items()}
    assert {"facts.stance", "already_checked", "lang"} <= set(fields.values())
    referenced = {each["name"]: each["id"] for each in dashboard["references"]}
    for name, field in fields.items():
        assert referenced[f"controlGroup_{name}:optionsListDataView"] == "claimstream-verdicts"
        assert dict(field_types(VERDICTS.properties))[field] in ("keyword", "boolean")


def test_every_key_and_version_is_one_that_real_exports_have(shared_data):
    def keys(value, path=""):
        if isinstance(value, str) and path.endswith("JSON"):
            value = json.loads(value)
        if path.endswith(("Version", "visualizationType", "operationType", "seriesType")):
            yield f"{path}={value}"
        for key, inner in value.items() if isinstance(value, dict) else ():
            inner_path = f"{path}/{'*' if path.endswith(('layers', 'columns', 'Input/panelsJSON')) else key}"
            yield inner_path
            yield from keys(inner, inner_path)
        for inner in value if isinstance(value, list) else ():
            yield from keys(inner, f"{path}[]")

    lines = [
        line for path in (shared_data / "kibana").glob("*.ndjson") for line in path.read_text().splitlines()
    ]
    assert set(keys(OBJECTS)) - set(keys([json.loads(line) for line in lines])) == set()


def test_every_panel_gets_its_figures_from_a_real_server(server_back_end):
    store, recently = server_back_end.store(), now() - timedelta(minutes=5)
    check = Evidence(
        id="1", title="No, it did not", text="It did", rating="False", url="https://example.org/1"
    )
    said = {"author": "ann", "speaker": "ANN", "url": "https://example.org/post", "evidence": [check]}
    kinds = [("old", "refuted", 300)] * 4 + [("rising", "refuted", 0)] * 2 + [("rising", "supported", 90)]
    kinds += [(None, "disputed", 1), (None, "unverified", 1)]
    verdicts = [
        verdict(str(n), str(n), label, narrative_id=narrative, text=narrative or "Other", **said).model_copy(
            update={"decided_at": recently - timedelta(minutes=age)}
        )
        for n, (narrative, label, age) in enumerate(kinds)
    ]
    verdicts[1:3] = [
        verdicts[1].model_copy(update={"stance": "denies", "already_checked": True}),
        verdicts[2].model_copy(update={"stance": "discusses", "lang": "es"}),
    ]
    review = Review(verdict="refuted", reviewer="desk", reviewed_at=recently)
    store.put_verdicts([*verdicts, verdicts[0].model_copy(update={"review": review})])
    stages = (segment.NAME, checkworthiness.NAME, subjectivity.NAME)
    store.put_receipts([receipt(stage, stage=stage, position=0, at=recently) for stage in stages])
    store.put_receipts([receipt("a", stage=verify.TEXT, reason="judged", position=0, at=recently)])
    store.put_receipts([receipt("whole post", stage=segment.NAME, at=recently)])
    store.put_dead_letters([letter(b"1").model_copy(update={"at": recently})])
    server_back_end.connection.request("POST", f"/{server_back_end.prefix}-*/_refresh")

    objects, tables = saved_objects(server_back_end.prefix), {}
    for _, panel, lens in panels(objects):
        view, columns = views(objects)[lens["references"][0]["id"]], columns_of(lens["state"])
        request = request_for(lens["state"], view["timeFieldName"])
        reply = server_back_end.connection.request("POST", f"/{view['title']}/_search", request)
        rows = tables[panel["title"]] = rows_in(reply["aggregations"], columns)
        assert all(any(row[id_] for row in rows) for id_ in columns), panel["title"]
    assert [
        (row["text"], row["count"], row["asserting"], row["denying"]) for row in tables["Top narratives"]
    ] == [("old", 4, 2, 1), ("rising", 3, 3, 0)]
    assert [list(row.values()) for row in tables["Stance and earlier checks, by language"]] == [
        ["en", 8, 7, 1, 0, 1],
        ["es", 1, 0, 0, 1, 0],
    ]
    assert [row["refuted"] for row in tables["Authors"]] == [4]
    assert [(row["text"], row["count"], row["before"]) for row in tables["Rising narratives"]] == [
        ("rising", 2, 1)
    ]
    funnel = {row["along"]: row["count"] for row in tables["The funnel"]}
    assert funnel == {"Sentences": 4, "Long enough": 3, "Check-worthy": 2, "Judged": 1}


def test_the_import_waits_for_kibana_signs_in_and_can_be_repeated(tmp_path):
    with KibanaStandIn((503, "Kibana server is not ready yet")) as server:
        login = {"search_username": "desk", "search_password": "s3cret", "search_prefix": "news"}
        for _ in range(2):
            done = kibana(tmp_path, "--url", f"{server.url}/s/team/", "--wait", "30", **login)
            assert done.exit_code == 0, done.output
        assert f"{server.url}/s/team/app/dashboards#/view/news-claims" in done.stdout
        assert list(server.objects.values()) == json.loads(json.dumps(saved_objects("news")))
        basic = f"Basic {base64.b64encode(b'desk:s3cret').decode()}"
        assert set(server.requests) == {("/s/team/api/saved_objects/_import?overwrite=true", basic)}
        assert kibana(tmp_path, "--url", server.url, search_api_key="key").exit_code == 0
        assert server.requests[-1][1] == "ApiKey key"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (
            (200, {"success": False, "errors": [{"id": "a", "error": {"type": "unknown"}}]}),
            "import a (unknown)",
        ),
        ((401, {"message": "Unauthorized"}), "refused the credentials"),
        ((422, {"message": "Document belongs to a more recent version"}), "more recent version"),
        ((200, "<html>"), "is Kibana 8.14 or later"),
        ((503, ""), "not ready"),
    ],
)
def test_a_failed_import_says_why_and_shows_no_password(tmp_path, reply, message):
    with KibanaStandIn(reply) as server:
        done = kibana(tmp_path, "--url", server.url.replace("//", "//desk:s3cret@"))
    assert (done.exit_code, message in done.stderr, "s3cret" in done.output) == (2, True, False)
