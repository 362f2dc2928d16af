"""The results of the comparison of before and after."""

from corrset.errors import CorrsetError
from corrset.readers.clock import time_text
from corrset.sde.changes import change_timeline, find_changes
from corrset.sde.compare.results import Changes, ChangeTimeline
from corrset.server.results import Results
from corrset.server.results.network import moment, sensors, time_range


def split_time(results: Results) -> str:
    series = sensors(results)
    return time_text(series, moment(series, results.view.split))


def changes(results: Results) -> Changes:
    view, (start, end), split = results.view, time_range(results), split_time(results)
    if not min(view.span) < view.split < max(view.span):
        raise CorrsetError("Move the split inside the time range.")
    return results.kept(
        "Comparing before and after",
        find_changes,
        sensors(results),
        before=(start, split),
        after=(split, end),
        remove_daily_cycle=view.remove_daily_cycle,
    )


def timeline(results: Results) -> ChangeTimeline:
    return results.kept(
        "Scoring each window",
        change_timeline,
        sensors(results),
        between=time_range(results),
        remove_daily_cycle=results.view.remove_daily_cycle,
    )
