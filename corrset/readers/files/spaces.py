"""Tables whose cells are parted by spaces, so that a space in a cell would shift the rest."""

import re
from dataclasses import replace

import numpy as np

from corrset.errors import CorrsetError
from corrset.readers.files.body import table_below
from corrset.readers.files.header import KNOWN_NAMES, Header, Row, typed_columns
from corrset.readers.tables import Table, key

SPACES = " "
RULE = re.compile(r" *-+( +-+)+ *")
RUN_TOGETHER = re.compile(r" -?(\d*\.\d+-[\d.]+|\d+-9{3,}|\d+-\d*\.\d+) ")
REMEDY = "so the cells do not line up. Save the table with commas or tabs between its cells."


def ruled_table(above: list[str], body: str, header: Header, file: str) -> Table:
    """A fixed-width table, whose rule of dashes shows where each column lies."""
    from astropy.io import ascii

    named = [line for line in above if line.split() == header.names] or above[-2:-1]
    lines = [named[-1], above[-1], *body.splitlines()]
    table = ascii.read(lines, format="fixed_width_two_line", converters={"*": str}, guess=False)
    cells = table.to_pandas().set_axis(range(len(table.colnames)), axis=1)
    typed = typed_columns([cells.iloc[0].fillna("").tolist()])
    header = replace(header, names=table.colnames, typed=typed)
    return table_below(header, cells, [file], [len(cells)])


def lined_up(header: Header, above: list[str], sample: list[Row]) -> Header:
    """The header with one name for each cell of the rows."""
    if joined := RUN_TOGETHER.search(" ".join(" ".join(row[:100]) for row in sample)):
        raise CorrsetError(f"numbers run into one another, as in {joined[0].strip()!r}, {REMEDY}")
    names = [name.removesuffix(",") for name in header.names if name]
    if not names:
        return header
    widths = {len(row) for row in sample[:-1] or sample}
    stands_apart = above[-1].strip()[:1] in ("", "#") and KNOWN_NAMES.isdisjoint(map(key, names))
    if len(names) > max(widths) or (stands_apart and len(names) not in widths):
        line = next((line for line in above if line.strip("# ").split() == names), "").strip("# ")
        # A name may hold single spaces, or end in a unit in brackets.
        splits = (re.split(gap, line) for gap in (r"\s\s+", r"\s+(?![\[(])"))
        is_prose = above[-1].startswith("#") or KNOWN_NAMES.isdisjoint(map(key, names))
        names = next((each for each in splits if len(each) in widths), [] if is_prose else names)
    elif widths == {len(names) + 1}:
        are_row_names = len({row[0] for row in sample}) == len(sample)
        are_row_names &= not re.fullmatch(r"-?\d*\.\d+", sample[0][0])
        if len(header.dates) > 1:
            names.insert(header.dates[1], "time of day")
        elif are_row_names and len(names) in header.typed:  # R gives row names no header.
            names.insert(0, "")
    return replace(header, names=names, skipped=header.skipped + (not names))


def check_lined_up(table: Table) -> None:
    """Refuse rows that lack a cell, unless it is a last remark or the file ends in mid-row."""
    last = table.names[-1]
    is_short = table.frame[last].isna().to_numpy(copy=True)
    is_short[np.cumsum(table.sizes) - 1] = False
    if is_short.any() and not (table.kinds[last] in ("text", "gap") and is_short.mean() > 0.5):
        row = " ".join(table.frame[is_short].iloc[0].dropna().astype(str))[:80]
        raise CorrsetError(f"the row {row!r} has fewer cells than the header has names, {REMEDY}")
