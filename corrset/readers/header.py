"""Where the data start in a grid of cells, and what its columns are called."""

import re
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_low

from corrset.readers.cells import Kind, kind_of_cell
from corrset.readers.conventions import CLASSES, IDS, PRICES, TIMES, key

Row = list[str]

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
    body = [rows[place] for place in filled[len(filled) // 2 :][-BODY_ROWS:]]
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

    above: list[int] = []
    for place, following in pairwise([*filled, None]):
        row = rows[place]
        if _is_caption(row, usual) or (following and _is_axis(row, rows[following])):
            above.append(place)
        elif _count(row) >= full and not _is_setting(row, following and rows[following], usual):
            break
    if not above:
        return Header([], filled[0], 0)
    heads = [rows[place] for place in above]
    names = _names(heads, full, adjoining=above[-1] - above[0] == len(above) - 1)
    skipped = sum(place <= above[-1] for place in filled) - bool(names)
    return Header(names, above[-1] + 1, skipped)


def _kinds(row: Row) -> list[Kind]:
    return [kind_of_cell(cell) for cell in row[:COLUMNS_SAMPLED]]


def _count(row: Row) -> int:
    return len(row) - row.count("")


def _is_caption(row: Row, usual: dict[int, str]) -> bool:
    """Whether a row has words where the data have numbers or dates."""
    if not usual or row[0].startswith(("#", "```")) and kind_of_cell(row[0]) == "text":
        return not usual or _count(row) == 1 or not _fits(row, usual)
    found = [
        kind if kind == "text" or kind == usual[place] else "other"
        for place, kind in enumerate(_kinds(row))
        if place in usual and kind != "gap"
    ]
    if not found:
        return _count(row) == 1 and kind_of_cell(max(row)) == "text"
    words = found.count("text")
    names_time = found[0] == "text" and (len(found) < 3 or key(row[min(usual)]) in KNOWN_NAMES)
    dates_as_names = found.count("other") > 2 and "date" in _kinds(row)[1:]
    no_date = "date" in usual.values() and "date" not in found and words > 0
    return words > len(found) / 2 or names_time or dates_as_names or no_date


def _fits(row: Row, usual: dict[int, str]) -> bool:
    kinds = _kinds(row)
    return 0 not in usual and all(place < len(kinds) and kinds[place] != "text" for place in usual)


def _is_axis(row: Row, following: Row) -> bool:
    """Whether a row of numbers names the columns, as 0, 1, 2 or 2020, 2021, 2022 do."""
    if key(row[0]) in KNOWN_NAMES and kind_of_cell(following[0]) != "gap" and _counts_up(row[-2:]):
        return key(following[0]) not in KNOWN_NAMES
    numbers = [cell for cell in row[:COLUMNS_SAMPLED] if kind_of_cell(cell) == "number"]
    starts = numbers[:1] in (["0"], ["1"]) or len(numbers) > 2 and len(numbers[0]) == 4
    enough = len(numbers) > 2 or row[0] == ""
    integers = all(cell.isdecimal() for cell in following[1 : len(numbers) + 1])
    certain = len(numbers) > 5 or row[0] == "" or not integers
    return starts and enough and certain and _counts_up(numbers) and not _counts_up(following[-3:])


def _counts_up(cells: Row) -> bool:
    whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(after) - int(before) == 1 for before, after in pairwise(cells))


def _is_setting(row: Row, following: Row | int | None, usual: dict[int, str]) -> bool:
    """Whether a row that looks like data lies above the header, as "Interval, 10" may."""
    return (
        isinstance(following, list)
        and key(following[0]) in KNOWN_NAMES
        and _is_caption(following, usual)
    )


def _names(heads: list[Row], full: int, *, adjoining: bool) -> Row:
    """The row that names the columns best, joined with another if it takes two to name them."""
    heads = [_uncommented(row) for row in heads]
    wide = [row for row in heads if _count(row) >= max(full - 1, min(full, 2)) or row[0] == ""]
    if not wide:
        return []
    fields = [row for row in wide if {key(cell) for cell in row[1:]} & {*PRICES}]
    is_price_table = (
        adjoining and len(wide) > 1 and fields and key(wide[1][0]) in ("", *IDS, "price")
    )
    names = max(
        wide,
        key=lambda row: (
            not KNOWN_NAMES.isdisjoint(map(key, row)),
            len(set(row) - {""}),
            row is wide[-1] and len(row) == 2,
        ),
    )
    others = [row for row in wide if row is not names and _count(row[1:]) >= _count(names[1:])]
    repeats = len(set(names[1:]) - {""}) < _count(names[1:])
    if others and (is_price_table or repeats):
        pairs = zip_longest(names[1:], others[-1][1:], fillvalue="")
        return [heads[-1][0] if is_price_table else names[0], *("/".join(pair) for pair in pairs)]
    return names


def _uncommented(row: Row) -> Row:
    return [row[0].removeprefix("#").strip(), *row[1:]]
