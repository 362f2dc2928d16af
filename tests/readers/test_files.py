import bz2
import lzma
import shutil

import numpy as np
import pandas as pd
import pytest

from corrset import CorrsetError, read
from corrset.cli.main import main
from corrset.prepare.rows import prepare
from corrset.readers.files import arrays
from corrset.readers.prepared import write_prepared
from tests.readers import naive

ROWS = np.random.default_rng(0).normal(size=(3, 8))


@pytest.mark.parametrize("is_large", [False, True])
def test_only_a_large_npy_is_mapped(tmp_path, monkeypatch, is_large):
    monkeypatch.setattr(arrays, "MOST_BYTES_LOADED", ROWS.nbytes - is_large)
    np.save(tmp_path / "a.npy", ROWS)
    rows = read(tmp_path / "a.npy").rows
    assert isinstance(rows, np.memmap) == is_large
    np.testing.assert_array_equal(rows, ROWS)


@pytest.mark.parametrize(("suffix", "module"), [("bz2", bz2), ("xz", lzma)])
def test_compressed_text(write, suffix, module):
    path = write(module.compress(b"time,a,b\n1,1.5,3\n2,2,4\n"), f"log.csv.{suffix}")
    assert naive.values(read(path)) == {"a": [1.5, 2], "b": [3, 4]}


def test_an_open_document_sheet(tmp_path):
    pytest.importorskip("odf")
    days = pd.date_range("2024-02-13 10:00", periods=8, name="Zeit")
    pd.DataFrame(ROWS.T, days, ["Tür °C", "b", "c"]).to_excel(tmp_path / "a.ods")
    found = read(tmp_path / "a.ods")
    assert naive.field(found, "times")["Tür °C"] == naive.seconds(*days)
    np.testing.assert_allclose(list(naive.values(found).values()), ROWS)


def test_an_old_excel_sheet(tmp_path):
    xlwt = pytest.importorskip("xlwt")
    book, days = xlwt.Workbook(), pd.date_range("2024-02-13 10:00", periods=8)
    sheet, as_date = book.add_sheet("log"), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    for row, cells in enumerate([["Zeit", "Tür °C", "b", "c"], *zip(days, *ROWS, strict=True)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.Style.default_style if column else as_date)
    book.save(tmp_path / "a.xls")
    found = read(tmp_path / "a.xls")
    assert naive.field(found, "times")["Tür °C"] == naive.seconds(*days)
    np.testing.assert_array_equal(list(naive.values(found).values()), ROWS)


def test_npz_with_ids_and_classes(tmp_path):
    np.savez(tmp_path / "a.npz", X=ROWS, y=[1, 2, 1], id=[b"007", b"b", b"b"], depth=[5, 6, 7])
    found = read(tmp_path / "a.npz")
    assert list(found.ids) == ["007", "b", "b (2)"]
    assert found.metadata.to_dict("list") == {"class": ["1", "2", "1"], "depth": [5, 6, 7]}


def test_one_of_several_arrays_must_be_chosen(tmp_path):
    np.savez(tmp_path / "a.npz", normal=ROWS, faulty=-ROWS)
    with pytest.raises(CorrsetError, match="`table`: normal, faulty"):
        read(tmp_path / "a.npz")
    np.testing.assert_array_equal(read(tmp_path / "a.npz", table="faulty").rows, -ROWS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("A_TRAIN.tsv", "1\t1\t2\t4\t8\n2\t3\t5\tNaN\tNaN\n"),
        (
            "A_TRAIN",
            "  1.0e+000  1.0e+000  2.0e+000  4.0e+000  8.0e+000\n  2.0e+000  3.0e+000  5.0e+000\n",
        ),
        ("a.ts", "# About\n@problemName a\n@classLabel true 1 2\n@data\n1,2,4,8:1\n3,5:2\n"),
        (
            "a.arff",
            "% About\n@relation a\n@attribute t1 numeric\n@attribute t2 real\n"
            "@attribute t3 real\n@attribute t4 real\n@attribute target {1,2}\n"
            "@data\n1,2,4,8,1\n3,5,?,?,2\n",
        ),
    ],
)
def test_ucr_formats(write, name, text):
    found = read(write(text, name))
    np.testing.assert_array_equal(found.rows, [[1, 2, 4, 8], [3, 5, np.nan, np.nan]])
    assert found.metadata["class"].tolist() == ["1", "2"]


def test_each_channel_of_a_case_is_a_series(write):
    found = read(write("@problemName a\n@classLabel true x\n@data\n1,2:3,4:x\n", "a.ts"))
    assert naive.values(found) == {"0/0": [1, 2], "0/1": [3, 4]}


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_train_and_test_are_joined_once_whatever_lies_beside_them(write, tmp_path, packing):
    write("1\t1\t2\t4\t8\n2\t3\t5\t6\t7\n", "A/A_TRAIN.tsv")
    write("1 1 2 4 8\n2 3 5 6 7\n", "A/A_TRAIN.txt")
    write("1\t9\t8\t7\t5\n1\t0\t1\t0\t2\n", "A/A_TEST.tsv")
    for name in ("README.md", "LICENSE", "__MACOSX/._A_TEST.tsv", ".DS_Store", "about.txt"):
        write("Words, and nothing else.", f"A/{name}")
    source = (
        shutil.make_archive(tmp_path / "A", packing, tmp_path, "A") if packing else tmp_path / "A"
    )
    found = read(source)
    assert list(found.ids) == ["A_TEST/0", "A_TEST/1", "A_TRAIN/0", "A_TRAIN/1"]
    assert "A_TRAIN.txt" in naive.notes(found)
    assert "about.txt" in naive.notes(found)


