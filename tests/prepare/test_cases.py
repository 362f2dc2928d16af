"""Inputs that other tools get wrong, from the file to the answer."""

import numpy as np
import pandas as pd
import pytest

import corrset
from corrset.prepare.rows import prepare
from tests.prepare import naive


@pytest.fixture
def saved(tmp_path):
    def save(table, name="data.csv", **keywords):
        table.to_csv(tmp_path / name, **{"index": False} | keywords)
        return tmp_path / name

    return save


def dated(columns):
    table = pd.DataFrame(columns)
    return table.assign(date=pd.date_range("2020-01-01", periods=len(table)))[["date", *columns]]


def named(index):
    return {name for note in index.collection.notes for name in note.ids}


def test_constant_series_stay_constant_through_interpolation(saved):
    random, steps = np.random.default_rng(0), np.arange(1448)
    columns = {f"sine{n}": np.sin(steps / 20) + random.normal(0, 0.3, 1448) for n in range(5)}
    table = dated(columns | {"high": 1.81, "low": 0.576})
    table.loc[[7, 300, 301], ["high", "low"]] = np.nan
    for options in ({}, {"length": 100}, {"remove_common_mode": True}, {"compare": "changes"}):
        assert {"high", "low"} <= named(corrset.Index(corrset.read(saved(table)), **options))


@pytest.mark.parametrize("compare", ["auto", "changes"])
def test_scale_and_offset_do_not_matter(saved, compare):
    x = np.random.default_rng(0).normal(size=300)
    data = corrset.read(saved(dated({"x": x, "tiny": 1e-15 * x, "lifted": 1e9 + x})))
    found = corrset.Index(data, compare=compare).find(k=3, theta=0.9)
    assert len(found.ids) == 3
    assert found.min_correlation == pytest.approx(1, abs=1e-6)


def test_one_gesture_at_three_speeds(saved):
    def gesture(size):
        time = np.linspace(0, 1, size)
        return [1, *np.sin(9 * time) * np.exp(-2 * time)]

    table = pd.DataFrame([pd.Series(gesture(size)) for size in (80, 100, 120)])
    path = saved(table, "Gesture_TRAIN.tsv", sep="\t", header=False, na_rep="NaN")
    index = corrset.Index(corrset.read(path))
    found = index.find(k=3, theta=0.99)
    assert len(found.ids) == 3
    assert "80 to 120 samples resampled to 120" in index.collection.preparation.description


@pytest.mark.parametrize("with_times", [True, False])
@pytest.mark.parametrize("overlap", [slice(0, 3), slice(297, 300)])
def test_late_starts_are_never_filled(saved, with_times, overlap):
    a = np.random.default_rng(0).normal(10, 1, 300)
    b, c = np.full((2, 300), np.nan)
    b[200:], c[overlap] = a[200:], a[overlap]
    columns = {"A": a, "B": b, "C": c}
    data = corrset.read(saved(dated(columns) if with_times else pd.DataFrame(columns)))
    prepared = prepare(data)
    left_out = {name for note in prepared.notes for name in note.ids}
    assert np.isnan(prepared.rows[2]).all()
    assert (prepared.rows[:2] == a[200:]).all()
    assert left_out == {"C"}


def test_julian_dates_two_minutes_apart_stay_distinct(saved):
    times = 2459000.5 + np.arange(500) / 720
    table = pd.DataFrame({"time": times, "a": np.sin(np.arange(500)), "b": np.cos(np.arange(500))})
    axis = prepare(corrset.read(saved(table)), compare="levels").preparation.axis
    assert np.diff(axis) == pytest.approx(np.full(499, 1 / 720), rel=1e-5)


