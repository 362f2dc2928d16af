"""Which comparison a collection of light curves gets, outbursts, and the metadata."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import corrset
from corrset.demo.stars import simulated_supernovae
from corrset.prepare.rows import prepare
from corrset.prepare.stars.points import star_points
from tests.prepare import naive
from tests.prepare.stars import simulated


def prepared(*tables, **options):
    return prepare(corrset.read(pd.concat(tables)), **options)


def pulsators(count):
    return pd.concat(naive.star(f"star{n}", 0.6 + n, seed=n, count=80) for n in range(count))


def compared(stars):
    return list(stars.ids[np.isfinite(stars.rows[:, 0])])


def flare(name, start, seed):
    """A rise of a minute and a decay of six, amid hours of quiet light read every 20 seconds."""
    minutes = np.arange(-120, 180, 1 / 3)
    shape = np.exp(-np.maximum(minutes, 0) / 6 - np.minimum(minutes, 0) ** 2)
    flux = 1000 + 300 * shape + np.random.default_rng(seed).normal(0, 3, len(minutes))
    return pd.DataFrame({"id": name, "time": start + minutes / 1440, "flux": flux})


def test_supernovae_are_aligned_on_their_peaks_by_default():
    index = corrset.Index(corrset.read(simulated_supernovae(30)))
    stars, axis = index.collection, index.collection.preparation.axis
    assert (stars.preparation.axis_kind, stars.is_aligned) == ("peak", True)
    assert len(index) >= 27
    assert -25 < axis[0] < -5
    assert 20 < axis[-1] < 50
    rows = stars.rows[np.isfinite(stars.rows[:, 0])]
    assert np.abs(axis[rows.argmax(axis=1)]).max() < 0.5
    assert stars.metadata["period"].isna().all()


def test_flares_take_their_scale_from_the_data():
    starts = [59_000.3, 59_017.9, 59_240.0]
    stars = prepared(*(flare(f"f{n}", start, n) for n, start in enumerate(starts)))
    minutes = stars.preparation.axis * 1440
    assert -10 < minutes[0] < -2
    assert 10 < minutes[-1] < 30
    assert list(stars.metadata["epoch"]) == pytest.approx(starts, abs=0.5 / 1440)
    assert list(stars.metadata["duration"] * 1440) == pytest.approx([5] * 3, abs=1)
    assert naive.correlation(stars) > 0.99
    points = star_points(stars, 1)[1].query("used")
    curve = np.interp(points["days"], stars.preparation.axis, stars.rows[1], np.nan, np.nan)
    assert np.nanstd(points["brightness"] - curve) < 0.006


@pytest.mark.parametrize(
    "change",
    [lambda t: t / 100, lambda t: np.exp(-((t - 50) ** 2) / 99), lambda t: -3.0 * (t == 40)],
    ids=["a fading", "a dip", "a cosmic ray"],
)
def test_other_changes_are_no_outbursts(change):
    times = np.arange(100.0)
    magnitudes = 15 + change(times) + np.random.default_rng(0).normal(0, 0.01, 100)
    with pytest.raises(corrset.CorrsetError, match="no light curve is a single outburst"):
        prepared(pd.DataFrame({"id": "a", "time": times, "mag": magnitudes}), compare="outburst")


def test_a_mixed_collection_counts_its_kinds_and_offers_the_other_comparison():
    mixed = pulsators(4), simulated_supernovae(3), naive.star("noise", 1, np.zeros_like)
    folded = prepared(*mixed)
    assert compared(folded) == ["star0", "star1", "star2", "star3"]
    assert naive.notes(folded).endswith(
        "Periodic stars: 4\n"
        "Single outbursts (to compare these, use `compare='outburst'`): 3\n"
        "Neither periodic nor single outbursts: 1"
    )
    for aligned in (prepare(folded, compare="outburst"), prepared(*mixed, compare="outburst")):
        assert compared(aligned) == ["SIM-SN-001", "SIM-SN-002", "SIM-SN-003"]
        assert "Periodic stars (to compare these, use `compare='shape'`): 4" in naive.notes(aligned)
    np.testing.assert_array_equal(prepare(aligned, compare="shape").rows, folded.rows)


def test_a_few_sure_periods_among_many_quiet_stars_are_folded():
    quiet = (naive.star(f"quiet{n}", 1, np.zeros_like, count=40, seed=n) for n in range(12))
    assert compared(prepared(pulsators(2), *quiet)) == ["star0", "star1"]


@pytest.mark.parametrize(("years_apart", "axis"), [(0, "time"), (10, "sample")])
def test_with_nothing_periodic_the_series_are_still_searched(years_apart, axis):
    tables = [simulated.red_noise(seed, "damped walk", days=30) for seed in range(6)]
    for number, table in enumerate(tables):
        table["time"] += 365 * years_apart * number
    index = corrset.Index(corrset.read(pd.concat(tables)))
    assert index.collection.preparation.axis_kind == axis
    assert len(index.find(3, -1)) == 3
    assert "Neither periodic nor single outbursts: 6" in naive.notes(index.collection)


def test_a_time_range_is_cut_before_the_search():
    early, late = naive.star("a", 0.7), naive.star("a", 3.3, seed=1)
    changed = pd.concat([early, late.assign(time=late["time"] + 300)])
    ranges = [(None, 300), (300, None)]
    periods = [prepared(changed, between=each).metadata["period"][0] for each in ranges]
    assert periods == pytest.approx([0.7, 3.3], rel=1e-3)


def test_the_metadata_describes_each_star():
    red, blue = naive.star("a", 2.5, band="i"), naive.star("a", 2.5, count=90, seed=1, band="r")
    stars = prepared(red, blue.assign(mag=blue["mag"] + 0.8), naive.star("b", 2.5, band="i"))
    facts = stars.metadata
    assert list(facts["readings"]) == [290, 200]
    assert list(facts["amplitude"]) == pytest.approx([0.6, 0.6], abs=0.03)
    assert list(facts["mean_magnitude"]) == pytest.approx([14.7, 14.7], abs=0.03)
    assert list(facts["colour"]) == pytest.approx([0.8, np.nan], abs=0.05, nan_ok=True)
    assert "Colour is r − i" in naive.notes(stars)
    assert (facts["period_confidence"] > 0.99).all()
    pd.testing.assert_frame_equal(prepare(stars, length=256).metadata, facts)


def test_a_catalogue_keeps_its_own_columns():
    own = pd.DataFrame({"amplitude": [7.0, 8.0], "colour": ["red", "blue"]})
    stars = prepare(replace(corrset.read(pulsators(2)), metadata=own))
    for each in (stars, prepare(stars, length=64)):
        pd.testing.assert_frame_equal(each.metadata[own.columns], own)
        assert list(each.metadata["measured_amplitude"]) == pytest.approx([0.6, 0.6], abs=0.1)


def test_real_supernovae_are_searched_as_outbursts(shared):
    table = pd.read_parquet(shared / "data/variable_stars/supernovae/photometry.parquet")
    index = corrset.Index(corrset.read(table[table["id"].isin(table["id"].unique()[::3])]))
    assert index.collection.preparation.axis_kind == "peak"
    assert len(index) >= 0.9 * len(index.collection)
    assert index.collection.metadata["period"].notna().mean() <= 0.05


def test_a_lone_star_without_a_period_keeps_its_own_times():
    assert prepared(simulated.red_noise(0, "damped walk")).preparation.axis_kind == "time"
