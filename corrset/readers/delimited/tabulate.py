"""Delimited text as tables. Arrow splits and converts the cells, a block of lines a thread."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corrset import limits
from corrset.collection import Array
from corrset.errors import CorrsetError
from corrset.readers.delimited.text import WHITESPACE, Text
from corrset.readers.options import ReadOptions
from corrset.readers.tables.cells import GAPS
from corrset.readers.tables.conventions import CLASSES, IDS, key
from corrset.readers.tables.table import Table, distinct_names

Result = TypeVar("Result")

BLOCK_BYTES = 1 << 22
# Up to this width every column stays text until its role is known, so that no id loses a digit.
NARROW = 16
FRACTION = re.compile(rb" *[-+]?\d*\.\d+([eE][-+]?\d+)?[\s,;|]")
PLAIN_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
GAP_SPELLINGS = pa.array(sorted({*GAPS, *map(str.upper, GAPS), *map(str.title, GAPS), "NaN"}))


@dataclass(frozen=True)
class _Block:
    """Some rows: their `texts` by column, and all their cells as `numbers` unless some resist."""

    size: int
    width: int
    cells: int
    texts: dict[int, pa.Array]
    numbers: Array | None = None
    resisting: frozenset[int] = frozenset()


def tabulate(texts: Sequence[Text], options: ReadOptions) -> Table:
    """The table of texts that have the same `shape`."""
    first = texts[0]
    wanted = {*IDS, *CLASSES, *map(key, (options.id or "").split(","))}
    kept = {place for place, name in enumerate(first.names) if key(name) in wanted}
    kept |= {place for place, is_date in enumerate(first.dates) if is_date}
    if not FRACTION.match(first.content, first.start):
        kept.add(0)
    as_text = None if first.width <= NARROW or options.decimal == "comma" else kept
    while True:
        size = BLOCK_BYTES + (first.width if as_text is None else len(as_text)) * 16_000
        spans = [(place, span) for place, text in enumerate(texts) for span in _spans(text, size)]
        parse = partial(_parse, as_text=as_text)
        blocks = _in_threads(parse, (texts[p] for p, _ in spans), (span for _, span in spans))
        resisting = set[int]().union(*(block.resisting for block in blocks))
        if as_text is None or not resisting:
            break
        as_text = None if -1 in resisting else as_text | resisting

    width = max((block.width for block in blocks), default=0)
    rows = sum(block.size for block in blocks)
    if not rows:
        raise CorrsetError("there are no rows of numbers.")
    _check_shape(rows, max(width, first.width), sum(block.cells for block in blocks))
    frame = _frame(blocks, max(width, len(first.names)), as_text)
    names = list(first.names)
    if names and len(spilling := frame.iloc[:, len(names) :].dropna(how="all").index):
        row = frame.iloc[spilling[0]].dropna().astype(str).tolist()
        raise CorrsetError(
            f"the row {first.delimiter.join(row)[:80]!r} has more cells than the header has "
            f"names ({len(names)}). Put quotes round cells that hold {first.delimiter!r}."
        )
    names = distinct_names(names) if names else [str(place + 1) for place in range(width)]
    sizes = np.bincount([p for p, _ in spans], [block.size for block in blocks], len(texts))
    return Table(
        frame.iloc[:, : len(names)].set_axis(names, axis=1),
        [text.file for text in texts],
        sizes.astype(int).tolist(),
        headed=bool(first.names),
        decimal=options.decimal,
        notes=tuple(note for text in texts for note in text.notes),
    )


def _in_threads(function: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
    """Not `compute.thread_map`, whose import of numba takes longer than most files do."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(function, *arguments))


def _check_shape(rows: int, width: int, cells: int) -> None:
    limits.COLUMNS.check(width, "the table")
    limits.PADDING.check(rows * width - cells, "the table")


def _spans(text: Text, size: int) -> Iterator[slice]:
    start = text.start
    while start < text.stop:
        stop = text.content.find(b"\n", start + size, text.stop) + 1 or text.stop
        if text.content.find(b'"', start, stop) >= 0 and text.content[start:stop].count(b'"') % 2:
            stop = text.stop  # The cut may lie within a quoted cell.
        yield slice(start, stop)
        start = stop


