"""The fitted network as a graph, a heatmap and a table, and the two series behind a link."""

import numpy as np
from dash import html

from corrset import limits
from corrset.plots.network import graph, heatmap
from corrset.plots.series import stacked
from corrset.readers.clock import time_text
from corrset.sde.results import PrecisionFit
from corrset.server.results import network
from corrset.server.results.changes import changes

from ...asked import Asked
from ...declaring import panel
from ...markup import headline, listed
from ...tables import digits, fill_table

MOST_EDGES = 5000


@panel("network", "network", leads=True)
def fill_network(asked: Asked) -> None:
    results, view = asked.results, asked.view
    sensors = network.sensors(results)
    limits.SENSORS.check(len(sensors), "Choose “The current set”, since all series are too many")
    start, end = (time_text(sensors, network.moment(sensors, share)) for share in view.span)
    asked.show("span-text", [html.Span(start), " to ", html.Span(end)])
    fit = network.fit(results)
    compared = results.if_ready(changes) if view.compare else None

    asked.show("network-headline", headline(fit.summary))
    bics = fit.path["bic"].abs()
    asked.facts |= {"densest": max(len(bics) - 1, 1), "bestSparsity": int(np.argmin(bics))}
    which = f"{len(sensors)} members of the current set. " * (view.sensors == "set")
    asked.show("network-note", f"{which}A link is a relation that no other sensor explains.")
    alarmed = compared.changed if compared else []
    asked.draw("graph", graph(fit, asked.style, asked.chosen, alarmed), fit.sensors)
    asked.draw("matrix", heatmap(fit, asked.style, view.matrix, asked.chosen), fit.sensors)
    _fill_edges(asked, fit)
    asked.show(
        "fit-notes", listed(fit.notes or ["The checks on the residuals found nothing amiss."])
    )


@panel("pair", "network", after="network")
def fill_pair(asked: Asked) -> None:
    sensors, fit = network.sensors(asked.results), network.fit(asked.results)
    ids = [id_ for id_ in asked.chosen if id_ in sensors.ids]
    if len(ids) < 2:
        # Complete the pair with the strongest link there is, or else with the first sensors.
        links = fit.edges()[["sensor", "other"]].to_numpy().tolist()
        strongest = next((link for link in links if set(ids) <= set(link)), fit.sensors[:2])
        ids = list(dict.fromkeys([*ids, *strongest]))[:2]
    start, end = sorted(network.moment(sensors, share) for share in asked.view.span)
    figure = stacked(sensors, sensors.ids.get_indexer(ids).tolist(), asked.style, (start, end))
    asked.draw("pair", figure, ids, start, end)
    known = len(ids) == 2 and all(id_ in fit.sensors for id_ in ids)
    values = (
        f" · partial ρ {fit.partial_correlation.at[*ids]:.3f} · ρ {fit.correlation.at[*ids]:.3f}"
        if known
        else ""
    )
    asked.show("pair-title", ["The two series", html.Span(values, className="aside")])


def _fill_edges(asked: Asked, fit: PrecisionFit) -> None:
    edges = fit.edges().head(MOST_EDGES)
    names = {"partial_correlation": "partial ρ", "low": "from", "high": "to"}
    columns = {name: {"headerName": text, **digits(".3f")} for name, text in names.items()}
    keys = edges[["sensor", "other"]].to_numpy().tolist()
    fill_table(asked, "edges", edges[["sensor", "other", *names]], keys, asked.chosen, columns)
