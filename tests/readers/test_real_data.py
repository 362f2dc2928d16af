"""The real files, against what their libraries read from them directly."""

import numpy as np
import pandas as pd
import pytest
from astropy.io import fits

from corrset import CorrsetError, read
from tests.readers import naive


def test_every_folder_opens(shared):
    for folder in (shared / "data").iterdir():
        if folder.is_dir():
            assert len(read(folder)) > 1, folder.name


def test_every_sample_of_a_format_opens(shared):
    for path in (shared / "data").glob("formats_*/*"):
        found = read(path)
        assert (
            ("class" in found.metadata) if "ucr" in path.parent.name else found.time_kind == "days"
        )


@pytest.mark.parametrize("pattern", ["Coffee*", "Gun*", "Pickup*", "BasicMotions*"])
def test_one_data_set_is_the_same_in_every_format(shared, pattern):
    first, *others = map(read, (shared / "data/formats_ucr").glob(pattern))
    assert others
    for other in others:
        np.testing.assert_allclose(other.rows, first.rows, atol=1e-4)
        assert other.metadata["class"].tolist() == first.metadata["class"].tolist()


def test_ucr_text(shared):
    for path in (shared / "data/formats_ucr").glob("*.tsv"):
        np.testing.assert_array_equal(read(path).rows, np.loadtxt(path)[:, 1:])


def test_the_plant_is_time_by_variables(shared):
    folder = shared / "data/tennessee_eastman"
    expected = np.loadtxt(folder / "d01_te.dat").T
    np.testing.assert_array_equal(read(folder).rows, expected)
    np.testing.assert_allclose(read(folder / "tep.npz", table="d01_te").rows, expected, rtol=1e-6)
    with pytest.raises(CorrsetError, match="`table`"):
        read(folder / "tep.npz")


def test_published_tables_agree_with_the_parquet_copy(shared):
    folder = shared / "data/sdss_s82_rrlyrae"
    published, copy = read(folder / "table1.tar.gz", catalog=folder / "table2.dat.gz"), read(folder)
    expected = naive.values(copy)
    for star, values in naive.values(published).items():
        np.testing.assert_allclose(sorted(values), sorted(expected[star]), atol=1e-4)
    periods = published.metadata["period"].set_axis(published.ids)[copy.ids]
    np.testing.assert_allclose(periods, copy.metadata["period"])


def test_tess(shared):
    path = next((shared / "data/formats_lightcurve").glob("*tess*"))
    table = fits.getdata(path)
    good = np.isfinite(table["TIME"] + table["PDCSAP_FLUX"]) & (table["QUALITY"] & 17087 == 0)
    np.testing.assert_array_equal(read(path).readings.values, table["PDCSAP_FLUX"][good])


def test_fault_labels_are_not_sensors(shared):
    table = pd.read_csv(shared / "data/skab/valve1_0.csv", sep=";")
    assert naive.values(read(shared / "data/skab")) == table.iloc[:, 1:9].to_dict("list")
