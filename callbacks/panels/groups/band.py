"""The answer for every k and θ of the frontier in one reply, so that a slider needs no request."""

import time
from dataclasses import dataclass

from plotly.io.json import to_json_plotly

from corrset.compute import one_blas_thread
from corrset.plots.band import bundled
from corrset.plots.curves import curves
from corrset.plots.theme import Style
from corrset.search.index import Index
from corrset.search.query import Query
from corrset.search.results import CorrelatedSet
from corrset.server.jobs import Job
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel
from .answer import claimed

# Longer series take too long to draw two hundred times, and are drawn on request instead.
LONGEST_SERIES = 10_000
SECONDS = 5.0


@dataclass(frozen=True)
class Band:
    """Kept as JSON text, which the browser reads far faster than Dash would pass the values on."""

    text: str

    @property
    def nbytes(self) -> int:
        return len(self.text)


@panel("band", "groups", leads=True, after="answer")
def fill_band(asked: Asked) -> None:
    results, index = asked.results, asked.results.index()
    if index.collection.rows.shape[1] > LONGEST_SERIES:
        asked.facts["band"] = None
        return
    frontier, query = groups.frontier(results), groups.frontier_query(asked.view)
    sizes = frontier["k"][frontier["proven"]].tolist()
    drawing = (asked.style, asked.view.aligned)
    asked.facts["band"] = results.kept("Drawing", _band, index, query, sizes, *drawing).text


@one_blas_thread()
def _band(
    index: Index, query: Query, sizes: list[int], style: Style, aligned: bool, progress: Job
) -> Band:
    sets: list[CorrelatedSet] = []
    figures = []
    ends = time.thread_time() + SECONDS
    for done, size in enumerate(sizes):
        progress("Drawing", done, len(sizes))
        if (left := ends - time.thread_time()) <= 0:
            break
        found = index.find(**query.but(k=size, theta=-1, time_limit=left).keywords())
        if found.proven:
            sets.append(found)
            figures.append(curves(found, style, aligned=aligned))
    answers = [
        {"size": len(found), "correlation": found.min_correlation, "headline": claimed(found)}
        for found in sets
    ]
    return Band(to_json_plotly(bundled(figures) | {"answers": answers}))