def log(days, columns="a,b"):
    return f"time,{columns}\n" + "".join(
        f"2024-01-{d:02}{f',{d}' * len(columns.split(','))}\n" for d in days
    )


def test_files_that_follow_one_another_continue_their_series(write):
    found = read([write(log([1, 2]), "first.csv"), write(log([3, 4], "b,a,c"), "second.csv")])
    assert naive.values(found) == {"a": [1, 2, 3, 4], "b": [1, 2, 3, 4], "c": [3, 4]}


@pytest.mark.parametrize(
    ("columns", "ids"), [("a,b", {"x/a", "x/b", "y/a", "y/b"}), ("a", {"x", "y"})]
)
def test_files_of_the_same_time_are_different_series(write, columns, ids):
    assert set(read([write(log([1, 2, 3], columns), f"{name}.csv") for name in "xy"]).ids) == ids


def test_files_of_one_name_are_told_apart_by_folder(write):
    files = [write(log([1, 2], "value"), f"{room}/t.csv") for room in ("hall", "attic")]
    assert list(read(files).ids) == ["hall/t", "attic/t"]


@pytest.mark.parametrize("partition", ["id", "band"])
def test_a_partitioned_parquet_data_set(write, tmp_path, partition):
    table = pd.DataFrame(
        {
            "id": np.repeat(["007", "b"], 4),
            "mjd": np.arange(8.0),
            "mag": np.arange(8.0) + 10,
            "band": list("gr") * 4,
        }
    )
    table.to_parquet(tmp_path / "stars", partition_cols=[partition])
    write("", "stars/_SUCCESS")
    found = read(tmp_path / "stars")
    assert naive.values(found) == {"007": [10, 11, 12, 13], "b": [14, 15, 16, 17]}
    assert naive.field(found, "bands")["b"] == list("grgr")


def test_a_folders_catalogue_is_used(write, tmp_path):
    write("id,mjd,mag\na,1.5,15\na,2.5,16\n", "photometry.csv")
    catalog = write("id,class,period\na,RRab,0.5\nb,RRc,0.3\n", "stars.csv")
    assert read(tmp_path).metadata.to_dict("list") == {"class": ["RRab"], "period": [0.5]}
    with pytest.raises(CorrsetError, match="`catalog`"):
        read(catalog)


@pytest.mark.parametrize("fact", ["class", "sector"])
def test_a_catalogue_of_words_alone(write, fact):
    series, classes = write(log([1, 2])), write(f"ticker,{fact}\nb,y\na,x\n", "classes.csv")
    for found in (read(series, catalog=classes), read([series, classes])):
        assert found.metadata[fact].tolist() == ["x", "y"]


def test_a_prepared_file_comes_back_prepared(write, tmp_path):
    prepared = prepare(read(write("1,2,4,3,9.5\n2,2,5,1,7.5\n0.5,1,1,2,3\n")))
    write_prepared(prepared, tmp_path / "out.parquet")
    assert (
        read(tmp_path / "out.parquet").preparation.description == prepared.preparation.description
    )


def test_named_files_of_different_kinds_are_refused(write):
    with pytest.raises(CorrsetError, match="cannot be compared"):
        read([write(log([1, 2]), "a.csv"), write("x,y\n1,2\n3,5\n", "b.csv")])


@pytest.mark.parametrize("name", ["missing.csv", "bad.parquet", "bad.zip", "bad.csv.gz", "bad.npz"])
def test_messages_name_the_file_and_not_its_folder(write, tmp_path, name):
    if name.startswith("bad"):
        write(b"PAR1 and no more", name)
    with pytest.raises(CorrsetError, match=f"^{name}: ") as refusal:
        read(tmp_path / name)
    assert str(tmp_path) not in str(refusal.value)


def test_inspect_reports_what_was_understood_and_dropped(write, capsys):
    assert main(["inspect", str(write(log([1, 2, 2]) + "2024-01-05,oops,5\n"))], print) == 0
    report = capsys.readouterr().out
    for fact in (
        "Wide table. time: time; value: a, b",
        "Series: 2",
        "to 2024-01-05",
        "merged into the mean: 2",
        "not numbers, read as gaps: 1",
    ):
        assert fact in report


def test_a_catalogues_codes_are_not_numbers_with_units(write):
    catalog = write("id,class,room\na,1a,12A\nb,2,7B\n", "c.csv")
    found = read(write(log([1, 2])), catalog)
    assert found.metadata.to_dict("list") == {"class": ["1a", "2"], "room": ["12A", "7B"]}
