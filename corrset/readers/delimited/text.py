"""How a text file is written: its encoding, delimiter and header, and where its data lie."""

import csv
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import numpy as np

from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.delimited.header import ROWS_SAMPLED, TOTALS, find_header
from corrset.readers.tables.cells import kind_of_cell

WHITESPACE = " "
DELIMITERS = ("\t", ";", "|", ",", WHITESPACE)
SAMPLED_LINE_BYTES = 2_000
MAPPED_BYTES = 1 << 25
# A table has too few letters to be judged as prose, which would take UTF-8 for Windows-1252 and
# °C for Japanese. These settings make the library take the first encoding that fits every byte.
DECODING: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "utf_32", "cp1252"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": math.inf,
    "preemptive_behaviour": False,
}
# A line, which goes on past a line break within a quoted cell.
LINE = re.compile(rb'(?=[\s\S])(?:[^\n"]++|(?<![^,;\t\n])"[^"]{0,500}+"|")*+\n?')
DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
INFLUX_TABLE = re.compile(rb"\n[ ,\r]*\n(?=#(?:group|datatype),)")
END_OF_HEADER = re.compile(rb"(?im)^[-*]+end[ _](?:of[ _])?header.*\n")
COMMENTS = re.compile(rb"(?:[ \t\r]*\n|(?:#[^\n]*\n)(?=\s*#))*+")
LONGEST_HEADER_BYTES = 20_000
NOT_TEXT = "this is not text, or needs another --encoding."

Bytes = bytes | mmap


@dataclass(frozen=True)
class Text:
    """The lines `content[start:stop]` of a file, and how to split and name their cells."""

    file: str
    content: Bytes
    start: int
    stop: int
    delimiter: str
    names: tuple[str, ...]
    width: int
    dates: tuple[bool, ...]
    notes: tuple[Note, ...]

    @property
    def shape(self) -> tuple[object, ...]:
        return self.delimiter, self.names, self.width, self.dates


