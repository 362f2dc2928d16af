"""The atlas's panels on a catalogue with every kind of awkward column."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from tests.atlas.samples import three_kinds
from tests.callbacks.client import HOSTILE

COUNT = 60
PANELS = ("core", "map", "clusters", "oddest", "series", "similar", "filters", "listing", "groups")
CATALOG = pd.DataFrame(
    {
        "id": range(COUNT),
        "class": np.resize([*HOSTILE[:2], None], COUNT),
        "flag": np.arange(COUNT) % 2 == 0,
        "seen": pd.date_range("2024-01-01", periods=COUNT),
        "visits": pd.array([None, *range(1, COUNT)], "Int64"),
        "code": np.resize([1.0, 2.0, np.nan], COUNT),
        "far": [np.inf, *np.geomspace(1e-9, 1e9, COUNT - 1)],
        "empty": np.nan,
        "correlation": "text",
        "lag": pd.Categorical(np.resize(["a", "b"], COUNT)),
    }
)


@pytest.fixture
def view(client):
    rows, file = three_kinds(COUNT)[0], io.BytesIO()
    rows[1], rows[2] = 0, np.nan
    np.save(file, rows)
    key = client.upload({"rows.npy": file.getvalue(), "catalog.parquet": CATALOG.to_parquet()})
    return {"data": key, "tab": "atlas", "k": 4, "theta": 0.5, "member": "5"}


def done(client, panel, view, detail=None):
    reply = client.ask(panel, detail, **view)
    assert reply["state"] == "done", (panel, view, reply["message"])
    return reply


@pytest.mark.parametrize("sheet", ["filtered", "family", "ungrouped"])
def test_every_panel_and_export_is_filled(client, view, sheet):
    for settings in ({}, {"max_lag": 2, "absolute": True}, {"theta": 1}, {"where": ["visits=5"]}):
        asked = view | settings | {"sheet": sheet}
        for panel in PANELS:
            done(client, panel, asked)
        assert client.export("series.csv", **asked).count("\n") == COUNT + 1
        assert client.export("list.csv", **asked).startswith('\ufeff"id"')


def test_any_offered_column_can_be_an_axis_or_the_colour(client, view):
    offered = done(client, "map", view)["properties"]
    assert {"class", "far", "seen"} <= {each["value"] for each in offered["colour"]["options"]}
    for field in ("across", "colour"):
        for option in offered[field]["options"]:
            for panel in ("map", "core"):
                done(client, panel, view | {field: option["value"]})


def test_each_offered_label_keeps_as_many_series_as_it_says(client, view):
    columns = done(client, "filters", view)["facts"]["columns"]
    offered = [(column["name"], *each) for column in columns for each in column.get("counts", [])]
    assert {"class", "flag", "code", "lag"} <= {name for name, _, _ in offered}
    for name, value, count in offered:
        quoted = value.replace('"', '""')
        reply = done(client, "filters", view | {"where": [f'{name}="{quoted}"']})
        assert reply["properties"]["passing"]["children"].startswith(f" {count} of 58")


def test_a_series_that_was_left_out_is_found_opened_and_explained(client, view):
    for position in (1, 2):
        id_ = str(position)
        assert done(client, "names", view, id_)["facts"]["named"][0] == id_
        done(client, "pointed", view, position)
        done(client, "series", view | {"member": id_})
        assert "left out" in client.ask("similar", **view | {"member": id_})["message"]
    assert "left out as constant: 1 (1)" in json.dumps(done(client, "clusters", view))


def test_a_thumbnails_class_is_that_of_the_family_that_it_counts(client):
    """The tightest series are of a rare class."""
    rng, file = np.random.default_rng(0), io.BytesIO()
    noise = np.repeat([0.01, 0.2], [5, 15])[:, None] * rng.standard_normal((20, 50))
    np.save(file, np.sin(np.arange(50)) + noise)
    catalog = pd.DataFrame({"id": range(20), "class": ["rare"] * 5 + ["common"] * 15})
    key = client.upload({"rows.npy": file.getvalue(), "catalog.csv": catalog.to_csv(index=False)})
    shown = json.dumps(done(client, "groups", {"data": key, "k": 5})["properties"]["groups"])
    assert '"children": "75% common"' in shown
    assert '"children": "20 alike"' in shown
