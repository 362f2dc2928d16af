"""Damaged and oversized files give a result or one clear error, within bounded time and memory."""

import gzip
import io
import pickle
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from corrset import CorrsetError, LimitError, limits, read


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_every_reader_survives_damaged_files(tmp_path):
    """In a process of its own, so that a crash or a hang fails this test alone."""
    run = subprocess.run(
        [sys.executable, "-W", "error", "-m", "tests.readers.damage", tmp_path],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert run.returncode == 0, f"{run.stdout[-200:]}\n{run.stderr[-3000:]}"
    assert run.stderr == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == ["files", "scratch"]
    assert not list((tmp_path / "scratch").iterdir())


class Trap:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return Path.touch, (self.marker,)


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.pkl"])
def test_nothing_is_unpickled(tmp_path, name):
    marker, path = tmp_path / "unpickled", tmp_path / name
    objects = np.array([[Trap(marker)] * 2] * 2)
    savers = {"a.npy": np.save, "a.npz": np.savez, "a.pkl": lambda f, x: pickle.dump(x, f)}
    with path.open("wb") as file:
        savers[name](file, objects)
    with pytest.raises(CorrsetError):
        read(path)
    assert not marker.exists()


def test_an_archive_cannot_write_or_read_outside_itself(write, tmp_path):
    content, outside = b"time,value\n1,2\n2,3\n", tmp_path / "escaped.csv"
    private = write("time,value\n1,7\n2,8\n", "private.csv")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../" * 9 + str(outside), content)
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        member, link = tarfile.TarInfo(str(outside)), tarfile.TarInfo("link.csv")
        member.size, link.type, link.linkname = len(content), tarfile.SYMTYPE, str(private)
        archive.addfile(member, io.BytesIO(content))
        archive.addfile(link)
    for name in ("a.zip", "a.tar"):
        assert read(tmp_path / name).readings.values.tolist() == [2, 3]
    assert not outside.exists()


@pytest.mark.parametrize("packing", ["zip", "tar"])
@pytest.mark.parametrize(
    ("limit", "maximum"),
    [("ARCHIVE_FILES", 2), ("UNPACKED_BYTES", 30), ("SERIES", 2), ("COLUMNS", 1)],
)
def test_limits_are_named(write, tmp_path, monkeypatch, packing, limit, maximum):
    for name in "abc":
        write("time,value\n1,2\n2,3\n", f"in/{name}.csv")
    archive = shutil.make_archive(tmp_path / "a", packing, tmp_path / "in")
    counts = getattr(limits, limit).counts
    monkeypatch.setattr(limits, limit, limits.Limit(maximum, counts))
    with pytest.raises(LimitError, match=counts):
        read(archive)


def test_a_compressed_file_is_unpacked_only_up_to_the_limit(write, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.Limit(1_000, "bytes unpacked"))
    with pytest.raises(LimitError, match="1,048,576 is past"):
        read(write(gzip.compress(b"1,2\n" * 2_000_000), "a.csv.gz"))


def test_one_long_line_cannot_multiply_the_size_of_a_table(write):
    with pytest.raises(LimitError, match="empty cells"):
        read(write("1,2\n" * 50_000 + "1," * 50_000))


def test_one_far_cell_cannot_multiply_the_size_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(LimitError, match="empty cells"):
        read(tmp_path / "a.xlsx")


def test_a_line_of_prose_is_not_read_word_by_word(write):
    with pytest.raises(LimitError, match="columns of text"):
        read(write("word 1 " * 50_000))
