"""Local times as universal ones, even in the hour that clocks repeat in autumn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corrset.collection import Array, TimeKind
from corrset.errors import CorrsetError, option

DAY, HOUR = 86_400.0, 3_600.0
# Between them, these zones repeat the hours that most clocks repeat.
SUMMER_TIME_ZONES = (
    "Europe/Berlin", "Europe/London", "Europe/Athens", "America/New_York",
    "Australia/Sydney", "Pacific/Auckland",
)  # fmt: skip


@dataclass(frozen=True)
class Times:
    """One time a row, NaN where there is none. `stated` marks the dates that state their zone."""

    values: Array
    kind: TimeKind = "datetime"
    stated: Array | bool = False
    timezone: str | None = None


def to_seconds(stamps: pd.Series) -> Array:
    ticks = np.asarray(stamps.dt.tz_convert(None) if stamps.dt.tz else stamps, "datetime64[us]")
    return np.where(np.isnat(ticks), np.nan, ticks.view(np.int64) / 1e6)


def in_zone(times: Times, series: Array, zone: str | None) -> Times:
    """Turn the dates that do not state their zone from local time in `zone` into universal time."""
    seconds = times.values
    is_local = np.isfinite(seconds) & np.logical_not(times.stated)
    if not is_local.any():
        return Times(seconds, timezone=zone or times.timezone or "UTC")
    if zone is None:
        if (np.isfinite(seconds) & times.stated).any():
            raise CorrsetError(
                f"only some times state their zone. Give the others' with {option('timezone')}."
            )
        _refuse_repeated_hour(seconds, series)
        return Times(seconds)
    summer, winter = _both_instants(seconds, zone)
    rows = _as_logged(seconds, series)
    rows = rows[summer[rows] < winter[rows]]
    night = [series[rows], seconds[rows] // DAY]
    steps = pd.Series(seconds[rows]).groupby(night).diff()
    again = rows[(steps == 0) | (steps < 0).groupby(night).cummax()]
    summer[again] = winter[again]
    return Times(np.where(is_local, summer, seconds), timezone=zone)


def _both_instants(local: Array, zone: str) -> tuple[Array, Array]:
    """The earlier and the later instant at which the zone's clocks showed each time."""
    stamps = pd.Series(pd.to_datetime(np.round(local * 1e6), unit="us"))
    first, second = (
        to_seconds(stamps.dt.tz_localize(zone, np.full(len(local), is_summer), nonexistent="NaT"))
        for is_summer in (True, False)
    )
    return np.minimum(first, second), np.maximum(first, second)


def _as_logged(seconds: Array, series: Array) -> Array:
    """Row numbers, series by series, oldest first even if the file has the newest first."""
    rows = np.argsort(series, kind="stable")
    steps = np.diff(seconds[rows])
    return rows[::-1] if (steps < 0).sum() > (steps > 0).sum() else rows


def _refuse_repeated_hour(seconds: Array, series: Array) -> None:
    """Refuse a log that runs forward except in an hour that clocks repeat in autumn."""
    rows = _as_logged(seconds, series)
    ordered = seconds[rows]
    steps = np.diff(ordered)
    stalls = ordered[1:][(steps <= 0) & (steps > -HOUR) & (np.diff(series[rows]) == 0)]
    at_night = stalls[stalls % DAY < 4 * HOUR]
    if not len(at_night) or len(stalls) - len(at_night) > len(seconds) / 100:
        return
    for zone in SUMMER_TIME_ZONES:
        summer, winter = _both_instants(at_night, zone)
        if len(repeated := at_night[summer < winter]):
            hour = pd.Timestamp(repeated[0], unit="s")
            raise CorrsetError(
                f"the hour {hour:%H}:00–{hour.hour + 1:02d}:00 on {hour:%Y-%m-%d} comes twice, as "
                f"when summer time ends. Name the zone, such as {option('timezone', zone)}, or "
                f"give {option('timezone', 'UTC')} to merge the repeated readings."
            )
