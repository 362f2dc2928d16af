from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

import corrset
from corrset.atlas import chart
from corrset.atlas.neighbours import affinities, nearest_landmarks
from corrset.demo.stars import simulated_stars
from tests.atlas.samples import PHASES, indexed, three_kinds
from tests.search.samples import few_rows, noise


def purity(clusters, kinds):
    return pd.crosstab(np.asarray(clusters), kinds).max(axis=1).sum() / len(kinds)


def neighbours_agree(frame, kinds):
    places = frame[["x", "y"]].to_numpy()
    return (kinds[cKDTree(places).query(places, 6)[1]] == kinds[:, None]).mean()


def test_the_neighbours_are_those_of_a_full_table_of_distances():
    points = noise(0, 400, 12).astype(np.float32)
    distances = cdist(points, points) + np.diag(np.full(400, np.inf))
    found = nearest_landmarks(points, points, np.arange(400))
    assert np.array_equal(found.landmarks, distances.argsort(axis=1)[:, :15])
    assert found.distances == pytest.approx(np.sort(distances)[:, :15], abs=1e-5)
    assert affinities(found.distances).sum(axis=1) == pytest.approx(4, abs=1e-3)


def test_kinds_get_their_own_clusters_and_their_own_parts_of_the_map():
    rows, kinds = three_kinds(900)
    atlas = indexed(rows, kind=kinds).atlas()
    frame = atlas.to_frame()
    assert list(frame) == ["id", "x", "y", "cluster", "oddness", "left_out", "kind"]
    assert atlas.summary == "900 of 900 series in 3 clusters, by shape"
    assert purity(frame["cluster"], kinds) == 1
    assert neighbours_agree(frame, kinds) > 0.99
    assert atlas.clusters()["size"].tolist() == sorted(np.bincount(kinds), reverse=True)
    assert atlas.mix("kind").max(axis=1).tolist() == atlas.clusters()["size"].tolist()


def test_a_clusters_mean_shape_and_correlation_are_those_of_its_rows():
    rows, _ = three_kinds(200)
    atlas = indexed(rows).atlas()
    own = rows[atlas.to_frame()["cluster"] == 2]
    standard = (own - own.mean(axis=1, keepdims=True)) / own.std(axis=1, keepdims=True)
    assert atlas.mean_shapes()[1] == pytest.approx(standard.mean(axis=0))
    pairs = np.corrcoef(own)[np.triu_indices(len(own), 1)]
    assert atlas.clusters()["mean_correlation"][1] == pytest.approx(pairs.mean())


def test_series_beyond_the_landmarks_are_placed_with_their_kind(monkeypatch):
    monkeypatch.setattr(chart, "LANDMARKS", 300)
    monkeypatch.setattr(chart, "BATCH_ROWS", 700)
    rows, kinds = three_kinds(2_000)
    rows[1_234] = np.sin(14 * np.pi * PHASES)
    atlas = indexed(rows).atlas()
    frame = atlas.to_frame()
    assert purity(frame["cluster"], kinds) > 0.999
    assert neighbours_agree(frame, kinds) > 0.99
    assert atlas.oddest(1)["id"].tolist() == ["s1234"]


@pytest.mark.parametrize("are_alike", [False, True])
def test_ten_odd_shapes_among_2000_are_among_the_20_oddest(are_alike):
    stars = simulated_stars(2_000, len(PHASES))
    cycles = np.full(10, 5) if are_alike else np.arange(3, 13)
    stars.rows[:10] = np.sin(2 * np.pi * cycles[:, None] * PHASES) + 0.05 * noise(0, 10, 96)
    assert set(range(10)) <= set(corrset.Index(stars).atlas().oddest(20).index)


def test_the_seed_alone_decides_and_the_classes_are_no_input():
    rows, kinds = three_kinds(300, noise=2)
    own = ["x", "y", "cluster", "oddness"]
    first = indexed(rows).atlas().to_frame()[own]
    assert first.equals(indexed(rows, **{"class": kinds}).atlas().to_frame()[own])
    assert not first.equals(indexed(rows).atlas(seed=1).to_frame()[own])


def test_periods_tell_apart_stars_of_one_shape():
    rng = np.random.default_rng(0)
    rows, is_long = np.sin(2 * np.pi * PHASES) + 0.1 * noise(0, 300, 96), np.arange(300) % 2
    periods = np.where(is_long, 200, 0.5) * rng.lognormal(0, 0.1, 300)
    periods[7] = np.nan
    atlas = indexed(rows, period=periods).atlas()
    assert atlas.summary.endswith("by shape and period")
    assert purity(atlas.to_frame()["cluster"], is_long) > 0.99


def test_a_higher_resolution_gives_more_clusters_on_the_same_map():
    index = corrset.Index(simulated_stars(1_000, 64))
    coarse, usual, fine = (index.atlas(resolution) for resolution in (0.1, 1, 8))
    assert len(coarse.clusters()) < len(usual.clusters()) < len(fine.clusters())
    assert coarse.column("x").equals(fine.column("x"))


def test_every_series_has_a_row_and_those_without_a_place_a_reason():
    rows, kinds = three_kinds(120)
    rows[3] = 1
    index = indexed(rows, kind=kinds, x=np.arange(120))
    atlas = index.atlas(exclude="s5")
    frame = atlas.to_frame(index.groups(10, 0.8))
    assert frame["id"].tolist() == list(index.collection.ids)
    assert frame["left_out"].dropna().to_dict() == {
        3: "Series left out as constant",
        5: "Series left out by the filters",
    }
    assert frame.index[frame["cluster"].isna()].tolist() == [3, 5]
    assert frame["x_metadata"].tolist() == list(range(120))
    assert purity(frame["group"].drop(3), np.delete(kinds, 3)) == 1
    assert [note.ids for note in atlas.notes] == [("s3",), ("s5",)]


@settings(max_examples=25)
@given(few_rows())
def test_tiny_collections_and_copies_get_finite_places(rows):
    frame = corrset.Index(rows).atlas().to_frame()
    assert np.isfinite(frame[["x", "y", "cluster", "oddness"]].to_numpy(float)).all()


def test_threads_share_one_atlas():
    index = indexed(three_kinds(300)[0])
    with ThreadPoolExecutor(4) as pool:
        assert len({id(atlas) for atlas in pool.map(index.atlas, [1] * 4)}) == 1


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"resolution": 0}, "must be from 0.01 to 100"),
        ({"resolution": "fine"}, "must be from 0.01 to 100"),
        ({"seed": -1}, "whole number"),
        ({"where": {"number": 3}}, "needs 2 series, not 1"),
        ({"where": "atlas.z=1"}, "no column 'atlas.z'"),
    ],
)
def test_bad_requests_are_refused(asked, message):
    with pytest.raises(corrset.CorrsetError, match=message):
        indexed(noise(0, 9, 9), number=range(9)).atlas(**asked)
