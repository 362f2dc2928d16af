"""Which columns hold a table's times. The first rule that finds some is followed."""

import numpy as np

from corrset.readers.detect.roles import bookkeeping, sequence_columns
from corrset.readers.detect.stars import day_counts, unnamed_bands
from corrset.readers.options import ReadOptions
from corrset.readers.tables import Table, has_word, key, names
from corrset.readers.tables.times import numbers_as_dates

FEWEST_EVEN_STEPS = 5


def time_columns(table: Table, options: ReadOptions) -> list[str]:
    """The column or columns that hold the time, or none if the rows are only in order."""
    if options.time == "none" or options.layout == "rows":
        return []
    stated = table.chosen("time", options.time) or list(table.stated_time)
    return stated or next(filter(None, (rule(table) for rule in RULES)), [])


def _days_of_a_light_curve(table: Table) -> list[str]:
    return day_counts(table)[:1] or [band[0] for band in unnamed_bands(table)[:1]]


def _dates(table: Table) -> list[str]:
    """A column of dates, with the column that gives the time of day if it has none itself."""
    written = table.holding("date")
    leading = table.holding("number")[:3]
    compact = [n for n in leading if 1e7 < table.numbers(n)[0] < 1e8 and _spells_dates(table, n)]
    best = list(dict.fromkeys([*table.named(names.TIMES, written), *written]))[:4]
    starts = {name: table.frame[name].head(1000).dropna().astype(str) for name in best + compact}
    clocks = [name for name in best if starts[name].str.match(r"\d+:\d\d").any()]
    if len(best) > 1 and not clocks:  # 18.00.00 looks like a date, but is not called one.
        clocks = [n for n in table.named(["time", "zeit"], best) if starts[n].str.len().max() <= 8]
    days = [name for name in best + compact if name not in clocks][:1]
    if days and starts[days[0]].str.contains(r"[ T](?!0?0:00(?::00)?$)\d+[:.]\d").any():
        return days
    hours = filter(table.is_whole, table.named(["hour", "hh", "hhmm", "time"] if days else []))
    hour = [n for n in hours if table.runs_one_way(n) and np.nanmax(table.numbers(n)) <= 2400][:1]
    return days + (clocks[:1] or hour + table.named(["minute", "second"] if hour else []))


def _parts_of_dates(table: Table) -> list[str]:
    """A year's column and those that divide it: month and day, or quarter, week or day of year."""
    parts = names.date_parts(table.leading)
    within = next((part for part in ("month", "doy", "week", "quarter") if part in parts), None)
    if not within or "year" not in parts or table.kinds[parts["year"]] != "number":
        return []
    found = [parts["year"], parts[within]]
    for part in ("day", "hour", "minute", "second")[within != "month" :]:
        if part not in parts or table.kinds[parts[part]] != "number":
            break
        found.append(parts[part])
    return found


def _called_time(table: Table) -> list[str]:
    """A name such as "t" or "time_in_use" may be a measurement, unless its column runs one way."""
    worded = [name for name in table.leading if has_word(name, names.TIME_WORDS)]
    for name in [*table.named(names.TIMES), *worded]:
        if key(name) in names.TIME_WORDS and table.frame[name].count():
            return [name]
        if table.runs_one_way(name) and not _cycles(table, name):
            return [name]
    return []


def _cycles(table: Table, name: str) -> bool:
    """Whether an hour or a month comes round again, with no label to tell the rounds apart."""
    if key(name) not in names.DATE_PARTS or len(table.files) > 1 or not table.repeats(name):
        return False
    labels = [*filter(table.is_whole, table.leading), *table.holding("text")]
    return not any(table.repeats(each) for each in labels if key(each) not in names.DATE_PARTS)


def _dates_as_numbers(table: Table) -> list[str]:
    """The first numbers in a table, if they spell dates such as 202402 or Unix times."""
    first = [name for name in table.holding("number")[:3] if not names.is_id(name)][:1]
    return [name for name in first if _spells_dates(table, name)]


def _spells_dates(table: Table, name: str) -> bool:
    return table.runs_one_way(name) and bool(numbers_as_dates(table.sample(name).to_numpy()))


def _rising_index(table: Table) -> list[str]:
    """A DataFrame's index, if it rises throughout and no column is called the time."""
    if len(table.index) != 1 or table.named(names.TIME_WORDS, table.holding("number")):
        return []
    name = table.index[0]
    is_axis = table.kinds[name] == "number" and not names.is_id(name)
    return [name] if is_axis and (table.steps(name) >= 0).all() else []


def _rising_without_header(table: Table) -> list[str]:
    """A rising first column, or one after an id, in a table that is too tall to be rows."""
    numeric, width = table.holding("number"), len(table.names)
    if table.headed or len(numeric) < 2 or width > max(3, min(len(table), names.LEADING)):
        return []
    for name in numeric[:-1][: 3 if width <= 5 and table.repeats(table.names[0]) else 1]:
        steps = table.steps(name)
        counts_rows = width > 5 and table.numbers(name)[0] in (0, 1) and (steps == 1).all()
        if (steps > 0).sum() >= max(2, 0.8 * len(steps)) and not counts_rows:
            return [name]
    return []


def _even_steps(table: Table) -> list[str]:
    """A file's first column, if it alone rises in even steps, as a depth or a wavelength does."""
    first = table.names[0]
    is_plain = table.headed and len(table.holding("number", "gap")) == len(table.names) > 1
    if table.in_memory or not is_plain or len(table) < FEWEST_EVEN_STEPS or names.is_id(first):
        return []
    steps = [table.steps(name) for name in table.names[:3]]
    is_even = [step[0] > 0 and np.allclose(step, step[0], rtol=1e-3, atol=0) for step in steps]
    if not is_even[0] or any(is_even[1:]) or first in bookkeeping(table):
        return []
    return [] if steps[0][0] == 1 and sequence_columns(table) else [first]


RULES = (
    _days_of_a_light_curve, _dates, _parts_of_dates, _rising_index, _called_time,
    _dates_as_numbers, _rising_without_header, _even_steps,
)  # fmt: skip
