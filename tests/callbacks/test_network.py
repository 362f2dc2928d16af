"""The Network tab and the heatmap beside a set say what the library and the command say."""

import io

import numpy as np
import pandas as pd
import pytest

import corrset
from tests.callbacks.client import families
from tests.callbacks.test_exports import run_commands, run_python

PLANT = {"data": "plant", "tab": "network"}


def shown_links(client, **view):
    return pd.read_csv(io.StringIO(client.export("links.csv", **view)))


@pytest.mark.parametrize(
    "more",
    [
        {"span": [0.6, 1], "compare": True, "split": 0.8},
        {"start_at": "2024-03-10 06:00", "sparsity": 3},
    ],
)
def test_the_network_is_reproduced(client, capsys, more):
    view = PLANT | more
    shown = shown_links(client, **view)
    script = run_python(client.export("view.py", **view))
    printed = run_commands(client.export("view.sh", **view), capsys)
    assert len(shown)
    for edges in (script["fit"].edges(), pd.DataFrame(printed[0]["edges"])):
        pd.testing.assert_frame_equal(edges, shown, check_dtype=False)
    if "compare" in more:
        assert printed[1]["scores"] == pytest.approx(script["changes"].scores.to_dict())
    else:
        assert printed[0]["settings"]["between"][0] == "2024-03-10 06:00:00"


def test_the_network_of_a_set_of_stars_is_reproduced(client):
    view = {"data": "stars", "tab": "network", "sensors": "set", "k": 6, "sparsity": 1000}
    fit = run_python(client.export("view.py", **view))["fit"]
    assert list(fit.sensors) == client.members(data="stars", k=6)
    pd.testing.assert_frame_equal(fit.edges(), shown_links(client, **view), check_dtype=False)


def test_a_time_that_cannot_be_read_gets_a_message(client):
    reply = client.ask("network", **PLANT, end_at="teatime")
    assert reply["state"] == "error"
    assert "not a clear time" in reply["message"]


def test_rho_beside_a_set_is_that_of_all_its_members(client):
    view = {"k": 30, "theta": 0, "matrix": "correlation"}
    cells = client.ask("heatmap", **view)["properties"]["heatmap"]["figure"]["data"][0]
    assert sorted(cells["meta"]["ids"]) == sorted(client.members(**view))
    rows = corrset.Index(families()).collection.rows[list(map(int, cells["meta"]["ids"]))]
    is_pair = ~np.eye(30, dtype=bool)
    shown = np.array(cells["z"], dtype=float)[is_pair]
    assert shown == pytest.approx(np.corrcoef(rows)[is_pair], abs=1e-4)


def test_the_heatmap_of_noisy_copies_is_full_and_marks_no_link(client):
    properties = client.ask("heatmap", k=12, theta=0)["properties"]
    cells, dots = properties["heatmap"]["figure"]["data"]
    assert np.isfinite(np.array(cells["z"], dtype=float)).sum() == 12 * 11
    assert not len(dots["x"])
    assert "No link holds beyond the shared shape" in properties["heatmap-note"]["children"]
