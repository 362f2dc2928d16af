import numpy as np
import pandas as pd
import pytest

import corrset
from corrset.demo.stars import simulated_photometry, simulated_stars


@pytest.fixture(scope="module")
def stars():
    photometry, catalog = simulated_photometry(count=12, visits=40)
    return corrset.read(photometry, catalog), photometry, catalog


def test_to_frame_gives_back_the_readings(stars):
    data, photometry, _ = stars
    frame, expected = data.to_frame(), photometry.sort_values(["id", "time"])
    assert list(frame) == ["id", "time", "value", "error", "band"]
    for ours, theirs in zip(frame, ["id", "time", "mag", "err", "band"], strict=True):
        assert frame[ours].tolist() == expected[theirs].tolist()


def test_select_keeps_metadata_errors_and_bands(stars):
    data, _, catalog = stars
    short = catalog[catalog["period"] <= 1]
    middle = float(np.median(data.readings.times))
    chosen = data.select(where={"period": (None, 1)}, between=(None, middle))
    assert 0 < len(short) < 12
    assert chosen.metadata["period"].tolist() == short["period"].tolist()
    whole = data.to_frame()
    expected = whole[whole["id"].isin(short["id"]) & (whole["time"] < middle)]
    pd.testing.assert_frame_equal(chosen.to_frame(), expected.reset_index(drop=True))
    assert list(data.select(data.ids[[5, 2]]).ids) == list(data.ids[[5, 2]])


def test_dates_stay_dates_in_their_own_zone():
    times = pd.date_range("2024-03-30", periods=72, freq="h", tz="Europe/Berlin", unit="us")
    data = corrset.read(pd.DataFrame({"a": np.arange(72.0), "b": np.arange(72.0) % 5}, times))
    day = data.select("a", between=("2024-03-31", "2024-04-01")).to_frame()
    assert day["time"].tolist() == list(times[times.day == 31])


def test_a_selection_of_prepared_series_is_searched_like_the_filter():
    data, where = simulated_stars(300), {"period": (0.2, 1)}
    filtered = corrset.Index(data).find(10, where=where)
    assert corrset.Index(data.select(where=where)).find(10).ids == filtered.ids


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"ids": "nobody"}, "no series with the id 'nobody'"),
        ({"where": {"mass": 1}}, "no metadata column 'mass'"),
        ({"where": {"period": (1e6, None)}}, "no series is left"),
        ({"between": (0, 1)}, "holds no readings"),
        ({"between": 5}, "pair of times"),
    ],
)
def test_a_bad_selection_gets_one_clear_message(stars, selection, message):
    with pytest.raises(corrset.CorrsetError, match=message):
        stars[0].select(**selection)
