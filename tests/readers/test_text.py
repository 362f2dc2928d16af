"""A table as people really save it gives the clean table's result."""

import gzip

import numpy as np
import pandas as pd
import pytest

from corrset import CorrsetError, read
from tests.readers import naive

CLEAN = (
    "time,a,b\n2024-02-13 10:00,1.5,2500.25\n2024-02-13 10:05,-2.25,3.5\n2024-02-14 10:10,3,4.75\n"
)
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AGAIN = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "decimal comma": GERMAN,
    "decimal comma and spaces": GERMAN.replace(";", " "),
    "excel": "\ufeffsep=;\r\n"
    + GERMAN.replace("2024-02-13", "13.02.2024").replace("2024-02-14", "14.02.2024"),
    "thousands": CLEAN.replace("2500.25", '"2,500.25"'),
    "german thousands": GERMAN.replace("2500", "2.500"),
    "spaced thousands": GERMAN.replace("2500", "2\u202f500"),
    "accounting": CLEAN.replace("-2.25", "($2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "typographic minus": CLEAN.replace("-2.25", "−2.25"),
    "quoted": "\n".join(",".join(f'"{c}"' for c in line.split(",")) for line in CLEAN.splitlines()),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title, case, blank rows": "Plant report\r\n\r\nTIME,a,b\r\n"
    + BODY.replace("\n", "\r\n,,\r\n"),
    "export details": "Exported,2024-03-01\nInterval,5\n\n" + CLEAN,
    "long preamble": "# a line of comment, 1\n" * 500 + CLEAN,
    "spaced preamble": "# a line of comment, 1\n\n" * 500 + CLEAN,
    "commented header": "# " + CLEAN,
    "units": f"{HEADER}\n,°C,m3/h\n{BODY}",
    "groups": f",Boiler,\n{CLEAN}",
    "logger": f'"TOA5","site","CR1000"\n{HEADER}\n"TS","degC","mm"\n"","Avg","Tot"\n{BODY}',
    "totals": CLEAN + "\nTotal,2.25,2508.5\n",
    "footer": CLEAN + "Source: the plant's historian\n",
    "header again": CLEAN + HEADER,
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "row numbers": "," + HEADER + "".join(f"\n{n},{r}" for n, r in enumerate(BODY.splitlines())),
    "remarks": f"{HEADER},remark\n" + BODY.replace("\n", ',"new, ""clean""\npump"\n', 1),
    "date and hour apart": CLEAN.replace("time", "Date,Time").replace(" ", ","),
    "month first": CLEAN.replace("2024-02-13", "2/13/24").replace("2024-02-14", "2/14/24"),
    "am": CLEAN.replace("2024-02-", "Feb ")
    .replace(" 10:", " 2024 10:")
    .replace("0,", "0 AM,")
    .replace("05,", "05 AM,"),
    "utf-16": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("how", SAVED_AGAIN)
def test_a_table_saved_another_way_reads_the_same(write, how):
    found = read(write(SAVED_AGAIN[how]))
    assert naive.values(found) == {"a": [1.5, -2.25, 3], "b": [2500.25, 3.5, 4.75]}
    moments = naive.seconds("2024-02-13 10:00", "2024-02-13 10:05", "2024-02-14 10:10")
    assert naive.field(found, "times")["a"] == moments


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Küche °C", "cp1252"),
        ("T °C", "cp1252"),
        ("Café", "cp1252"),
        ("Größe (µg/m³)", "cp1252"),
        ("Außentemperatur °C", "utf-16"),
        ("Δp ≥ 5 °C", "utf-8"),
        ("温度", "utf-8"),
        ("температура", "utf-8"),
    ],
)
def test_names_survive_their_encoding(write, name, encoding):
    assert read(write(CLEAN.replace(",a", f",{name}").encode(encoding))).ids[0] == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Tür", "utf-8-sig"), ("Łódź", "cp1250"), ("室内の温度", "cp932"), ("температура", "cp1251")],
)
def test_an_encoding_can_be_named(write, name, encoding):
    path = write(CLEAN.replace(",a", f",{name}").encode(encoding))
    assert read(path, encoding=encoding).ids[0] == name


def test_a_header_cell_may_be_wrapped(write):
    assert list(read(write(CLEAN.replace(",a", ',"flow\nrate"'))).ids) == ["flow rate", "b"]


