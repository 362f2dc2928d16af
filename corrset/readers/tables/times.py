"""Columns of times, however they are written, as float64 on one clock."""

import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from corrset.collection import Array
from corrset.errors import CorrsetError
from corrset.readers.options import ReadOptions
from corrset.readers.tables.cells import kind_of_column, texts
from corrset.readers.tables.conventions import date_part, key
from corrset.readers.tables.table import Table
from corrset.readers.tables.zones import DAY, HOUR, Times, in_zone, to_seconds, zone_name

UNIX_SECONDS = (3e8, 4.2e9)  # 1979 to 2103; milliseconds and finer units are 1,000 times apart
SPREADSHEET_DAY_OF_1970 = 25_569
# The numbers that are taken for a spreadsheet's days. A "timestamp" may count anything else.
SPREADSHEET_DAYS = dict.fromkeys(("date", "datetime", "datum"), (10_000, 75_000))
SPREADSHEET_DAYS["timestamp"] = (36_526, 50_000)
COMPACT_DATES = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
SHORT_DATE = r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{1,2})\b,?"
DATE_ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
OFFSET = r"(?i):\d\d(?:\.\d+)? ?(?:[ap]m ?)?(?:z|[-+]\d\d(?::?\d\d)?)$"
TIME_OF_DAY = r"(?i)(\d+ days? )?\d+:\d\d(:\d\d)?([.,]\d+)?( ?[ap]m)?"
RESPELLINGS = {
    "[\xa0\u202f_]": " ",
    r"(:\d\d),(\d+)": r"\1.\2",
    r"^(\d{4})[年./](\d+)[月./](\d+)日?": r"\1-\2-\3",
    r"(?:UTC|GMT)([-+]\d\d)": r"\1",
    r"^([A-Za-z]{3})-(\d\d)$": r"01-\1-\2",  # Excel's Jan-24
    r"^(\d{4})[- ]?M(\d\d)$": r"\1-\2",
    r"^(\d{4}) (Q\d)$": r"\1\2",
    r"^(Q\d)[- ](\d{4})$": r"\2\1",
    r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$": r"\1",  # A week, as pandas writes it.
}
SECONDS_IN = {"hour": HOUR, "minute": 60.0, "second": 1.0}
DAYS_IN = {"doy": 1, "week": 7}
ZONE_HOURS = {"UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
ZONE_HOURS |= {
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "CST": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
}


def read_times(table: Table, columns: list[str], series: Array, options: ReadOptions) -> Times:
    """The times in one column, or in several: date and time of day, or year, month and so on."""
    column = table.frame[columns[0]]
    if len(columns) > 1 and kind_of_column(column) == "number":
        column = _from_parts(table, {date_part(name): name for name in columns})
    elif len(columns) > 1 and table.kinds[columns[1]] == "number":
        days, _ = _parse_dates(column.astype("str"), options)
        within = sum(SECONDS_IN[key(name)] * table.numbers(name) for name in columns[1:])
        return in_zone(days + within, np.array(False), series, options)
    elif len(columns) > 1:
        dates = column.astype("str").str.removesuffix(" 00:00:00")
        column = (dates + " " + table.frame[columns[1]].astype("str")).rename(columns[0])
    elif kind_of_column(column) == "number":
        return _numeric_times(table.numbers(columns[0]), key(columns[0]), series, options)

    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return Times(column.dt.total_seconds().to_numpy(np.float64, na_value=np.nan), "number")
    if column.dtype.kind == "M":
        zone = column.dt.tz and zone_name(column.dt.tz)
        return in_zone(to_seconds(column), np.array(zone is not None), series, options, zone)
    column = column.astype("str")
    if column.dropna().head().str.fullmatch(TIME_OF_DAY).all():
        return Times(_times_of_day(column), "number")
    return in_zone(*_parse_dates(column, options), series, options)


def _from_parts(table: Table, columns: dict[str, str]) -> pd.Series:
    """Dates from a column of years and the columns that divide the year."""
    parts = {}
    for part, name in columns.items():
        if table.kinds[name] == "number":
            parts[part] = table.numbers(name)
        elif part == "month":
            months = table.labels([name]).str[:3]
            parts[part] = pd.to_datetime(months, format="%b", errors="coerce").dt.month
        else:  # Q1 or W07
            parts[part] = table.labels([name]).str.extract(r"(\d+)")[0].astype(float)
    days = sum((parts.pop(part) - 1) * size for part, size in DAYS_IN.items() if part in parts)
    first = {"month": 3 * parts.pop("quarter", np.ones(len(table))) - 2, "day": 1}
    return pd.to_datetime(pd.DataFrame(first | parts), errors="coerce") + pd.to_timedelta(days, "D")


def is_unix_time(values: Array) -> bool:
    seconds = _unix_seconds(values[np.isfinite(values)])
    return len(seconds) > 0 and UNIX_SECONDS[0] < seconds.min() and seconds.max() < UNIX_SECONDS[1]


def _unix_seconds(values: Array) -> Array:
    """Seconds from seconds, milliseconds, microseconds or nanoseconds, told apart by size."""
    units = np.array([1, 1e3, 1e6, 1e9])
    return np.asarray(values / units[np.searchsorted(units[1:] * UNIX_SECONDS[0], values)])


def _numeric_times(values: Array, name: str, series: Array, options: ReadOptions) -> Times:
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    digits = len(str(int(high)))
    if (
        digits in COMPACT_DATES
        and 1900 <= low / 10 ** (digits - 4) < 2100
        and not (known % 1).any()
    ):
        spelled = pd.Series(values).where(np.isfinite(values)).astype("Int64").astype("str")
        dates = pd.to_datetime(spelled, format=COMPACT_DATES[digits], errors="coerce")
        if dates.count() == len(known):
            return in_zone(to_seconds(dates), np.array(False), series, options)
    if low > UNIX_SECONDS[0] and is_unix_time(known):
        return Times(_unix_seconds(values), "datetime", options.timezone or "UTC")
    first, last = SPREADSHEET_DAYS.get(name.split("_")[0], (0, 0))
    if first < low and high < last:
        seconds = np.round((values - SPREADSHEET_DAY_OF_1970) * DAY, 3)
        return in_zone(seconds, np.array(False), series, options)
    return Times(values, "number")


def _times_of_day(column: pd.Series) -> Array:
    """Seconds since the first midnight, for a log that has no dates."""
    text = column.str.replace(",", ".").str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
    text = text.str.replace(r"^(\d+:\d\d\.\d+)$", r"0:\1", regex=True)
    if text.str.contains("(?i)[ap]m").any():
        seconds = to_seconds(_to_datetime("1970-01-01 " + text))
    else:
        seconds = pd.to_timedelta(text, errors="coerce").dt.total_seconds().to_numpy()
    if (seconds >= DAY).any() or text.str.contains("day").any():  # Elapsed time never wraps.
        return seconds
    steps = np.diff(pd.Series(seconds).ffill(), prepend=np.nan)
    return np.asarray(seconds + DAY * np.cumsum((steps < -DAY / 2) * 1 - (steps > DAY / 2)))


def _parse_dates(column: pd.Series, options: ReadOptions) -> tuple[Array, Array]:
    """Seconds since 1970, and which cells stated their zone. The others are still local."""
    for zone in (None, "UTC"):
        try:
            stamps = texts(column).cast(pa.timestamp("us", zone))
        except pa.ArrowInvalid:
            continue
        return stamps.cast(pa.int64()).to_numpy() / 1e6, np.array(zone is not None)
    codes, distinct = pd.factorize(column)
    text = pd.Series(distinct).str.strip()
    for written, respelled in RESPELLINGS.items():
        text = text.str.replace(written, respelled, regex=True)
    for name in set(text.str.replace(r"^.* ", "", regex=True).unique()) & set(ZONE_HOURS):
        text = text.str.replace(f" {name}$", f"{ZONE_HOURS[name]:+03d}:00", regex=True)
    text = _year_first(text, options.date_order, str(column.name))
    seconds = to_seconds(_to_datetime(text))
    return np.append(seconds, np.nan)[codes], np.append(text.str.contains(OFFSET), True)[codes]


def _to_datetime(text: pd.Series) -> pd.Series:
    """Try the quick formats first, and spell out only the cells that they leave."""
    stamps = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    if len(weeks := text[text.str.fullmatch(r"\d{4}[- ]?W\d\d")]):
        mondays = weeks.str.replace("[- ]", "", regex=True) + "-1"
        stamps = stamps.fillna(
            pd.to_datetime(mondays, format="%GW%V-%u", errors="coerce", utc=True)
        )
    # Without a year, a cell is a caption or a total, which the lenient parser would make a date.
    dated = text.str.contains(r"\d{4}|\d[-/ ]\w+[-/ ]\d\d(?:\s|$)")
    with warnings.catch_warnings(action="ignore"):
        for guessing in (True, False):
            if len(left := text[stamps.isna() & dated]):
                # The guess fails on a twelve-hour clock unless it agrees with the 24-hour one.
                example = re.sub(r"(?i)\d+(:[\d:.]+ ?)[ap]m", r"11\1AM", left.iloc[0])
                spelling = (guessing and guess_datetime_format(example)) or "mixed"
                parsed = pd.to_datetime(left, format=spelling, errors="coerce", utc=True)
                stamps = stamps.fillna(parsed.dt.as_unit("us"))
    return stamps


def _year_first(text: pd.Series, chosen: str | None, name: str) -> pd.Series:
    """Rewrite dates such as 13/02/2024 as 2024-02-13, if only one order fits them all."""
    short = text[text.str.contains(re.sub(r"\((?!\?)", "(?:", SHORT_DATE))]
    if short.empty:
        return text
    days = short.str.replace(SHORT_DATE + ".*", r"\1/\2/\3", regex=True)
    distinct = days.unique()
    fields = np.array([day.split("/") for day in distinct], dtype=int)
    orders = [chosen] if chosen else ["day-first", "month-first"]
    if not chosen and len(set(fields[:, 0])) < len(set(fields[:, 2])) and fields[:, 2].max() <= 31:
        orders.append("year-first")
    readings = {}
    for order in orders:
        year, month, day = fields.T[list(DATE_ORDERS[order])]
        year = year + np.select([year < 69, year < 100], [2000, 1900])
        parts = pd.DataFrame({"year": year, "month": month, "day": day})
        readings[order] = pd.to_datetime(parts, errors="coerce").set_axis(distinct)
    fitting = [order for order, dates in readings.items() if dates.notna().all()]
    if not fitting:
        misfit = max(readings.values(), key=pd.Series.count).isna().idxmax()
        raise CorrsetError(
            f"in column {name!r}, {misfit} is not a {' or '.join(orders)} date like the others. "
            "Correct it, or change --date-order."
        )
    # Years of firsts of the month are monthly data, not the first twelve days of each January.
    monthly = [order for order in fitting if (readings[order].dt.day == 1).all()]
    if len(distinct) > 12 and monthly:
        fitting = monthly
    dates = readings[fitting[0]]
    if len(unsure := dates[dates != readings[fitting[-1]]]):
        raise CorrsetError(
            f"in column {name!r}, dates such as {short[days == unsure.index[0]].iloc[0]!r} can be "
            f"read in more than one order. Choose --date-order {' or '.join(fitting)}."
        )
    rest = short.str.replace(SHORT_DATE, "", regex=True)
    return (days.map(dates.dt.strftime("%Y-%m-%d")) + rest).reindex(text.index).fillna(text)