def test_one_star_in_any_units_has_one_shape(saved):
    star = naive.star("a", 0.731)
    time, flux = star["time"] + 59000, 10 ** (-0.4 * (star["mag"] - 25))
    in_flux = {"mjd": time, "flux": flux, "flux_err": flux * 0.0092}
    versions = [
        {"jd": time + 2400000.5, "mag": star["mag"], "mag_err": 0.01},
        {"mjd": time, "mag": star["mag"], "mag_err": 0.01},
        in_flux,
        in_flux | {"flux": flux - flux.mean()},
    ]
    rows = [prepare(corrset.read(saved(pd.DataFrame(columns)))).rows[0] for columns in versions]
    assert np.corrcoef(rows).min() > 0.9999


@pytest.mark.parametrize("compare", ["auto", "levels"])
def test_a_shared_placeholder_does_not_join_two_stars(saved, compare):
    stars = [naive.star("a", 0.731), naive.star("b", 1.93, naive.eclipses)]
    for star in stars:
        star.loc[50, "mag"] = 99.99
    prepared = prepare(corrset.read(saved(pd.concat(stars))), compare=compare)
    assert naive.correlation(prepared) < 0.3
    assert any(note.count == 2 and "placeholder" in note.kind for note in prepared.notes)


@pytest.mark.parametrize("with_catalog", [True, False])
def test_sawtooth_stars_are_found_among_noise(saved, with_catalog):
    random = np.random.default_rng(0)
    periods = pd.Series(np.exp(random.uniform(-1, 2.5, 120)), [f"s{n}" for n in range(120)])
    stars = [
        naive.star(name, period, shape, epoch=random.uniform(0, period), noise=0.02, seed=seed)
        for seed, (name, period) in enumerate(periods.items())
        for shape in [np.zeros_like if seed % 6 else naive.sawtooth]
    ]
    table = periods.rename_axis("id").reset_index(name="period")
    catalog = saved(table, "catalog.csv") if with_catalog else None
    index = corrset.Index(corrset.read(saved(pd.concat(stars)), catalog=catalog))
    found = index.find(k=20, theta=0.95)
    assert set(found.ids) == set(periods.index[::6])
    facts = index.collection.metadata.iloc[found.members]
    assert list(facts["period"]) == pytest.approx(list(periods[list(found.ids)]), rel=1e-3)
    assert (index.collection.rows[found.members].argmax(axis=1) == 0).all()


@pytest.mark.parametrize("spelling", ["zones", "units"])
def test_one_signal_stamped_in_two_ways(saved, spelling):
    stamps = pd.date_range("2024-05-01", periods=400, freq="1100ms", tz="UTC")
    values = np.random.default_rng(0).normal(size=400)
    both = {
        "zones": [stamps.strftime("%Y-%m-%dT%H:%M:%S.%fZ"), stamps.tz_convert("Europe/Berlin")],
        "units": [stamps.as_unit("ms").asi8, stamps.as_unit("us").asi8],
    }[spelling]
    paths = [
        saved(pd.DataFrame({"timestamp": times, "value": values}), f"{name}.csv")
        for name, times in zip("ab", both, strict=True)
    ]
    prepared = prepare(corrset.read(paths))
    assert prepared.rows.shape == (2, 400)
    assert naive.correlation(prepared) == pytest.approx(1, abs=1e-6)


def test_independent_random_walks_form_no_group(saved):
    walks = np.random.default_rng(0).normal(size=(500, 250)).cumsum(axis=1)
    data = corrset.read(saved(dated({f"w{n}": walk for n, walk in enumerate(walks)})))
    assert len(corrset.Index(data).find(k=10, theta=0.8).ids) < 2
    assert len(corrset.Index(data, compare="levels").find(k=10, theta=0.8).ids) == 10


def test_cepheids_from_raw_points(shared):
    folder = shared / "data" / "ogle_lmc_cepheids"
    stars = corrset.read(folder / "photometry.parquet", catalog=folder / "catalog.csv")
    found = corrset.Index(stars).find(k=100, theta=0.8)
    assert len(found.ids) == 100
    assert found.min_correlation > 0.99
