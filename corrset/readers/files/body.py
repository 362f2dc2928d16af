"""The cells below a header as a Table: without blank rows, remarks, totals or further headers."""

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.files.header import COMMENT, Header, Row, uncommented
from corrset.readers.tables.cells import kind_of_cell
from corrset.readers.tables.table import Table, distinct_names

TOTALS = r"(?i)\s*(grand )?(totals?|sum|summe|gesamt|average|mean|min|max|count|合計):?\s*"
MOST_TOTALS = 10


def table_below(header: Header, cells: pd.DataFrame, files: list[str], sizes: list[int]) -> Table:
    """`cells` has numbered columns, and `sizes` rows from each of the `files`."""
    limits.TEXT_COLUMNS.check(sum(dtype.kind == "O" for dtype in cells.dtypes), "the table")
    ends = np.cumsum(sizes)
    blank, remarks, headers = _odd_rows(cells, header)
    if dropped := [*blank, *remarks, *headers]:
        cells = cells.drop(dropped)
    if totals := _totals(cells, ends):
        cells = cells.drop(totals)
    if cells.empty:
        raise CorrsetError("there are no rows of numbers.")

    if headers:
        # A further header holds until the next one, or until its file ends.
        starts = np.unique([0, *ends, *headers])
        parts = cells.groupby(starts[starts.searchsorted(cells.index, "right") - 1])
        cells = pd.concat(_named(part, headers.get(row, header.names)) for row, part in parts)
    else:
        cells = _named(cells, header.names)
    notes = (
        Note("Rows of titles, units or comments skipped", header.skipped + len(remarks)),
        Note("Headers within the table, followed", len(headers)),
        Note("Rows of totals dropped", len(totals)),
    )
    sizes = np.diff(cells.index.searchsorted(ends), prepend=0).tolist()
    return Table(cells.reset_index(drop=True), files, sizes, bool(header.names), notes=notes)


def _odd_rows(cells: pd.DataFrame, header: Header) -> tuple[list[int], list[int], dict[int, Row]]:
    """The blank rows, the remarks, and the further headers with their names."""
    odd = cells.index if header.typed else cells.index[cells.isna().all(axis=1)]
    # The columns that were parsed as numbers rule out most rows at once.
    for place in sorted(header.typed, key=lambda place: cells[place].dtype.kind == "O"):
        odd = odd[~_holds_values(cells[place].reindex(odd))] if len(odd) else odd
    if cells[0].dtype.kind == "O" and (0 in header.typed or header.names[:1] == [""]):
        marked = cells[0][cells[0].astype("str").str.startswith("#")]
        odd = odd.union(marked.index[marked.map(COMMENT.match).notna()])
    if odd.empty:
        return [], [], {}
    texts = cells.loc[odd].dropna(how="all").astype("str").fillna("")
    last_data = cells.index.difference(odd).max()

    remarks, headers, old = [], {}, list(filter(None, header.names))
    for number, row in zip(texts.index, texts.to_numpy().tolist(), strict=True):
        # Between spaces, the # of a comment is a cell of its own.
        names = uncommented([cell.strip() for cell in (row[1:] if row[0] == "#" else row)])
        new, is_comment = list(filter(None, names)), COMMENT.match(row[0])
        if old and (set(new) == set(old) or (new[:1] == old[:1] and not is_comment)):
            headers[number] = names
        elif is_comment or number > last_data or list(map(kind_of_cell, new)) == ["text"]:
            remarks.append(number)
        elif len({row[place] for place in header.typed} - {""}) == len(header.typed) > 1:
            raise CorrsetError(
                f"another table seems to start at the row {' '.join(new)[:80]!r}. Save each "
                "table as a file of its own, or put # before the row if it is a remark."
            )
    return list(odd.difference(texts.index)), remarks, headers


def _holds_values(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "O":
        return column.notna()
    text = column.astype("str")
    holds = text.str.match(r"[-+$]?\d")
    rest = text[~holds].dropna()
    holds[rest.index] = np.array([kind_of_cell(cell.strip()) != "text" for cell in rest], bool)
    return holds


def _totals(cells: pd.DataFrame, ends: Array) -> list[int]:
    """The rows at the end of each file that start with a word such as Total."""
    labels = cells.iloc[:, :2].select_dtypes(exclude="number")
    last, totals = np.unique(cells.index.searchsorted(ends)) - 1, []
    for _ in range(MOST_TOTALS):
        rows = labels.iloc[last := last[last >= 0]].astype("str")
        if rows.empty:
            break
        words = rows.iloc[:, 0].fillna(rows.iloc[:, -1])
        is_total = words.str.fullmatch(TOTALS)
        if is_total.any():
            # A sensor may be called "total" too, but then it has other rows or a date.
            is_total &= words.map(cells[0].value_counts()).fillna(0) <= len(ends)
            is_total &= rows.iloc[:, -1].fillna("").map(kind_of_cell) != "date"
        totals += list(rows.index[is_total])
        last = last[is_total] - 1
    return sorted(set(totals))


def _named(cells: pd.DataFrame, names: Row) -> pd.DataFrame:
    """The columns under their names, without the empty ones that trailing delimiters leave."""
    width = cells.shape[1]
    while width > 1 and not any(names[width - 1 : width]) and not cells[width - 1].count():
        width -= 1
    if names and width > len(names):
        row = cells[cells[width - 1].notna()].iloc[0].dropna().astype(str).tolist()
        raise CorrsetError(
            f"the row {row[:12]} has more cells than the header has names ({len(names)}). Put "
            "quotes round any cell that holds the delimiter."
        )
    names = distinct_names(names[:width]) if names else [str(n + 1) for n in range(width)]
    return cells.iloc[:, :width].set_axis(names, axis=1)
