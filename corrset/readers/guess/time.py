"""Which columns hold a table's times."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from corrset.collection import Array
from corrset.readers.guess.roles import bookkeeping, repeats, sample_columns
from corrset.readers.options import ReadOptions
from corrset.readers.tables import conventions as names
from corrset.readers.tables.conventions import key, named
from corrset.readers.tables.table import ROWS_SAMPLED, Table
from corrset.readers.tables.times import SECONDS_IN, is_unix_time

NO_TIME = "none"
FEWEST_EVEN_STEPS = 20


def time_columns(table: Table, options: ReadOptions, *, in_memory: bool) -> list[str]:
    """The column or columns that hold the time; none when rows are only in order."""
    if options.time == NO_TIME or options.layout == "rows":
        return []
    if options.time:
        return table.chosen("time", options.time)
    dates, numeric = table.holding("date"), table.holding("number")
    if days := named(numeric, names.DAY_COUNTS):
        return days[:1]
    if not dates and (parts := _date_parts(table)):
        return parts
    worded = [n for n in table.names[:50] if not names.TIME_WORDS.isdisjoint(key(n).split("_"))]
    if dates:
        best = list(dict.fromkeys([*named(dates, names.TIMES), *dates]))[:4]
        hours = [name for name in best if _is_time_of_day(table.frame[name])]
        days = [name for name in best if name not in hours]
        if days and _has_hours(table.frame[days[0]]):
            return days[:1]
        clock = [name for name in named(numeric, SECONDS_IN) if table.is_whole(name)]
        return days[:1] + (hours[:1] or (clock if named(clock, ["hour"]) else []))
    if table.index_levels == 1 and _is_axis(table) and not named(numeric, names.TIME_WORDS):
        return table.names[:1]
    # A name such as "t" or "time_in_use" may be a measurement, unless it runs forward.
    for name in [*named(table.names, names.TIMES), *worded]:
        is_plausible = name in numeric and table.runs_forward(name)
        if key(name) in names.TIME_WORDS or (is_plausible and not _comes_round(table, name)):
            return [name]
    for name in numeric[:3]:
        values = table.numbers(name)[:ROWS_SAMPLED]
        is_first = name == numeric[0] and not named([name], names.IDS)
        if is_first and is_unix_time(values) and table.runs_forward(name):
            return [name]
        # Without names, a time is what only ever grows, in a table taller than a row of samples.
        unnamed = not table.headed and len(table.names) <= max(3, min(len(table), 50))
        if unnamed and len(table.names) > 1 and table.runs_forward(name, strictly=True):
            if name == numeric[0] and len(numeric) > 1 and not _counts_rows(values, table):
                return [name]
            if len(table.names) <= 5 and name != numeric[-1] and repeats(table.frame.iloc[:, 0]):
                return [name]
    return table.names[:1] if not in_memory and _starts_with_ruler(table) else []


def _date_parts(table: Table) -> list[str]:
    """A year's column and those that divide it: month and day, or quarter, week or day of year."""
    parts: dict[str, str] = {}
    for name in table.names[:50]:
        # An abbreviation counts only in the run of columns that spell the date.
        if key(name) in names.DATE_PARTS or name in takewhile(_is_date_part, table.names):
            parts.setdefault(names.date_part(name), name)
    within = next((part for part in ("month", "doy", "week", "quarter") if part in parts), None)
    if not within or "year" not in parts or table.kinds[parts["year"]] != "number":
        return []
    finer = [parts[part] for part in (*["day"] * (within == "month"), *SECONDS_IN) if part in parts]
    return [parts["year"], parts[within], *(n for n in finer if table.kinds[n] == "number")]


def _is_date_part(name: str) -> bool:
    return names.date_part(name) in names.DATE_PARTS


def _comes_round(table: Table, name: str) -> bool:
    """Whether an hour or a month repeats with no label to tell the repeats apart."""
    if key(name) not in names.DATE_PARTS or len(table.files) > 1 or not repeats(table.frame[name]):
        return False
    others = [other for other in table.names[:50] if key(other) not in names.DATE_PARTS]
    return not any(table.kinds[other] == "text" or _is_code(table, other) for other in others)


def _is_code(table: Table, name: str) -> bool:
    return table.kinds[name] == "number" and table.is_whole(name) and repeats(table.frame[name])


def _is_axis(table: Table) -> bool:
    """Whether the first column rises throughout, and is not called an id."""
    first = table.names[0]
    if table.kinds[first] != "number" or names.is_id(first):
        return False
    return bool((np.diff(table.numbers(first)) >= 0).all())


def _starts_with_ruler(table: Table) -> bool:
    """Whether only the first column goes up in even steps, as a depth or a wavelength does."""
    is_plain = table.headed and len(table.holding("number")) == len(table.names) > 2
    if not is_plain or len(table) < FEWEST_EVEN_STEPS or table.names[0] in bookkeeping(table):
        return False
    steps = [np.diff(table.numbers(name)) for name in table.names[:3]]
    is_even = [step[0] > 0 and np.allclose(step, step[0], rtol=1e-3, atol=0) for step in steps]
    names_rows = sample_columns(table) and table.is_whole(table.names[0]) and steps[0][0] == 1
    return is_even == [True, False, False] and _is_axis(table) and not names_rows


def _counts_rows(values: Array, table: Table) -> bool:
    return len(table.names) > 5 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _has_hours(dates: pd.Series) -> bool:
    """Whether some dates have a time of day other than midnight."""
    hours = dates.head(1000).astype("str").str.extract(r"(\d+:\d.*)")[0].dropna()
    return not hours.isin(["00:00", "00:00:00"]).all()


def _is_time_of_day(column: pd.Series) -> bool:
    return bool(re.match(r"\d+:\d\d", str(next(iter(column.head(1000).dropna()), ""))))
