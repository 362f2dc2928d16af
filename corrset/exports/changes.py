"""The Python and the command that give the comparison of before and after."""

from corrset.exports import code
from corrset.server.results import Results
from corrset.server.results.changes import split_time
from corrset.server.results.network import time_range


def lines(results: Results) -> list[str]:
    """What follows the fit in the Network tab's script."""
    (start, end), split = time_range(results), split_time(results)
    comparing = code.call(
        "corrset.find_changes",
        "data",
        before=(start, split),
        after=(split, end),
        remove_daily_cycle=results.view.remove_daily_cycle,
    )
    return [f"changes = {comparing}", "print(changes.summary)"]


def command(results: Results) -> str:
    start, end = time_range(results)
    return code.command(
        "changes",
        results.dataset,
        remove_daily_cycle=results.view.remove_daily_cycle,
        start=start,
        split=split_time(results),
        end=end,
    )
