import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull, Delaunay

import corrset
from corrset.where import Polygon, filters_of, passing
from tests.atlas.samples import indexed
from tests.search.samples import clustered, seeds


@pytest.fixture(scope="module")
def index():
    rng = np.random.default_rng(0)
    period = np.where(rng.random(240) < 0.1, np.nan, rng.lognormal(0, 1, 240))
    kind = rng.choice(["a", "b", "c,d", None], 240)
    return indexed(clustered(0, 240), period=period, kind=kind, size=rng.random(240))


@pytest.mark.parametrize("max_lag", [None, 3])
@pytest.mark.parametrize(
    "where",
    [
        {"period": (0.5, 2)},
        {"period": (None, 1), "kind": ["a", "c,d"]},
        "period,size=polygon-logx(0.1 0, 10 0, 1 1)",
    ],
)
def test_filtered_answers_equal_those_of_an_index_on_the_subset(index, where, max_lag):
    subset = corrset.Index(index.collection.select(where=where))
    assert 20 < len(subset) < len(index) * 0.7

    def both(question, *arguments):
        filtered = getattr(index, question)(*arguments, where=where, max_lag=max_lag)
        return filtered, getattr(subset, question)(*arguments, max_lag=max_lag)

    found, expected = both("find", 8, 0.5)
    assert (found.ids, found.proven) == (expected.ids, True)
    assert f"of {len(subset)} series searched" in found.summary
    assert " where " in found.summary
    found, expected = both("frontier", 12)
    assert found["min_correlation"].tolist() == pytest.approx(expected["min_correlation"].tolist())
    for found, expected in [
        [groups.families() for groups in both("groups", 5, 0.7)],
        both("similar", subset.collection.ids[0]),
    ]:
        pd.testing.assert_frame_equal(found.reset_index(drop=True), expected.reset_index(drop=True))


def test_a_filtered_atlas_and_chance_level_are_the_subsets(index):
    where = {"size": (0.5, None)}
    subset = corrset.Index(index.collection.select(where=where))
    placed = index.atlas(where=where).to_frame().dropna(subset="x").reset_index(drop=True)
    pd.testing.assert_frame_equal(placed, subset.atlas().to_frame())
    assert index.chance(8, where=where).summary == subset.chance(8).summary


@pytest.mark.parametrize(("column", "resolution"), [("atlas.cluster", 1), ("atlas.cluster@16", 16)])
def test_a_cluster_is_a_filter(index, column, resolution):
    frame = index.atlas(resolution).to_frame()
    cluster = corrset.Index(index.collection.select(frame["id"][frame["cluster"] == 2]))
    found = index.find(5, 0, where={column: 2})
    assert (found.ids, found.answer.searched) == (cluster.find(5, 0).ids, len(cluster))


def test_a_lasso_on_the_map_is_a_filter(index):
    found = index.find(5, 0, where="atlas.x,atlas.y=polygon(0 -99, 99 -99, 99 99, 0 99)")
    assert found.answer.searched == (index.atlas().column("x") > 0).sum()
    assert found.summary.endswith("where atlas.x and atlas.y lie in a polygon")


@given(seeds, st.sampled_from(["", "x", "y", "xy"]))
def test_a_polygon_keeps_the_points_that_a_triangulation_of_it_holds(seed, log_axes):
    rng = np.random.default_rng(seed)
    corners, points = rng.standard_normal((8, 2)), rng.standard_normal((200, 2))
    corners = corners[ConvexHull(corners).vertices]
    is_log = ["x" in log_axes, "y" in log_axes]
    shown = tuple(map(tuple, np.where(is_log, np.exp(corners), corners).tolist()))
    polygon = Polygon(("a,1", "b"), shown, log_axes)
    metadata = pd.DataFrame(np.where(is_log, np.exp(points), points), columns=polygon.columns)
    inside = Delaunay(corners).find_simplex(points) >= 0
    assert np.array_equal(passing([polygon], metadata, 200), inside)
    assert filters_of(str(polygon)) == (polygon,)


def test_a_polygon_may_be_hollow_and_missing_values_are_outside():
    metadata = pd.DataFrame({"a": [0.5, 1.5, 2.5, np.nan, 1], "b": [2, 2, 2, 0.5, np.nan]})
    cup = filters_of("a,b=polygon(0 0, 3 0, 3 3, 2 3, 2 1, 1 1, 1 3, 0 3)")
    assert passing(cup, metadata, 5).tolist() == [True, False, True, False, False]


@pytest.mark.parametrize("value", ["1..2", "polygon(0 0,1 1,0 1)", 'a,"b"', "__import__('os')"])
def test_a_value_stays_a_value(value):
    (only,) = filters_of({"kind": [value]})
    assert filters_of(str(only)) == (only,)
    assert passing([only], pd.DataFrame({"kind": [value, "other"]}), 2).tolist() == [True, False]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("period,size=polygon(0 0, 1 1)", "three or more corners"),
        ("period=polygon(0 0, 1 1, 0 1)", "two columns"),
        ("period,size=polygon(0 0, 1 one, 0 1)", "three or more corners"),
        ("period,size=polygon(0 0, 1 nan, 0 1)", "three or more corners"),
        ("period,size=polygon-logx(0 0, 1 1, 2 1)", "above 0"),
        ("period,kind=polygon(0 0, 1 1, 0 1)", "'kind' does not hold numbers"),
        ("period,size=polygon(" + "0 0," * 200 + "1 1)", "limit of 200"),
        ("colour=1..2", "no metadata column 'colour'; there are period, kind, size"),
        ("atlas.cluster=99", "no usable series has atlas.cluster=99"),
    ],
)
def test_bad_filters_are_refused(index, where, message):
    with pytest.raises(corrset.CorrsetError, match=message):
        index.find(where=where)
