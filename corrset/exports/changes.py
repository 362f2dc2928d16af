"""The Python and the command that give the comparison of before and after."""

from corrset.exports import code
from corrset.server.results import Results
from corrset.server.results.changes import before_and_after


def lines(results: Results) -> list[str]:
    """What follows the fit in the Network tab's script."""
    before, after = before_and_after(results)
    comparing = code.call(
        "corrset.find_changes",
        "data",
        before=before,
        after=after,
        remove_daily_cycle=results.view.remove_daily_cycle,
    )
    return [
        f"changes = {comparing}",
        'print(changes.summary, *changes.findings["description"], sep="\\n")',
    ]


def command(results: Results) -> str:
    (start, split), (_, end) = before_and_after(results)
    return code.command(
        "changes",
        results.dataset,
        remove_daily_cycle=results.view.remove_daily_cycle,
        start=start,
        split=split,
        end=end,
    )