def read_utf8(path: Path, encoding: str | None) -> Bytes:
    """A file's text in UTF-8. A large file that needs no change is mapped."""
    with path.open("rb") as file:
        is_large = path.stat().st_size > MAPPED_BYTES
        content: Bytes = mmap(file.fileno(), 0, access=ACCESS_READ) if is_large else file.read()
    if encoding or np.frombuffer(content, np.uint8).max() > ord("\x7f"):
        # Names that look the same must be the same, whichever system or web page they came from.
        text = unicodedata.normalize("NFC", _decoded(content[:], encoding)).removeprefix("\ufeff")
        content = text.replace("\xa0", " ").replace("\u202f", " ").encode(errors="replace")
    if b"\0" in content[:100]:
        raise CorrsetError(NOT_TEXT)
    # Windows line ends are trimmed block by block, which spares a large file two copies.
    if not is_large or content.find(b"\n") < 0:
        return content[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content


def _decoded(content: bytes, encoding: str | None) -> str:
    if encoding:
        return content.decode(encoding, errors="replace")
    from charset_normalizer import from_bytes

    match = from_bytes(content, **DECODING).best()
    if match is None:
        raise CorrsetError(NOT_TEXT)
    return str(match)


def scan(content: Bytes, file: str, delimiter: str | None = None) -> list[Text]:
    """The tables in a text: one, unless it is InfluxDB's, which may change columns on the way."""
    parts: Sequence[Bytes] = (
        INFLUX_TABLE.split(content) if re.match(rb"#group|#datatype", content) else [content]
    )
    return [_scan(part, file, delimiter) for part in parts]


def _scan(content: Bytes, file: str, delimiter: str | None) -> Text:
    found = list(islice(LINE.finditer(content, _after_preamble(content)), ROWS_SAMPLED))
    lines = [
        content[line.start() : min(line.end(), line.start() + SAMPLED_LINE_BYTES)]
        .decode(errors="ignore")
        .rstrip("\r\n")
        for line in found
    ]
    if not lines:
        raise CorrsetError("the file is empty.")
    delimiter = delimiter or _delimiter(lines)
    rows = [_split(line, delimiter) for line in lines]
    header = find_header(rows)
    if header.first_row >= len(found):
        raise CorrsetError("there are no rows of numbers.")
    if any(
        line.end() - line.start() > SAMPLED_LINE_BYTES for line in found[: header.first_row + 1]
    ):
        whole = found[: header.first_row + 1]
        rows[: len(whole)] = [_split(line.group().decode(), delimiter) for line in whole]
        header = find_header(rows) if header.first_row else header
    names = header.names
    width = max(map(len, rows[header.first_row : header.first_row + 3]))
    if delimiter in (WHITESPACE, "\t") and len(names) == width - 1 > 0:
        names = ["", *names]  # R leaves the column of row names out of the header.
    elif delimiter == WHITESPACE and len(names) > width and lines[header.first_row - 1][:1] == "#":
        names = []  # A comment in prose.
    stop, totals = _before_totals(content, delimiter)
    notes = (
        Note("Rows of titles, units or comments skipped", header.skipped),
        Note("Rows of totals dropped", totals),
    )
    start = found[header.first_row].start()
    dates = tuple(kind_of_cell(cell) == "date" for cell in rows[header.first_row][:3])
    width = len(names) or width
    return Text(file, content, start, stop, delimiter, tuple(names), width, dates, notes)


def _after_preamble(content: Bytes) -> int:
    """Past an instrument's block of settings, and all comments but the last, a possible header."""
    marks = END_OF_HEADER.finditer(content, 0, LONGEST_HEADER_BYTES)
    start = max((mark.end() for mark in marks), default=0)
    comments = COMMENTS.match(content, start)
    return comments.end() if comments else start


def _split(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
        return [cell.strip().replace("\n", " ") for cell in cells]
    if delimiter == WHITESPACE:
        return line.removeprefix("#").split() or [""]
    return list(map(str.strip, line.split(delimiter)))


def _delimiter(lines: list[str]) -> str:
    """The delimiter that leaves the least text that is neither a number nor a date."""
    filled = [line[:400] for line in lines if any(map(str.isdigit, line[:400]))]
    body = filled[len(filled) // 2 :][:6]

    def leftover(delimiter: str) -> int:
        cells = (cell for line in body for cell in _split(line, delimiter))
        return sum(len(c) * (kind_of_cell(c) == "text" or ";" in c or "\t" in c) for c in cells)

    splitting = [
        delimiter
        for delimiter in DELIMITERS
        if 2 * sum(delimiter in line.strip(" ") for line in body) > len(body)
    ]
    # A header shows that the spaces in "2024-02-13 10:00,1" are not the delimiter.
    if len(splitting) > 1 and WHITESPACE in splitting:
        marks = [mark for mark in splitting[:-1] if mark != "," or not _decimal_commas(body)]
        splitting = marks or splitting[-1:]
    return min(splitting, key=leftover) if len(splitting) > 1 else (*splitting, ",")[0]


def _decimal_commas(lines: list[str]) -> bool:
    """Whether spaces part the lines into numbers and dates, with every comma inside a number."""
    cells = [cell for line in lines for cell in line.split()]
    return all(
        DECIMAL_COMMA.fullmatch(cell) if "," in cell else kind_of_cell(cell) != "text"
        for cell in cells
    )


def _before_totals(content: Bytes, delimiter: str) -> tuple[int, int]:
    """Where the data end, and how many rows of totals follow them."""
    stop = end = len(content)
    totals = 0
    for _ in range(10):
        start = content.rfind(b"\n", 0, max(end - 1, 0)) + 1
        cells = _split(content[start : min(end, start + 200)].decode(errors="ignore"), delimiter)
        first = next(filter(None, cells), "")
        if TOTALS.fullmatch(first) and not any(kind_of_cell(cell) == "date" for cell in cells):
            stop, totals = start, totals + 1
        elif first.startswith("```"):
            stop = start
        elif first:
            break
        end = start
    return stop, totals
