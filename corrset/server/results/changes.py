"""The results of the comparison of before and after."""

from corrset.collection import TimeRange
from corrset.errors import CorrsetError, option
from corrset.readers.clock import parse_range, parse_time, time_text
from corrset.sde.changes import change_timeline, find_changes
from corrset.sde.compare.results import Changes, ChangeTimeline
from corrset.server.results import Results
from corrset.server.results.network import moment, sensors, time_range, time_span


def split(results: Results) -> float:
    """The time at which the reference ends, on the readings' own clock."""
    series, typed = sensors(results), results.view.split_at
    return moment(series, results.view.split) if typed is None else parse_time(series, typed)


def before_and_after(results: Results) -> tuple[TimeRange, TimeRange]:
    series, (start, end), time = sensors(results), time_range(results), split(results)
    (low, high), (first, last) = parse_range(series, (start, end)), time_span(series)
    low, high = max(low, first), min(high, last)
    if not low < time < high:
        raise CorrsetError(
            f"{option('split')} must lie between {time_text(series, low)} and "
            f"{time_text(series, high)}."
        )
    return (start, time_text(series, time)), (time_text(series, time), end)


def changes(results: Results) -> Changes:
    before, after = before_and_after(results)
    return results.kept(
        "Comparing before and after",
        find_changes,
        sensors(results),
        before=before,
        after=after,
        remove_daily_cycle=results.view.remove_daily_cycle,
    )


def timeline(results: Results) -> ChangeTimeline:
    return results.kept(
        "Scoring each window",
        change_timeline,
        sensors(results),
        before=before_and_after(results)[0],
        between=time_range(results),
        remove_daily_cycle=results.view.remove_daily_cycle,
    )