def _cells(block: bytes, delimiter: str) -> tuple[pa.Array, Array]:
    """All the cells of some lines, trimmed, and the number of cells in each line."""
    breaks = np.flatnonzero(np.frombuffer(block, np.uint8)[:-1] == ord("\n"))
    offsets = np.concatenate([[0], breaks + 1, [len(block)]])
    lines = pa.LargeStringArray.from_buffers(len(breaks) + 1, *map(pa.py_buffer, (offsets, block)))
    if delimiter == WHITESPACE:
        rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    else:
        rows = pc.split_pattern(pc.ascii_rtrim(lines, "\r\n"), delimiter)
    cells = rows.flatten()
    if delimiter != WHITESPACE and any(
        pad in block for pad in {b" ", b"\t"} - {delimiter.encode()}
    ):
        cells = pc.ascii_trim_whitespace(cells)
    if b'"' not in block:
        return cells, np.diff(rows.offsets)
    if not (pc.count_substring(cells, '"').to_numpy() % 2).any():
        return _unquoted(cells), np.diff(rows.offsets)
    # Some quotes hold a delimiter or a line break.
    text = io.StringIO(re.sub(rb"(?m)^ +|(?<! ) +$|\r", b"", block).decode())
    quoted = filter(None, csv.reader(text, delimiter=delimiter, skipinitialspace=True))
    rows = pa.array(list(quoted), pa.list_(pa.large_string()))
    return pc.ascii_trim_whitespace(rows.flatten()), np.diff(rows.offsets)


def _unquoted(cells: pa.Array) -> pa.Array:
    """The cells without their quotes, or the ="007" by which a spreadsheet keeps an id as text."""
    return pc.replace_substring(pc.replace_substring_regex(cells, '^=?"(.*)"$', r"\1"), '""', '"')


def _without_blank_rows(cells: pa.Array, counts: Array) -> tuple[pa.Array, Array, Array]:
    """The cells and counts of the rows that hold something, and which of those cells do."""
    filled = pc.binary_length(cells).to_numpy() > 0
    if filled.all():
        return cells, counts, filled
    kept_rows = np.logical_or.reduceat(filled, np.cumsum(counts) - counts)
    kept = np.repeat(kept_rows, counts)
    return cells.filter(kept), counts[kept_rows], filled[kept]


def _parse(text: Text, span: slice, as_text: set[int] | None) -> _Block:
    cells, counts, filled = _without_blank_rows(*_cells(text.content[span], text.delimiter))
    width, starts = int(counts.max(initial=0)), np.cumsum(counts) - counts
    _check_shape(len(counts), width, len(cells))
    limits.TEXT_COLUMNS.check(width if as_text is None else len(as_text), "the table")
    texts = {}
    for column in range(width) if as_text is None else (c for c in as_text if c < width):
        places = np.minimum(starts + column, len(cells) - 1)
        present = (counts > column) & filled[places]
        texts[column] = cells.take(pa.array(places, mask=~present))
        filled[places[present]] = False
    block = partial(_Block, len(counts), width, len(cells), texts)
    if as_text is None:
        return block()

    validity = None if filled.all() else pa.py_buffer(np.packbits(filled, bitorder="little"))
    cells = pa.Array.from_buffers(cells.type, len(cells), [validity, *cells.buffers()[1:]])
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        cells = pc.if_else(pc.is_in(cells, GAP_SPELLINGS), None, cells)
        odd = pc.indices_nonzero(pc.invert(pc.match_substring_regex(cells, PLAIN_NUMBER)))
        if pc.any(pc.match_substring_regex(cells.take(odd), r"^[-+\d.]+,\d")).as_py():
            return block(resisting=frozenset({-1}))  # Commas change how every column is read.
        if len(places := odd.to_numpy().astype(np.int64)):
            columns = places - starts[np.searchsorted(starts, places, "right") - 1]
            return block(resisting=frozenset(np.unique(columns).tolist()))
        values = cells.cast(pa.float64())
    numbers = values.to_numpy(zero_copy_only=False)
    if len(numbers) < len(counts) * width:
        padded = np.full((len(counts), width), np.nan)
        padded[np.arange(width) < counts[:, None]] = numbers
        return block(padded)
    return block(numbers.reshape(len(counts), width))


def _frame(blocks: list[_Block], width: int, as_text: set[int] | None) -> pd.DataFrame:
    """The blocks as one frame, whose numeric columns share one row-major array."""
    spelled = [column for column in range(width) if as_text is None or column in as_text]
    texts = {
        column: pd.array(
            pa.chunked_array(
                [b.texts.get(column) or pa.nulls(b.size, pa.large_string()) for b in blocks]
            ),
            dtype="str",
        )
        for column in spelled
    }
    if as_text is None:
        return pd.DataFrame(texts)
    plain = np.setdiff1d(np.arange(width), spelled)
    numbers = np.empty((sum(block.size for block in blocks), len(plain)))

    def place(block: _Block, end: int) -> None:
        assert block.numbers is not None
        present, rows = plain[plain < block.width], numbers[end - block.size : end]
        is_run = len(present) and present[-1] - present[0] == len(present) - 1
        columns = slice(present[0], present[-1] + 1) if is_run else present
        rows[:, : len(present)], rows[:, len(present) :] = block.numbers[:, columns], np.nan

    _in_threads(place, blocks, np.cumsum([block.size for block in blocks]))
    frame = pd.DataFrame(numbers, columns=plain, copy=False)
    return pd.concat([pd.DataFrame(texts), frame], axis=1)[list(range(width))] if texts else frame
