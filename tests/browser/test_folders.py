"""A dropped folder is read exactly as `corrset inspect` reads it."""

import shutil

import numpy as np
import pandas as pd
import pytest

from corrset.cli.main import main

RANDOM = np.random.default_rng(0)
STARS = [f"star{number}" for number in range(7)]
DAYS = np.sort(RANDOM.uniform(5000, 5200, 60))
CATALOG = pd.DataFrame({"id": STARS, "class": "RRab", "period": 0.6})
# Each item's own line, without the list of names that a long note opens.
LINES = "(items) => items.map((item) => (item.querySelector('summary') ?? item).textContent)"


def star_files(folder):
    (folder / "phot").mkdir()
    for star in STARS:
        magnitudes = 15 + 0.4 * (DAYS / 0.6 % 1) + RANDOM.normal(0, 0.01, 60)
        np.savetxt(folder / f"phot/{star}.dat", np.c_[DAYS, magnitudes, np.full(60, 0.01)], "%.5f")
    CATALOG.to_csv(folder / "catalog.csv", index=False)
    return "Series: 7", "Metadata: class, period"


def a_table_beside_its_archive(folder):
    star_files(folder)
    tables = {
        star: pd.read_csv(folder / f"phot/{star}.dat", sep=" ", names=["time", "mag", "err"])
        for star in STARS
    }
    pd.concat(tables, names=["id"]).reset_index(0).to_parquet(folder / "all.parquet", index=False)
    shutil.make_archive(folder / "published", "gztar", folder / "phot")
    shutil.rmtree(folder / "phot")
    return "Series: 7", "Archives and JSON files beside the data, not opened: 1"


def sensor_logs(folder):
    hours = pd.date_range("2024-01-01", periods=100, freq="h", name="time")
    for room in ("hall", "attic", "Küche"):
        pd.Series(RANDOM.normal(20, 1, 100), hours, name="value").to_csv(folder / f"{room}.csv")
    (folder / "about.txt").write_text("Words, and nothing else.")
    return "Series: 3", "Left out about.txt"


def assert_read_alike(visit, folder, capsys):
    assert main(["inspect", str(folder)], print) == 0
    name, *report = map(str.strip, capsys.readouterr().out.splitlines())
    page = visit(data="plant", tab="data").drop_folder(folder).settle("View.now.data !== 'plant'")
    page.page.evaluate("View.change({tab: 'data'})")
    page.settle("View.now.tab === 'data'")
    assert page.text("#data-name") == name
    shown = page.page.locator("#understood > li, #dropped > li").evaluate_all(LINES)
    # The page goes on to prepare the series, which adds lines and further columns of metadata.
    shown += [line for line in report if line.startswith("Nothing")]
    shown += [line[: len("Metadata: class, period")] for line in shown if "Metadata" in line]
    assert [line for line in report if line not in shown] == []
    return report


@pytest.mark.parametrize("fill", [star_files, a_table_beside_its_archive, sensor_logs])
def test_a_folder_with_a_readme_and_a_licence(visit, tmp_path, capsys, fill):
    (folder := tmp_path / "survey").mkdir()
    for name in ("README.txt", "LICENSE"):
        (folder / name).write_text("Simulated in 2024, free to use.")
    expected = fill(folder)
    report = assert_read_alike(visit, folder, capsys)
    assert all(any(line.startswith(start) for line in report) for start in expected), report


@pytest.mark.parametrize("name", ["sdss_s82_rrlyrae", "nab_realTraffic", "skab"])
def test_real_folders(visit, shared, capsys, name):
    assert_read_alike(visit, shared / "data" / name, capsys)
