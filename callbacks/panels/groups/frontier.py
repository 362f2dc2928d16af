"""The best correlation at each size, with the set on show and what chance reaches."""

from corrset.plots.frontier import frontier
from corrset.plots.spec import Spec
from corrset.search.results import Chance
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel


@panel("frontier", "groups", after="answer")
def fill_frontier(asked: Asked) -> None:
    # Asked for before k and θ are read, so that moving them does not stop the tracing.
    groups.frontier(asked.results)
    asked.draw("frontier", frontier_figure(asked, asked.results.if_ready(groups.chance)))


def frontier_figure(asked: Asked, chance: Chance | None) -> Spec:
    found, theta = groups.found(asked.results), groups.question(asked.view).theta
    shown = (len(found), found.min_correlation) if len(found) else None
    return frontier(groups.frontier(asked.results), asked.style, shown, theta, chance)
