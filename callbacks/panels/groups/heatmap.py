"""The heatmap beside the set."""

from corrset.errors import CorrsetError
from corrset.plots.heatmap import correlation_heatmap, heatmap
from corrset.plots.spec import Spec, message
from corrset.sde.results import PrecisionFit
from corrset.search.results import CorrelatedSet
from corrset.server.jobs import FaultError
from corrset.server.results import groups, network

from ...asked import Asked
from ...declaring import panel

# About the heatmap's height in pixels.
ROOM = 320


@panel("heatmap", "groups", after="answer", early=True)
def fill_heatmap(asked: Asked) -> None:
    found = groups.found_so_far(asked.results)
    try:
        if not len(found):
            raise CorrsetError("No set to fit.")
        figure, caption = set_heatmap(asked, found, ROOM)
    except FaultError:
        raise
    except CorrsetError as error:
        # Having no fit is an ordinary outcome here, so it is not shown as an error.
        asked.draw("heatmap", message("No precision matrix for this set.", asked.style))
        asked.show("heatmap-note", str(error) if len(found) else None)
        return
    asked.draw("heatmap", figure, figure["data"][0]["meta"]["ids"])
    asked.show("heatmap-note", caption)


def set_heatmap(asked: Asked, found: CorrelatedSet, room: int) -> tuple[Spec, str]:
    """The matrix that the view chooses, and a caption that says what it shows."""

    def whose(count: int) -> str:
        return f"{count} of the {len(found):,} members" if count < len(found) else "all members"

    if asked.view.matrix == "correlation":
        correlations = network.set_correlations(found)
        figure = correlation_heatmap(correlations, asked.style, asked.chosen, room)
        return figure, f"ρ of {whose(len(correlations))}, as compared."
    fit = network.set_fit(asked.results, found)
    figure = heatmap(fit, asked.style, asked.view.matrix, asked.chosen, room, dense=True)
    return figure, f"Precision matrix of {whose(len(fit.sensors))}. {_verdict(fit)}"


def _verdict(fit: PrecisionFit) -> str:
    beyond = " beyond the shared shape" * (not fit.factors.empty)
    if not fit.link_count:
        return f"No link holds{beyond}."
    return f"Dots mark {fit.link_count:,} link{'s' * (fit.link_count > 1)}{beyond}."
