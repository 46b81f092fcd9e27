"""Saved objects in the shapes that Kibana 8.14 exports, which later versions migrate.

Queries are in Lucene's syntax, which Kibana hands to the server as it is.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Json = dict[str, Any]

_LAYER = "layer"
_GRID_WIDTH = 48
# Without both versions, Kibana runs its oldest migrations on an object, and they crash.
_CORE = {"coreMigrationVersion": "8.8.0", "managed": False}


class View(NamedTuple):
    alias: str
    time_field: str
    links: Sequence[str] = ()

    def saved(self) -> Json:
        attributes = {
            "title": self.alias,
            "name": self.alias,
            "timeFieldName": self.time_field,
            "allowNoIndex": True,
            "fields": "[]",
            "fieldFormatMap": json.dumps({field: {"id": "url", "params": {}} for field in self.links}),
            "runtimeFieldMap": "{}",
        }
        return _saved("index-pattern", "8.0.0", self.alias, attributes, [])


class Chart(NamedTuple):
    kind: str
    columns: Mapping[str, Json]  # by id, buckets first
    wiring: Json


class Panel(NamedTuple):
    title: str
    view: View
    chart: Chart
    width: int = 24
    height: int = 14
    query: str = ""


class Control(NamedTuple):
    """A menu above the panels, which filters them all by a field's values."""

    title: str
    view: View
    field: str


def count(label: str, query: str = "") -> Json:
    return _column(label, "count", "___records___") | ({"filter": _lucene(query)} if query else {})


def distinct(label: str, field: str, query: str = "") -> Json:
    return _column(label, "unique_count", field) | ({"filter": _lucene(query)} if query else {})


def latest_time(label: str, field: str) -> Json:
    return _column(label, "max", field) | {"dataType": "date"}


def latest(label: str, field: str, view: View) -> Json:
    params = {"sortField": view.time_field, "showArrayValues": True}
    return _column(label, "last_value", field) | {"dataType": "string", "scale": "ordinal", "params": params}


def top(label: str, field: str, size: int, by: str) -> Json:
    order = {"orderBy": {"type": "column", "columnId": by}, "orderDirection": "desc"}
    params = {"size": size, **order, "otherBucket": False, "missingBucket": False}
    return _column(label, "terms", field) | _bucket("string", "ordinal", params)


def over_time(view: View) -> Json:
    params = {"interval": "auto", "includeEmptyRows": True}
    return _column("Time", "date_histogram", view.time_field) | _bucket("date", "interval", params)


def groups(label: str, queries: Mapping[str, str]) -> Json:
    filters = [{"label": name, "input": _lucene(query)} for name, query in queries.items()]
    named = {"label": label, "customLabel": True, "operationType": "filters"}
    return named | _bucket("string", "ordinal", {"filters": filters})


def number(column: Json) -> Chart:
    return Chart("lnsMetric", {"value": column}, _layer(metricAccessor="value"))


def table(columns: Mapping[str, Json], hidden: str = "") -> Chart:
    shown = [{"columnId": id_, "isTransposed": False, "hidden": id_ == hidden} for id_ in columns]
    return Chart("lnsDatatable", columns, _layer(columns=shown, rowHeight="auto"))


def bars(kind: str, along: Json, values: Mapping[str, Json], colours: Mapping[str, str]) -> Chart:
    styles = [{"forAccessor": id_, "color": colours[id_]} for id_ in values if id_ in colours]
    layer = _layer(seriesType=kind, xAccessor="along", accessors=list(values), yConfig=styles)
    wiring = {
        "preferredSeriesType": kind,
        "legend": {"isVisible": len(values) > 1, "position": "right"},
        "valueLabels": "hide" if len(values) > 1 else "show",
        "axisTitlesVisibilitySettings": dict.fromkeys(("x", "yLeft", "yRight"), False),
        "layers": [layer],
    }
    return Chart("lnsXY", {"along": along, **values}, wiring)


