"""Delimited text: how it is written is read from its first lines, and pandas parses the rest."""

import csv
import io
import math
import re
import unicodedata
import warnings
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, takewhile
from pathlib import Path

import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes

from corrset import limits
from corrset.errors import CorrsetError, option
from corrset.readers.files.body import table_below
from corrset.readers.files.header import ROWS_SAMPLED, Header, Row, find_header
from corrset.readers.files.spaces import RULE, SPACES, check_lined_up, lined_up, ruled_table
from corrset.readers.options import ReadOptions
from corrset.readers.tables import Table, key, kind_of_cell, names
from corrset.readers.tables.cells import GAPS, decimal_mark

DELIMITERS = ("\t", ";", "|", ",", SPACES)
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# A line, which goes on past a line break within a quoted cell.
LINE = re.compile(rb'(?=[\s\S])(?:[^\r\n"]++|(?<![^,;\t\r\n])"[^"]{0,500}+"|")*+(?:\r\n?|\n)?')
SETTINGS = rb"(?is)(?:.{0,20000}\n[-*]+end[ _](?:of[ _])?header[^\n]*\n)?"
# An instrument's settings, then all comments but the last few, which may be the header.
PREAMBLE = re.compile(SETTINGS + rb"(?:(?:#[^\n]*|\r?)\n(?=(?:(?:#[^\n]*|\r?)\n){6}))*")
OBJECT_NAME = re.compile(rb"(?m)^SNID: *(\S+)")
INFLUX_ERROR = re.compile(rb"(?m)^,?error,reference\s+,?(.*)")
PLAIN_ROW = re.compile(rb"\s*-?\d+\.\d+[\s,;]+-?\d")
FEWEST_LINES, BYTES_SAMPLED = 12, 1 << 20
# Up to this width, whole numbers stay text until their role is known, so that 007 stays 007.
NARROW = 16
FRACTION = re.compile(r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Text:
    """A file's `content`, whose data begin at byte `start` with the rows in `sample`."""

    file: str
    content: bytes
    start: int
    delimiter: str
    header: Header
    sample: list[Row]
    # The file itself, if pandas can read it as it is, which it does on several cores.
    path: Path | None

    @property
    def shape(self) -> tuple[object, ...]:
        """Texts of one shape are parsed together."""
        return self.delimiter, tuple(self.header.names) or len(self.sample[0]), self.header.dates


def decoded(raw: bytes, encoding: str | None) -> bytes:
    """Text as UTF-8, in which names that look the same are the same."""
    if raw.isascii() and not encoding:
        return raw
    # A table has too few letters to be judged as prose, so the first encoding that fits is taken.
    first_fit = partial(from_bytes, steps=1, chunk_size=1, threshold=math.inf)
    if not encoding:
        best = first_fit(raw, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
        encoding = best.encoding if best else "utf-8"
    try:
        text = unicodedata.normalize("NFC", raw.decode(encoding)).removeprefix("\ufeff")
    except UnicodeError as error:
        raise CorrsetError(f"it is not text in {encoding}. Give {option('encoding')}.") from error
    return text.replace("\xa0", " ").replace("\u202f", " ").encode()


def scan(content: bytes, file: str, path: Path | None) -> Text | Table:
    """Find a text's delimiter and header."""
    if failure := INFLUX_ERROR.search(content[-2000:]):
        raise CorrsetError(f"InfluxDB's answer ends in an error: {failure[1][:200].decode()}")
    # A file that starts with plain numbers needs only a short look, and there may be thousands.
    has_preamble = not PLAIN_ROW.match(content)
    skipped = PREAMBLE.match(content) if has_preamble else None
    ahead = LINE.finditer(content, skipped.end() if skipped else 0)
    found = list(islice(ahead, FEWEST_LINES))
    more = islice(ahead, ROWS_SAMPLED - FEWEST_LINES if has_preamble else 0)
    found += takewhile(lambda line: line.start() < BYTES_SAMPLED, more)
    lines = [line[0].decode().rstrip("\r\n") for line in found]
    delimiter = _delimiter(lines)
    rows = [_split(line, delimiter) for line in lines]
    header = find_header(rows)
    below = [row for row in rows[header.first_row :] if any(row)]
    if not (sample := [row for row in below if row[0][:1] != "#"] or below):
        raise CorrsetError("there are no rows of numbers.")
    start, above = found[header.first_row].start(), lines[: header.first_row]
    if delimiter == SPACES:
        if len(above) > 1 and RULE.fullmatch(above[-1]):
            return ruled_table(above, content[start:].decode(), header, file)
        header = lined_up(header, above, sample)
    # pandas skips lines by its own count, which a line break within quotes would upset.
    is_plain = not any(line.count(b'"') % 2 for line in content[:start].splitlines())
    named = OBJECT_NAME.search(content, 0, start)
    file = named[1].decode() if named else file
    return Text(file, content, start, delimiter, header, sample, path if is_plain else None)


def tabulate(texts: list[Text], options: ReadOptions) -> Table:
    """The table of texts that have the same `shape`."""
    first = texts[0]
    header = replace(first.header, skipped=sum(text.header.skipped for text in texts))
    decimal = options.decimal or decimal_mark([cell for row in first.sample for cell in row[:100]])
    parse = partial(_parsed, texts, decimal, _text_columns(first, options))
    width = max(len(header.names), *(len(row) for text in texts for row in text.sample))
    try:
        cells = parse(width)
    except pd.errors.ParserError:  # A later row is longer than any in the sample.
        lines = (line.decode() for text in texts for line in LINE.findall(text.content, text.start))
        width = max(len(_split(line.rstrip("\r\n"), first.delimiter)) for line in lines)
        cells = parse(width)
    sizes = [len(LINE.findall(text.content, text.start)) for text in texts[:-1]]
    files = [text.file for text in texts]
    table = table_below(header, cells, files, [*sizes, len(cells) - sum(sizes)])
    if first.delimiter == SPACES and header.names:
        check_lined_up(table)
    return replace(table, decimal=decimal)


def _parsed(texts: list[Text], decimal: str | None, as_text: set[int], width: int) -> pd.DataFrame:
    first = texts[0]
    limits.COLUMNS.check(width, "the table")
    for text in texts if width > NARROW else []:
        limits.PADDING.check(text.content.count(b"\n") * width - len(text.content), "the table")
    path = first.path if len(texts) == 1 else None
    bodies = (text.content[text.start :].removesuffix(b"\n") + b"\n" for text in texts)
    # In a wide table pandas converts the usual gaps, such as NaN, but never in ids or at the ends.
    seen = set[str]().union(*first.sample) if width > NARROW else set()
    gaps = [cell for cell in seen if cell and cell.lower() in GAPS]
    as_written = {*as_text, 0, width - 1}
    by_column = {n: [""] if n in as_written else ["", *gaps] for n in range(width if gaps else 0)}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = pd.read_csv(
            path or io.BytesIO(b"".join(bodies)),
            sep=r"\s+" if first.delimiter == SPACES else first.delimiter,
            names=range(width),
            skiprows=len(first.content[: first.start].splitlines()) if path else 0,
            # Each is pandas' quickest way to keep text: one in long tables, the other in wide ones.
            dtype=dict.fromkeys(as_text, pd.ArrowDtype(pa.large_string()))
            if width <= NARROW
            else None,
            converters=dict.fromkeys(as_text, str) if width > NARROW else None,
            decimal="," if decimal == "comma" else ".",
            na_values=by_column or [""],
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            compression=None,
        )
    for place in as_text:
        cells[place] = cells[place].astype("str")
    return cells.copy() if width > len(cells) else cells  # A copy joins the columns into blocks.


def _text_columns(text: Text, options: ReadOptions) -> set[int]:
    """The columns that may hold ids or classes, which must stay as they are written."""
    wanted = {*names.IDS, *names.CLASSES, *map(key, (options.id or "").split(","))} - {""}
    called = {place for place, name in enumerate(text.header.names) if key(name) in wanted}
    width = max(map(len, text.sample))
    rows = (enumerate(row[:NARROW]) for row in text.sample)
    fractions = {place for row in rows for place, cell in row if FRACTION.fullmatch(cell)}
    return called | ({*range(width if width <= NARROW else 1)} - fractions - {*text.header.dates})


def _split(line: str, delimiter: str) -> Row:
    if '"' in line:
        cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
        return [" ".join(cell.split()) for cell in cells]
    if delimiter == SPACES:
        return line.split() or [""]
    return list(map(str.strip, line.split(delimiter)))


def _delimiter(lines: list[str]) -> str:
    """The delimiter that leaves the least text that is neither a number nor a date."""
    filled = [line[:400].strip(" ") for line in lines if re.search(r"\d", line[:400])]
    filled = [line for line in filled if line[0] != "#"] or filled or lines
    body = filled[len(filled) // 2 :][:6]
    marks = [mark for mark in DELIMITERS if 2 * sum(mark in line for line in body) > len(body)]

    def leftover(delimiter: str) -> int:
        cells = (cell for line in body for cell in _split(line, delimiter))
        return sum(len(c) * (kind_of_cell(c) == "text" or ";" in c or "\t" in c) for c in cells)

    if marks == [","] and all(map(FRACTION.fullmatch, body)):
        # One column of numbers such as 1,5 has a header without a comma just above it.
        above = list(takewhile(lambda line: not FRACTION.fullmatch(line), lines))
        return ";" if above and re.fullmatch("[^#,]+", above[-1]) else ","
    # Spaces also occur within cells. They win only over commas that are all decimal marks.
    if len(marks) > 1 and SPACES in marks:
        commas = [cell for line in body for cell in line.split() if "," in cell]
        are_decimal = marks[0] == "," and all(map(FRACTION.fullmatch, commas))
        marks = [SPACES] if are_decimal and not leftover(SPACES) else marks[:-1]
    return min(marks, key=leftover) if len(marks) > 1 else [*marks, ","][0]
