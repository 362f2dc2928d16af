"""Days by the data's own calendar, and daily values that are stamped in different zones."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError, option
from corrset.prepare.cleaning.cleaned import Cleaned, shared_times
from corrset.readers.clock import format_times

DAY = 86_400.0
# Daily values may come this close, in days, when a market closes early or summer time begins.
SHORTEST_DAILY_GAP = 0.75
# Stamps keep one time of day if their mean on the unit circle is at least this long.
STEADY_TIME_OF_DAY = 0.9
SAME_TIME_OF_DAY = 1 / 96
# 1 January 1970 was a Thursday, which is day 3 of a week that starts on Monday.
FIRST_WEEKDAY, SATURDAY = 3, 5


def day_numbers(collection: Collection, times: Array) -> Array:
    """Times in days, with whole numbers at local midnight, since schedules follow local time."""
    if collection.time_kind != "datetime":
        return times
    if collection.timezone in (None, "UTC"):
        return times / DAY
    local = format_times(collection, times)
    return np.asarray((local - np.datetime64(0, "us")) / np.timedelta64(1, "D"))


def matched_by_date(cleaned: Cleaned, collection: Collection, match_by: str) -> Cleaned:
    """Move daily values to the midnight of their date, if the series stamp them differently."""
    if collection.time_kind != "datetime":
        if match_by == "date":
            raise CorrsetError(
                f"{option('match_by', 'date')} needs dates, and the times of {collection.name} "
                "are numbers."
            )
        return cleaned
    if match_by == "time" or (match_by == "auto" and not _are_daily_apart(cleaned)):
        return cleaned
    days = day_numbers(collection, cleaned.readings.times)
    dates = np.floor(days)
    # Stamps without a zone show their own date. The others were converted, and may not.
    is_converted = (cleaned.counts > 1) & (collection.timezone is not None)
    for position in np.flatnonzero(is_converted).tolist():
        own = days[cleaned.readings.span(position)]
        if _is_daily(own):
            dates[cleaned.readings.span(position)] = _own_dates(own)
    is_last = np.append(dates[1:] != dates[:-1], True)
    is_last[cleaned.readings.offsets[1:][cleaned.counts > 0] - 1] = True
    readings = replace(cleaned.readings, times=_midnights(dates, collection.timezone))
    return (
        replace(cleaned, readings=readings, by_date=True)
        .setting_aside(
            np.flatnonzero(~is_last),
            "not the last of its date",
            "Earlier readings of a date dropped",
        )
        .keeping(is_last)
    )


def _are_daily_apart(cleaned: Cleaned) -> bool:
    """Whether every series has one value a day at most, and their times of day differ."""
    if shared_times(cleaned.readings) is not None:
        return False
    times_of_day = []
    for position in np.flatnonzero(cleaned.counts > 1).tolist():
        days = cleaned.series(position)[0] / DAY
        if not _is_daily(days):
            return False
        times_of_day.append(np.angle(_mean_on_circle(days)) / (2 * np.pi))
    apart = (np.array(times_of_day) - times_of_day[:1] + 0.5) % 1 - 0.5
    return bool((np.abs(apart) > SAME_TIME_OF_DAY).any())


def _is_daily(days: Array) -> bool:
    is_sparse = np.diff(days).min() >= SHORTEST_DAILY_GAP
    return bool(is_sparse and abs(_mean_on_circle(days)) >= STEADY_TIME_OF_DAY)


def _mean_on_circle(days: Array) -> complex:
    return complex(np.exp(2j * np.pi * (days[:: 1 + len(days) // 100] % 1)).mean())


def _own_dates(days: Array) -> Array:
    """The dates in the series' own zone.

    15:00 UTC is an afternoon in Europe and the next midnight in Japan. Of the two dates, the one
    that avoids weekends is taken, and otherwise that of the nearer midnight.
    """
    time_of_day = np.angle(_mean_on_circle(days)) / (2 * np.pi) % 1
    earlier = np.rint(days - time_of_day)
    on_weekends = [np.mean((earlier + n + FIRST_WEEKDAY) % 7 >= SATURDAY) for n in (0, 1)]
    if np.median(np.diff(earlier)) == 1 and min(on_weekends) < 0.02 and max(on_weekends) > 0.1:
        return np.asarray(earlier + np.argmin(on_weekends))
    return np.asarray(earlier + (time_of_day > 0.5))


def _midnights(dates: Array, zone: str | None) -> Array:
    if zone in (None, "UTC"):
        return dates * DAY
    local = pd.DatetimeIndex(dates.astype(np.int64).astype("datetime64[D]"))
    instants = local.tz_localize(zone, np.ones(len(dates), bool), nonexistent="shift_forward")
    return np.asarray(instants.as_unit("s").asi8, np.float64)
