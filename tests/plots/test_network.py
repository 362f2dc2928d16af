import numpy as np
import pandas as pd

import corrset
from corrset.plots.heatmap import heatmap
from corrset.plots.link import lag_text
from corrset.plots.network import graph
from tests.sde import naive


def test_a_large_graph_names_its_sensors():
    dots = graph(corrset.estimate_precision(naive.walks(naive.chain(52), 600)))["data"][-1]
    assert sum(map(bool, dots["text"])) > 40


def test_an_arrow_points_to_the_sensor_that_follows():
    late, early = naive.walks(naive.chain(2), 2000)
    fit = corrset.estimate_precision(pd.DataFrame({"late": late[:-5], "early": early[5:]}))
    *_, arrows, _, dots = graph(fit)["data"]
    (tail, head), (follower, leader) = (
        np.column_stack([t["x"], t["y"]])[:2] for t in (arrows, dots)
    )
    assert np.allclose(tail, leader)
    assert np.linalg.norm(head - follower) < np.linalg.norm(head - leader)


def test_dots_mark_the_links():
    fit = corrset.estimate_precision(naive.walks(naive.chain(4), 2000))
    dots = heatmap(fit)["data"][1]
    ids = np.array(dots["meta"]["ids"], dtype=int)
    assert sorted(ids[dots["x"]] - ids[dots["y"]]) == [-1] * 3 + [1] * 3


def test_a_lag_is_written_in_a_unit_that_suits_it():
    assert [lag_text(lag, "datetime") for lag in (0.25, 714, -172_800)] == [
        "250 ms",
        "11.9 min",
        "-2 d",
    ]
    assert lag_text(1234.5, "number") == "1230"