def dashboard(
    id_: str, title: str, description: str, panels: Sequence[Panel], controls: Sequence[Control] = ()
) -> Json:
    placed, references = [], []
    x = y = row_height = 0
    for place, panel in enumerate(panels, 1):
        if x + panel.width > _GRID_WIDTH:
            x, y, row_height = 0, y + row_height, 0
        name = f"panel-{place}"
        layer = {
            "type": "index-pattern",
            "id": panel.view.alias,
            "name": f"indexpattern-datasource-layer-{_LAYER}",
        }
        references.append(layer | {"name": f"{name}:{layer['name']}"})
        config = {
            "attributes": _lens(panel, layer),
            "enhancements": {},
            "hidePanelTitles": panel.chart.kind == "lnsMetric",
        }
        grid = {"x": x, "y": y, "w": panel.width, "h": panel.height, "i": name}
        placed.append(
            {
                "type": "lens",
                "panelIndex": name,
                "gridData": grid,
                "title": panel.title,
                "embeddableConfig": config,
            }
        )
        x, row_height = x + panel.width, max(row_height, panel.height)
    source = {"query": {"query": "", "language": "kuery"}, "filter": []}
    attributes = {
        "title": title,
        "description": description,
        "version": 1,
        "timeRestore": True,
        "timeFrom": "now-24h",
        "timeTo": "now",
        "refreshInterval": {"pause": False, "value": 30_000},
        "panelsJSON": json.dumps(placed),
        "optionsJSON": json.dumps({"useMargins": True, "hidePanelTitles": False}),
        "kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps(source)},
    }
    if controls:
        by_name = {f"control-{place}": control for place, control in enumerate(controls, 1)}
        attributes["controlGroupInput"] = _control_group(by_name)
        references += [
            {
                "type": "index-pattern",
                "id": each.view.alias,
                "name": f"controlGroup_{name}:optionsListDataView",
            }
            for name, each in by_name.items()
        ]
    return _saved("dashboard", "10.2.0", id_, attributes, references)


def _control_group(controls: Mapping[str, Control]) -> Json:
    size = {"grow": True, "width": "medium"}
    menus = {
        name: {
            "type": "optionsListControl",
            "order": order,
            **size,
            "explicitInput": {
                "id": name,
                "fieldName": each.field,
                "title": each.title,
                **size,
                "enhancements": {},
            },
        }
        for order, (name, each) in enumerate(controls.items())
    }
    ignored = dict.fromkeys(("ignoreFilters", "ignoreQuery", "ignoreTimerange", "ignoreValidations"), False)
    return {
        "chainingSystem": "HIERARCHICAL",
        "controlStyle": "oneLine",
        "ignoreParentSettingsJSON": json.dumps(ignored),
        "panelsJSON": json.dumps(menus),
        "showApplySelections": False,
    }


def _lens(panel: Panel, reference: Json) -> Json:
    columns = panel.chart.columns
    layer = {"columns": columns, "columnOrder": list(columns), "incompleteColumns": {}}
    state = {
        "visualization": panel.chart.wiring,
        "query": _lucene(panel.query),
        "filters": [],
        "datasourceStates": {"formBased": {"layers": {_LAYER: layer}}},
        "internalReferences": [],
        "adHocDataViews": {},
    }
    about = {"title": panel.title, "type": "lens", "visualizationType": panel.chart.kind}
    return about | {"references": [reference], "state": state}


def _saved(kind: str, version: str, id_: str, attributes: Json, references: Sequence[Json]) -> Json:
    about = {"type": kind, "id": id_, "typeMigrationVersion": version, **_CORE}
    return about | {"attributes": attributes, "references": references}


def _column(label: str, operation: str, field: str) -> Json:
    about = {"label": label, "customLabel": True, "operationType": operation, "sourceField": field}
    return about | {"dataType": "number", "isBucketed": False, "scale": "ratio"}


def _bucket(data_type: str, scale: str, params: Json) -> Json:
    return {"dataType": data_type, "isBucketed": True, "scale": scale, "params": params}


def _layer(**wiring: Any) -> Json:
    return {"layerId": _LAYER, "layerType": "data", **wiring}


def _lucene(query: str) -> Json:
    return {"query": query, "language": "lucene"}
