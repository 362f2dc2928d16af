"""Where the data start in a grid of cells, and what its columns are called."""

import re
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_low

from corrset.readers.tables.cells import Kind, kind_of_cell
from corrset.readers.tables.conventions import CLASSES, IDS, TIMES, key

Row = list[str]

YEARS = range(1800, 2100)
ROWS_SAMPLED = 100
COLUMNS_SAMPLED = 40
BODY_ROWS = 12
KNOWN_NAMES = frozenset(IDS + TIMES + CLASSES)
TOTALS = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|average|mean|min|max|count|合計):?")


@dataclass(frozen=True)
class Header:
    """`names` is empty when the grid has no header. `skipped` counts titles, units and the like."""

    names: Row
    first_row: int
    skipped: int


def find_header(rows: list[Row]) -> Header:
    """The header of a grid, from its first rows. The last of them show what data look like."""
    filled = [place for place, row in enumerate(rows) if any(row)]
    data = [rows[place] for place in filled]
    data = [row for row in data if row[0][:1] != "#" or "number" in _kinds(row[1:3])] or data
    body = data[len(data) // 2 :][-BODY_ROWS:]
    if not body:
        return Header([], len(rows), 0)
    columns = enumerate(zip_longest(*map(_kinds, body), fillvalue="gap"))
    usual = {
        place: most
        for place, kinds in columns
        if (most := max(("number", "date"), key=kinds.count)) in kinds
        and kinds.count(most) >= kinds.count("text")
    }
    full = min(median_low(map(_count, body)), COLUMNS_SAMPLED)

    if not usual:  # Only words, as in a list of classes.
        first = next(place for place in filled if _count(rows[place]) >= full)
        return Header(_uncommented(rows[first]), first + 1, filled.index(first))

    above: list[int] = []
    for place, below in zip(filled, [*filled[1:], filled[-1]], strict=True):
        row, following = rows[place], rows[below]
        may_be_axis = below > place and all(_count(rows[head]) < full for head in above)
        if _is_caption(row, usual) or (may_be_axis and _is_axis(row, following)):
            above.append(place)
        # A detail such as "Interval, 10" can look like data, but has the header still below it.
        elif _count(row) >= full and (_has_date(row) or not _is_header(following, usual)):
            break
    if not above:
        return Header([], filled[0], 0)
    names = _names([rows[place] for place in above], full)
    skipped = sum(place <= above[-1] for place in filled) - bool(names)
    return Header(names, above[-1] + 1, skipped)


def _kinds(row: Row) -> list[Kind]:
    return [kind_of_cell(cell) for cell in row[:COLUMNS_SAMPLED]]


def _has_date(row: Row) -> bool:
    return kind_of_cell(row[0]) == "date"


def _count(row: Row) -> int:
    return len(row) - row.count("")


def _is_caption(row: Row, usual: dict[int, Kind]) -> bool:
    """Whether a row has words where the data have numbers or dates."""
    if row[0].startswith("#") and kind_of_cell(row[0]) == "text":
        kinds = dict(enumerate(_kinds(row)))
        return any(kinds.get(place) != kind for place, kind in usual.items())
    found = [
        kind if kind == "text" or kind == usual[place] else "other"
        for place, kind in enumerate(_kinds(row))
        if place in usual and kind != "gap"
    ]
    if not found:
        is_title = _count(row) == 1 and kind_of_cell(max(row)) == "text"
        return is_title or set(row) <= {"", "-"}
    words = found.count("text")
    names_time = found[0] == "text" and (len(found) < 3 or key(row[min(usual)]) in KNOWN_NAMES)
    dates_as_names = found.count("other") > 2 and "date" in _kinds(row)[1:]
    if "date" in usual.values():
        return dates_as_names or (words > 0 and "date" not in found)
    return words > len(found) / 2 or names_time or dates_as_names


def _is_axis(row: Row, following: Row) -> bool:
    """Whether a row of numbers names the columns, as 0, 1, 2 or 2020, 2021, 2022 do."""
    numbers = [cell for cell in row[:COLUMNS_SAMPLED] if kind_of_cell(cell) == "number"]
    if row[0] == "" and _has_date(following):
        return any(row)
    if row[0] == "" and following[0] == "0" and len(row) > 2:  # pandas' index, under no name.
        return all(map(str.isdecimal, row[1:COLUMNS_SAMPLED]))
    if key(row[0]) in KNOWN_NAMES and len(numbers) > 1:
        is_axis = _counts_up(row[-2:]) or (len(numbers) > 5 and _rises(numbers))
        return key(following[0]) not in KNOWN_NAMES and is_axis
    if not _counts_up(numbers) or _counts_up(following[-3:]):
        return False
    if int(numbers[0]) in YEARS:
        return kind_of_cell(row[0]) in ("text", "gap") or len(numbers) > 2
    # A few small whole numbers above other whole numbers may as well be data.
    stands_out = len(numbers) > 5 or row[0] == "" or not all(map(str.isdecimal, following[1:]))
    return numbers[0] in ("0", "1") and (len(numbers) > 2 or row[0] == "") and stands_out


def _rises(cells: Row) -> bool:
    plain = all(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in cells)
    return plain and all(float(before) < float(after) for before, after in pairwise(cells))


def _counts_up(cells: Row) -> bool:
    whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(after) - int(before) == 1 for before, after in pairwise(cells))


def _is_header(row: Row, usual: dict[int, Kind]) -> bool:
    return key(row[0]) in KNOWN_NAMES and _is_caption(row, usual)


def _names(heads: list[Row], full: int) -> Row:
    """The row that names the columns best, joined with another if it takes two to name them."""
    heads = [_uncommented(row) for row in heads]
    wide = [row for row in heads if _count(row) >= max(full - 1, min(full, 2)) or row[0] == ""]
    if not wide:
        return []

    def merit(row: Row) -> tuple[bool, int, bool]:
        # Above two columns, details such as "Site, Oslo" are as wide as the header below them.
        is_known = not KNOWN_NAMES.isdisjoint(map(key, row[:COLUMNS_SAMPLED]))
        return is_known, len(set(row) - {""}), row is wide[-1] and len(row) == 2 and all(row)

    names = max(wide, key=merit)
    others = [row for row in wide if row is not names and _count(row[1:]) >= _count(names[1:])]
    is_price_table = {"price", "ticker"} <= {key(row[0]) for row in wide}
    if others and (is_price_table or len(set(names[1:]) - {""}) < _count(names[1:])):
        upper, lower = sorted((names, others[-1]), key=wide.index)
        pairs = zip_longest(upper[1:], lower[1:], fillvalue="")
        return [heads[-1][0] if is_price_table else names[0], *map("/".join, pairs)]
    return names


def _uncommented(row: Row) -> Row:
    return [row[0].removeprefix("#").strip(), *row[1:]]
