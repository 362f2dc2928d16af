"""The check of one star's period."""

from corrset.collection import Collection
from corrset.prepare.options import PrepareOptions
from corrset.prepare.stars.check import check_period
from corrset.prepare.stars.results import PeriodCheck
from corrset.progress import Progress
from corrset.server.results import Results


def period_check(results: Results, id_: str) -> PeriodCheck:
    """The star at the view's trial period. The search is shared by all of its trials."""
    options = PrepareOptions.of(dict(results.dataset.preparing))
    search_range = options.min_period, options.max_period
    check = results.kept("Searching", _checked, results.index().collection, id_, *search_range)
    return check.at(results.view.trial) if results.view.trial else check


def _checked(
    stars: Collection, id_: str, shortest: float | None, longest: float | None, progress: Progress
) -> PeriodCheck:
    return check_period(stars, id_, min_period=shortest, max_period=longest)
