"""Where the data start in a grid of cells, and what its columns are called."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_low

from corrset.readers.tables.cells import Kind, commonest_kind, kind_of_cell
from corrset.readers.tables.names import CLASSES, IDS, TIMES, key

Row = list[str]

ROWS_SAMPLED, BODY_ROWS, COLUMNS_SAMPLED = 100, 8, 40
KNOWN_NAMES = frozenset(IDS + TIMES + CLASSES)
# #12 may be an id, and #N/A is a gap.
COMMENT = re.compile(r"#(?!\d|[A-Z/0]+[!?]|N/A)")
UNIT = re.compile(
    r"[\[(].*|\S{0,4}[°%/µ]\S{0,4}|[mkhM]?(s|m|h|V|A|W|Wh|Pa|bar|Hz)|deg[CF]|rpm|mag|-+"
)


@dataclass(frozen=True)
class Header:
    """A grid's column `names`, if it has any, and the `first_row` of its data.

    `typed` gives the columns that hold numbers or dates. `skipped` counts titles and the like.
    """

    names: Row
    first_row: int
    typed: Mapping[int, Kind]
    skipped: int

    @property
    def dates(self) -> tuple[int, ...]:
        return tuple(place for place, kind in self.typed.items() if kind == "date")


def find_header(rows: list[Row]) -> Header:
    """The header of a grid, from its first rows. The last of them show what data look like."""
    filled = [place for place, row in enumerate(rows) if any(row)]
    data = [rows[place] for place in filled if not COMMENT.match(rows[place][0])]
    body = data[len(data) // 2 :][-BODY_ROWS:]
    if not body:
        return Header([], len(rows), {}, 0)
    typed = typed_columns(body)
    full = min(median_low(map(_count, body)), COLUMNS_SAMPLED)

    above: list[int] = []
    for place, below in zip(filled, [*filled[1:], filled[-1]], strict=True):
        row, is_named = rows[place], any(_count(rows[head]) >= full for head in above)
        is_axis = below > place and not is_named and _names_by_numbers(row, rows[below])
        is_caption = (COMMENT.match(row[0]) or _is_caption(row, typed)) if typed else not is_named
        if is_axis or is_caption:
            above.append(place)
        # A short row may be a setting, such as "Gain, 2", but several in a row are data.
        elif _count(row) >= full or place > [0, *above][-1] + 5:
            break
    names = _names([rows[place] for place in above], full)
    first_row = above[-1] + 1 if above else filled[0]
    return Header(names, first_row, typed, sum(place < first_row for place in filled) - bool(names))


def typed_columns(rows: list[Row]) -> dict[int, Kind]:
    """The columns in which these rows mostly hold numbers or dates."""
    columns = zip_longest(*map(_kinds, rows), fillvalue="gap")
    kinds = enumerate(commonest_kind(list(column)) for column in columns)
    return {place: kind for place, kind in kinds if kind in ("number", "date")}


def uncommented(row: Row) -> Row:
    return [row[0].lstrip("#").strip(), *row[1:]]


def _kinds(row: Row) -> list[Kind]:
    return [kind_of_cell(cell) for cell in row[:COLUMNS_SAMPLED]]


def _count(row: Row) -> int:
    return len(row) - row.count("")


def _is_caption(row: Row, typed: Mapping[int, Kind]) -> bool:
    """Whether a row has something else where the data have numbers or dates."""
    kinds = dict(enumerate(_kinds(row)))
    found = {place: kinds[place] for place in typed if kinds.get(place, "gap") != "gap"}
    if not found:
        is_title = _count(row) == 1 and kind_of_cell(max(row)) == "text"
        return is_title or set(row) <= {"", "-", "--"}
    misfits = [place for place, kind in found.items() if kind != typed[place]]
    if "date" in typed.values():
        return bool(misfits) and all(typed[p] != "date" or p in misfits for p in found)
    return len(misfits) > len(found) / 2 or (kinds[0] == "text" and 0 in typed)


def _names_by_numbers(row: Row, below: Row) -> bool:
    """Whether a row of numbers names the columns, as 0, 1, 2 or 2020, 2021, 2022 do."""
    if row[0] == "" and kind_of_cell(below[0]) == "date":
        return True
    steps = _steps(row)
    if row[0] == "" and below[0] == "0":  # pandas writes its index under no name.
        return len(row) > 2 and all(map(str.isdecimal, row[1:COLUMNS_SAMPLED]))
    if key(row[0]) in KNOWN_NAMES and key(below[0]) not in KNOWN_NAMES:
        fewest = 2 if key(row[0]) == "time" else 5
        return set(steps) == {1} or (len(steps) >= fewest and min(steps) > 0)
    if _are_codes(row, below):
        return True
    if set(steps) != {1} or _steps(below)[:2] == [1, 1]:
        return False
    start = next(cell for cell in row if kind_of_cell(cell) == "number")
    if re.fullmatch(r"(18|19|20)\d\d", start):
        return start != row[0] or len(steps) > 1
    # A few small whole numbers above other whole numbers may as well be data.
    stands_out = len(steps) > 4 or (len(steps) > 1 and not all(map(str.isdecimal, below[1:])))
    return start in ("0", "1") and (row[0] == "" or stands_out)


def _are_codes(row: Row, below: Row) -> bool:
    """Whether different whole numbers stand above fractions. If they are few, they must rise."""
    if len(row) < 3 or row[0] == "0" or not all(map(str.isdecimal, row)):
        return False
    are_names = len(set(row)) == len(row) and (len(row) >= 10 or min(_steps(row), default=0) > 0)
    readings = [cell for cell in below[:COLUMNS_SAMPLED] if kind_of_cell(cell) != "gap"]
    fractions = [cell for cell in readings if re.search(r"[.,]\d", cell)]
    return are_names and len(fractions) > 0.75 * len(readings)


def _steps(row: Row) -> list[float]:
    numbers = [float(c) for c in row[:COLUMNS_SAMPLED] if re.fullmatch(r"[0-9]+(\.[0-9]+)?", c)]
    return [after - before for before, after in pairwise(numbers)]


def _names(heads: list[Row], full: int) -> Row:
    """The row that names the columns best, joined with another if it takes two to name them."""
    wide = [r for r in heads if _count(r) >= max(full - 1, min(full, 2)) or (r[0] == "" and any(r))]
    wide = list(map(uncommented, wide))
    # Fractions that go up and down are settings or readings, not names.
    wide = [row for row in wide if not any(s < 0 and s % 1 for s in _steps(row)[1:])]
    if not wide:
        return []

    def merit(row: Row) -> tuple[bool, bool, bool, int]:
        """A known name counts most, then not being units, then naming every column apart."""
        cells = set(row[:COLUMNS_SAMPLED]) - {""}
        is_known, is_distinct = bool(KNOWN_NAMES & set(map(key, cells))), len(cells) == _count(row)
        are_units = sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2
        return is_known, not are_units, is_distinct and len(cells) >= full, min(len(cells), full)

    names = max(reversed(wide), key=merit)
    others = [row for row in wide if row is not names and _count(row[1:]) >= _count(names[1:])]
    is_price_table = {"price", "ticker"} <= {key(row[0]) for row in wide}
    if others and (is_price_table or len(set(names[1:]) - {""}) < _count(names[1:])):
        upper, lower = sorted((names, others[-1]), key=wide.index)
        pairs = zip_longest(upper[1:], lower[1:], fillvalue="")
        return [heads[-1][0] if is_price_table else names[0], *map("/".join, pairs)]
    return names
