"""The heatmap beside the set."""

from corrset.errors import CorrsetError
from corrset.plots.network import heatmap
from corrset.plots.spec import message
from corrset.server.jobs import FaultError
from corrset.server.results import groups, network

from ...asked import Asked
from ...declaring import panel


@panel("heatmap", "groups", after="answer", early=True)
def fill_heatmap(asked: Asked) -> None:
    found = groups.found_so_far(asked.results)
    try:
        if not len(found):
            raise CorrsetError("No set to fit.")
        fit = network.set_fit(asked.results, found)
    except FaultError:
        raise
    except CorrsetError as error:
        # Having no fit is an ordinary outcome here, so it is not shown as an error.
        asked.draw("heatmap", message("No precision matrix for this set.", asked.style))
        asked.show("heatmap-note", str(error) if len(found) else None)
        return
    asked.draw("heatmap", heatmap(fit, asked.style, asked.view.matrix, asked.chosen), fit.sensors)
    fitted = len(fit.sensors) + len(fit.set_aside)
    whose = f"{fitted} of the {len(found):,} members" if fitted < len(found) else "the members"
    aside = f"; {len(fit.set_aside)} redundant" * bool(fit.set_aside)
    no_links = "No links found." * (not fit.link_count)
    asked.show("heatmap-note", f"Precision matrix of {whose}{aside}. {no_links}")