def test_gzip(write):
    assert naive.values(read(write(gzip.compress(CLEAN.encode()), "a.csv.gz")))["a"] == [
        1.5,
        -2.25,
        3,
    ]


def test_units_are_dropped_and_words_are_counted_gaps(write):
    found = read(write("time,a,b\n1,13.6 °C,1\n2,unavailable,2\n3,No Data,3\n4,14 °C,4\n"))
    assert naive.values(found)["a"] == [13.6, 14]
    assert "not numbers, read as gaps: 2 (a)" in naive.notes(found)


def test_scaled_units_are_brought_to_one(write):
    found = read(write("time,a,b\n1,900 ms,900\n2,1.2 s,1.2 K\n3,5 µs,3 Mil\n"))
    assert naive.values(found) == {"a": pytest.approx([0.9, 1.2, 5e-6]), "b": [900, 1200, 3e6]}


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("time;a\n1;1,234\n2;2,345\n3;987\n", "`decimal="),
        ("time,a\n1,20 °C\n2,68 °F\n", "mixes the units"),
        ("time,a\n2024-01-01,1,5\n2024-01-02,2,5\n", "more cells than the header"),
        ("time,a\n", "no rows"),
        ("", "empty"),
        ("<html>\n<p>1, 2</p>", "web pages"),
    ],
)
def test_what_cannot_be_known_is_refused_with_its_cause(write, content, remedy):
    with pytest.raises(CorrsetError, match=f"^data.csv: .*{remedy}"):
        read(write(content))


@pytest.mark.parametrize(("decimal", "first"), [("comma", 1.234), ("point", 1234)])
def test_the_decimal_mark_can_be_named(write, decimal, first):
    found = read(write("time;a\n1;1,234\n2;987\n"), decimal=decimal)
    assert naive.values(found) == {"a": [first, 987]}


@pytest.mark.parametrize("width", [2, 30])
def test_one_column_settles_the_decimal_mark_of_another(write, width):
    header = ";".join(["time", *(f"s{n}" for n in range(width))])
    found = read(write(f"{header}\n1{';0,5' * (width - 1)};1.234\n2{';1,5' * (width - 1)};987\n"))
    assert naive.values(found)[f"s{width - 1}"] == [1234, 987]


@pytest.mark.parametrize("delimiter", [",", "\t", " ", "   ", ", "])
def test_a_wide_matrix_with_gaps_and_a_late_word(write, delimiter):
    rows = np.random.default_rng(0).normal(size=(150, 200))
    cells = rows.astype(str)
    cells[5, 7], cells[140, 100] = "NA", "broken"
    rows[5, 7] = rows[140, 100] = rows[149, 150:] = np.nan
    lines = [delimiter.join(row) for row in cells[:-1]] + [delimiter.join(cells[-1, :150])]
    found = read(write("\n".join(lines)))
    np.testing.assert_array_equal(found.rows, rows)
    assert found.rows.flags.c_contiguous


def test_a_workbook_with_a_title_notes_and_totals(tmp_path):
    path = tmp_path / "plant.xlsx"
    table = pd.DataFrame(
        {
            "Date": pd.date_range("2024-01-01", periods=4, freq="12h"),
            "a": [1.5, 2, 3, 4.125],
            "b": [5, None, 7, 8],
        }
    )
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Made by hand"]}).to_excel(book, sheet_name="Notes", index=False)
        table.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"]["B1"] = "Plant report"
        book.sheets["Data"].append([None, "Total", 10.625, 20])
    found = read(path)
    assert naive.values(found) == {"a": [1.5, 2, 3, 4.125], "b": [5, 7, 8]}
    assert naive.field(found, "times")["a"] == naive.seconds(*table["Date"])
    assert "without numbers: 1 (Notes)" in naive.notes(found)


def test_sheets_of_different_tables_must_be_chosen_from(tmp_path):
    path = tmp_path / "plant.xlsx"
    with pd.ExcelWriter(path) as book:
        for name in "ab":
            pd.DataFrame({"time": range(5), name: range(5)}).to_excel(
                book, sheet_name=name, index=False
            )
    with pytest.raises(CorrsetError, match="`table`: a, b"):
        read(path)
    assert list(read(path, table="b").ids) == ["b"]
