"""Each file format as text, tables or rows. Libraries do the parsing."""

import re
import warnings
import zipfile
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Collection
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.delimited.text import Text, read_utf8, scan
from corrset.readers.files import arrays, ucr
from corrset.readers.files.sources import Source, check_zip
from corrset.readers.options import ReadOptions
from corrset.readers.tables.conventions import STAR_IDS, named
from corrset.readers.tables.table import Table, listed

Content = Text | Table | Collection

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
SNIFFED_BYTES = 2_000


def load(source: Source, options: ReadOptions) -> list[Content]:
    """What one file holds. Its first bytes tell the format, since names are often wrong."""
    with source.path.open("rb") as file:
        start = file.read(SNIFFED_BYTES)
    if not start:
        raise CorrsetError("the file is empty.")
    if start.startswith(b"\x93NUMPY"):
        return [arrays.read_npy(source, options)]
    if source.suffix == ".npz":
        return [arrays.read_npz(source, options)]
    if start.startswith(b"PAR1"):
        return [_parquet(source)]
    if start.startswith(b"ARROW1"):
        return [Table.of(pd.read_feather(source.path), source.stem)]
    if start.startswith((b"PK\x03\x04", OLD_WORKBOOK)):
        return list(_workbook(source, options))
    for sign, kind in (
        (b"^SIMPLE  =", "fits"),
        (b"<VOTABLE", "votable"),
        (b"^# %ECSV", "ascii.ecsv"),
    ):
        if re.search(sign, start):
            return [_astronomical(source, kind)]
    if source.suffix in (".npy", ".parquet", ".fits", ".xlsx", ".xml"):
        raise CorrsetError(f"this is not a {source.suffix} file of series, or it is damaged.")
    if re.match(rb"\x80[\x02-\x05]", start):
        raise CorrsetError("pickles are not opened, since they can run code. Save it as Parquet.")
    content = read_utf8(source.path, options.encoding)
    if re.match(rb"(?i)(?:\s|[%#][^\n]*\n)*+@(relation|problemname|timestamps|data)", content):
        return [ucr.read_cases(content[:].decode(), source.stem)]
    if re.match(rb"\s*[\[{]\s*[\[{\"]|\s*<[?!a-zA-Z][^,;\t\n]*\n", content):
        raise CorrsetError("JSON, XML and web pages are not read. Export the table as CSV.")
    return list(scan(content, source.stem))


def _parquet(source: Source) -> Content:
    import pyarrow.parquet as pq

    from corrset.readers.prepared import is_prepared, read_prepared

    if is_prepared(source.path):
        try:
            return read_prepared(source.path)
        except CorrsetError as error:
            raise type(error)(str(error).removeprefix(f"{source.path}: ")) from error
    with pq.ParquetFile(source.path) as file:
        limits.PREPARED_VALUES.check(
            file.metadata.num_rows * file.metadata.num_columns, "the table"
        )
        frame = file.read().to_pandas(integer_object_nulls=True)
    # A partitioned data set keeps some columns in its folders' names, as in band=g/part-0.parquet.
    for name, value in re.findall(r"([^/=]+)=([^/]*)/", source.name):
        frame[unquote(name)] = unquote(value)
    return Table.of(frame, re.sub(r"[^/=]+=[^/]*/", "", source.stem))


def _workbook(source: Source, options: ReadOptions) -> list[Text]:
    """Each sheet as tab-separated text, so that titles, units and totals are met only once."""
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(source.path):
        _check_sheet_sizes(source)
    with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = book.sheet_names
        if options.table and options.table not in names:
            raise CorrsetError(f"there is no sheet {options.table!r}, only {listed(names, 20)}.")
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in ([options.table] if options.table else names)
        }
    sheets = {name: rows for name, rows in sheets.items() if _holds_numbers(rows)} or sheets
    if len(sheets) > 1 and len({tuple(rows[0]) for rows in sheets.values() if rows}) > 1:
        raise CorrsetError(f"choose one of its sheets with --table: {listed(list(sheets), 20)}.")
    unread = tuple(name for name in names if name not in sheets and not options.table)
    found = []
    for name, rows in sheets.items():
        content = "\n".join("\t".join(map(_cell_text, row)) for row in rows).encode()
        found += scan(content, name if len(sheets) > 1 else source.stem, "\t")
    note = Note("Sheets without a table of numbers left out", len(unread), unread)
    return [replace(found[0], notes=(*found[0].notes, note)), *found[1:]]


def _holds_numbers(rows: list[list[Any]]) -> bool:
    counts = (sum(not isinstance(cell, str) for cell in row) for row in rows[:100])
    return sum(count > 1 for count in counts) > 2


def _cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split()).replace('"', "″")
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(cell)


def _check_sheet_sizes(source: Source) -> None:
    """A sheet is held as a full grid, so one cell in its far corner could fill the memory."""
    with zipfile.ZipFile(source.path) as archive:
        check_zip(archive)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                places = re.findall(rb'c r="([A-Z]+)(\d+)"', archive.read(name))
                letters = max((len(column) for column, _ in places), default=0)
                rows = max((int(row) for _, row in places), default=0)
                last = max((column for column, _ in places if len(column) == letters), default=b"")
                columns = sum((letter - 64) * 26**power for power, letter in enumerate(last[::-1]))
                limits.PADDING.check(rows * columns - len(places), "the sheet")


def _astronomical(source: Source, kind: str) -> Table:
    from astropy.io import fits
    from astropy.table import Table as AstropyTable

    star = None
    with warnings.catch_warnings(action="ignore"), source.path.open("rb") as file:
        if kind == "fits":
            with fits.open(file, memmap=False) as units:
                star = units[0].header.get("OBJECT")
                table = AstropyTable.read(units, unit_parse_strict="silent")
        elif kind == "votable":
            # A VOTable may tell the parser to fetch its rows from any address or local file.
            if re.search(rb"href\s*=", b"".join(re.findall(rb"<[^<>]*STREAM[^<]*", file.read()))):
                raise CorrsetError("this VOTable keeps its rows in another file. Open that one.")
            file.seek(0)
            table = AstropyTable.read(file, format=kind, use_names_over_ids=True, table_id=0)
        else:
            table = AstropyTable.read(file.read().decode().splitlines(), format=kind)
        table.convert_bytestring_to_unicode()
        frame = table[[name for name in table.colnames if np.ndim(table[name]) == 1]].to_pandas()
    if star and not named(frame.columns, STAR_IDS):
        frame.insert(0, "OBJECT", pd.Categorical([str(star)]).repeat(len(frame)))
    return Table.of(frame, source.stem)
