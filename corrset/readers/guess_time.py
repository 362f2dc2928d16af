"""Which columns hold a table's times."""

import re

import numpy as np
import pandas as pd

from corrset.collection import Array
from corrset.readers import conventions as names
from corrset.readers.conventions import key, named
from corrset.readers.options import ReadOptions
from corrset.readers.roles import ROWS_SAMPLED, repeats
from corrset.readers.table import Table
from corrset.readers.times import is_unix_time

NO_TIME = "none"
DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")


def time_columns(table: Table, options: ReadOptions) -> list[str]:
    """The column or columns that hold the time; none when rows are only in order."""
    if options.time == NO_TIME or options.layout == "rows":
        return []
    if options.time:
        return table.chosen("time", options.time)
    dates, numeric = table.holding("date"), table.holding("number")
    if days := named(numeric, names.DAY_COUNTS):
        return days[:1]
    parts = named(numeric, DATE_PARTS)
    if not dates and [key(name) for name in parts[:2]] == ["year", "month"]:
        return parts
    worded = [n for n in table.names[:50] if not names.TIME_WORDS.isdisjoint(key(n).split("_"))]
    if dates:
        best = list(dict.fromkeys([*named(dates, names.TIMES), *dates]))[:4]
        hours = [name for name in best if _is_time_of_day(table.frame[name])]
        days = [name for name in best if name not in hours]
        is_whole = days and re.search(r":(?!00:00$|00$)", _first(table.frame[days[0]]))
        return days[:1] if is_whole else days[:1] + hours[:1]
    # A name such as "t" or "time_in_use" may be a measurement, unless it runs forward.
    for name in [*named(table.names, names.TIMES), *worded]:
        if key(name) in names.TIME_WORDS or (name in numeric and _runs_forward(table, name)):
            return [name]
    for name in numeric[:3]:
        values = table.numbers(name)[:ROWS_SAMPLED]
        is_first = name == numeric[0] and not named([name], names.IDS)
        if is_first and is_unix_time(values) and _runs_forward(table, name):
            return [name]
        # Without names, a time is what only ever grows, in a table taller than a row of samples.
        unnamed = not table.headed and len(table.names) <= max(3, min(len(table), 50))
        if unnamed and len(table.names) > 1 and _runs_forward(table, name, strictly=True):
            if name == numeric[0] and len(numeric) > 1 and not _counts_rows(values, table):
                return [name]
            if len(table.names) <= 5 and name != numeric[-1] and repeats(table.frame.iloc[:, 0]):
                return [name]
    return []


def _counts_rows(values: Array, table: Table) -> bool:
    return len(table.names) > 5 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _first(column: pd.Series) -> str:
    return str(next(iter(column.head(1000).dropna()), ""))


def _is_time_of_day(column: pd.Series) -> bool:
    return bool(re.match(r"\d+:\d\d", _first(column)))


def _runs_forward(table: Table, name: str, *, strictly: bool = False) -> bool:
    steps = np.diff(table.numbers(name)[:ROWS_SAMPLED])
    forward, back, level = (steps > 0).sum(), (steps < 0).sum(), (steps == 0).sum()
    if strictly:
        return bool(forward >= 4 * (back + level) and forward > 1)
    return bool(max(forward, back) > 3 * min(forward, back))
