import numpy as np
import pandas as pd
import pytest

import corrset
from tests.atlas.samples import PHASES, indexed
from tests.search.samples import clustered, noise


def correlations_with(shape, rows, max_lag=None, absolute=False):
    """Each row's correlation with `shape` at its best shift, and that shift, by pandas."""
    table, length = pd.DataFrame(rows.T), len(shape)
    if max_lag == "any":
        shifted = {s: np.roll(shape, s) for s in range(-(length // 2), (length + 1) // 2)}
    else:
        shifted = {s: pd.Series(shape).shift(s) for s in range(-(max_lag or 0), (max_lag or 0) + 1)}
    by_shift = pd.DataFrame({s: table.assign(own=own).corr()["own"] for s, own in shifted.items()})
    by_shift = by_shift.drop("own")
    shifts = (by_shift.abs() if absolute else by_shift).idxmax(axis=1)
    return np.array([by_shift.loc[row, s] for row, s in shifts.items()]), shifts.to_numpy()


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize("max_lag", [None, 2, "any"])
@pytest.mark.parametrize("rows", [clustered(1, 600, 13, 0.2), noise(2, 400, 41)], ids=len)
def test_the_neighbours_are_exactly_the_best(rows, max_lag, absolute):
    rows = rows * np.where(np.arange(len(rows)) % 3, 1, -1)[:, None]
    found = corrset.Index(rows).similar(7, 12, max_lag=max_lag, absolute=absolute)
    correlations, shifts = correlations_with(rows[7], rows, max_lag, absolute)
    best = np.argsort(-(np.abs(correlations) if absolute else correlations))[1:13]
    assert found["id"].tolist() == list(map(str, best))
    assert found["correlation"].to_numpy() == pytest.approx(correlations[best], abs=1e-6)
    assert list(found) == ["id", "correlation", "lag"][: 3 if max_lag else 2]
    if max_lag:
        assert found["lag"].tolist() == shifts[best].tolist()


@pytest.fixture(scope="module")
def named():
    rows = noise(0, 12, 20)
    rows[4] = 0
    names = ["RR Lyr", "V1 RR Lyrae", "del Cep", None, "flat", "twin", "Twin", *"abcd", "S1"]
    return indexed(rows, name=names, **{"class": ["RRab"] * 12})


def test_a_series_is_found_by_a_part_of_its_id_or_name_but_not_of_its_class(named):
    assert named.lookup("rr_lyr").to_numpy().tolist() == [["s0", "RR Lyr"], ["s1", "V1 RR Lyrae"]]
    assert named.lookup("S1")["id"].tolist() == ["s1", "s11", "s10"]
    assert named.lookup("s", 2).index.tolist() == [0, 1]
    assert [len(named.lookup(text)) for text in ("RRab", "", " ", ".*", "\ud800")] == [0] * 5


def test_similar_takes_a_catalogue_name_and_gives_the_metadata(named):
    found = named.similar("DEL cep", count=99)
    assert found.equals(named.similar("s2", count=99))
    assert sorted(found.index) == [0, 1, 3, *range(5, 12)]
    assert found.loc[0, "name"] == "RR Lyr"
    assert named.similar("s2", where={"name": "del Cep"}).empty


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Lyr", "did you mean RR Lyr, V1 RR Lyrae"),
        ("twin", "several series called 'twin': s5, s6"),
        ("Vega", "its ids look like 's0'"),
        ("", "no series called ''"),
        ("flat", "'s4' cannot be compared.*constant"),
    ],
)
def test_a_name_that_gives_no_one_series_is_refused(named, name, message):
    with pytest.raises(corrset.CorrsetError, match=message):
        named.similar(name)


@pytest.mark.parametrize(("max_lag", "absolute"), [(None, False), (None, True), (2, False)])
def test_each_series_is_in_the_family_of_the_mean_that_it_fits_best(max_lag, absolute):
    """A continuum of phases, in which a group reaches into the next one's series."""
    rng = np.random.default_rng(0)
    rows = np.sin(2 * np.pi * (PHASES + rng.random((150, 1)))) + 0.1 * noise(1, 150, 96)
    rows[:5] = noise(2, 5, 96)
    groups = corrset.Index(rows).groups(5, 0.85, 8, max_lag=max_lag, absolute=absolute)
    means = [np.nanmean(group.shapes(), axis=0) for group in groups]
    fits = np.array([correlations_with(mean, rows, max_lag, absolute)[0] for mean in means])
    fits = np.abs(fits) if absolute else fits
    expected = np.where(fits.max(axis=0) >= 0.85, fits.argmax(axis=0) + 1, 0)
    assert (expected > (fits >= 0.85).argmax(axis=0) + 1).sum() > 5
    families = groups.families()
    assert families["group"].fillna(0).tolist() == expected.tolist()
    assert families["correlation"].abs().to_numpy() == pytest.approx(
        np.abs(fits.max(axis=0)), abs=1e-6
    )
    assert families["is_member"].sum() == sum(map(len, groups))
    for number, family in enumerate([groups.ungrouped, *(group.family for group in groups)]):
        assert family.tolist() == np.flatnonzero(expected == number).tolist()
