"""The members of a search with lags, from leader to follower."""

from corrset.plots.lags import lag_order
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel


@panel("lags", "groups", after="answer", early=True, when="max_lag")
def fill_lags(asked: Asked) -> None:
    asked.draw("lags", lag_order(groups.found_so_far(asked.results), asked.style))
