"""The fitted network as a graph, a heatmap and a table, and the two series behind a link."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from corrset import limits
from corrset.plots.heatmap import correlation_heatmap, heatmap
from corrset.plots.link import by_lag, lag_text, lag_unit, lined_up
from corrset.plots.network import graph
from corrset.plots.spec import Spec, message
from corrset.readers.clock import time_text
from corrset.sde.results import PrecisionFit
from corrset.server.jobs import Pending
from corrset.server.results import network
from corrset.server.results.changes import changes
from corrset.server.view.groups import is_aligned

from ...asked import Asked
from ...declaring import panel
from ...markup import headline, listed
from ...tables import digits, fill_table

MOST_EDGES = 5000
# About the heatmap's height in pixels.
ROOM, ROOM_BESIDE_A_LINK = 400, 220
CAPTIONS = {
    "partial": "Each pair's correlation given all other series. Dots mark the links.",
    "precision": "The whole precision matrix, in the data's units. Dots mark the links.",
    "model": "The model correlation, of moves: lined up, and without reading noise.",
    "correlation": "ρ of the series as Groups compares them, over all the time that it searches.",
}


@panel("network", "network", leads=True)
def fill_network(asked: Asked) -> None:
    results = asked.results
    sensors = network.sensors(results)
    limits.SENSORS.check(len(sensors), "Choose “The current set”, since all series are too many")
    (first, last), ends = network.time_span(sensors), network.ends(results)
    asked.facts["fitsShapes"] = sensors.readings is None and is_aligned(sensors)
    asked.facts["fitsDates"] = sensors.readings is not None and sensors.time_kind != "number"
    asked.facts["spanShown"] = {
        "times": [time_text(sensors, end) for end in ends],
        "shares": [float(np.clip((end - first) / (last - first or 1), 0, 1)) for end in ends],
    }
    best, penalty = network.best_fit(results), network.penalty(results)
    stops = best.path["chosen"]
    asked.facts |= {"densest": max(len(stops) - 1, 1), "bestSparsity": int(stops.argmax())}
    try:
        _show_fit(asked, network.fit(results), is_exact=True)
    except Pending:
        # The links of the slider's stop are known at once, and their strengths after the refit.
        results.is_provisional = True
        _show_fit(asked, best.preview(penalty or 0), is_exact=False)
        raise


def _show_fit(asked: Asked, fit: PrecisionFit, is_exact: bool) -> None:
    view = asked.view
    compared = asked.results.if_ready(changes) if view.compare else None
    asked.show("network-headline", headline(fit.summary, aside="refitting…" * (not is_exact)))
    asked.show("penalty-text", f"penalty {fit.penalty:g}")
    which = f"{len(fit.sensors) + len(fit.set_aside)} members of the current set. " * (
        view.sensors == "set"
    )
    rest = "no other series" + " and no common factor" * (not fit.factors.empty)
    asked.show("network-note", f"{which}A link is a relation that {rest} explains.")
    alarmed = compared.changed if compared else []
    asked.draw("graph", graph(fit, asked.style, asked.chosen, alarmed), fit.sensors)
    _fill_edges(asked, fit, is_exact)
    notes = fit.notes or ["The checks on the residuals found nothing amiss."]
    asked.show("fit-notes", listed(notes))


@panel("matrix", "network", after="network")
def fill_matrix(asked: Asked) -> None:
    figure = matrix_figure(asked, network.fit(asked.results))
    asked.draw("matrix", figure, figure["data"][0]["meta"]["ids"])
    asked.show("matrix-note", CAPTIONS[asked.view.sensor_matrix])


@panel("pair", "network", after="network")
def fill_pair(asked: Asked) -> None:
    sensors, fit = network.sensors(asked.results), network.fit(asked.results)
    edges, ids = (
        fit.edges(),
        [id_ for id_ in dict.fromkeys(asked.chosen) if id_ and id_ in sensors.ids],
    )
    # One sensor, or none, is completed by its strongest link, or else by the first sensors.
    links = edges[edges[["sensor", "other"]].isin(ids).sum(axis="columns") == len(ids)]
    lag = 0.0
    if len(links):
        ids, lag = list(links.iloc[0][["sensor", "other"]]), float(links["lag"].iloc[0])
        ids, lag = (ids, lag) if lag >= 0 else (ids[::-1], -lag)
    ids = list(dict.fromkeys(chain(ids, fit.sensors)))[:2]
    ends = network.ends(asked.results)
    asked.draw("pair", lined_up(sensors, ids, lag, asked.style, ends), ids, ends)
    if not set(ids) <= set(fit.sensors):
        asked.draw("by-lag", message("Set aside from the fit.", asked.style))
        asked.show("pair-title", "The two series")
        return
    curve = by_lag(fit.correlation_by_lag(*ids), lag, fit.time_kind, asked.style)
    asked.draw("by-lag", curve, ids)
    facts = [
        f"partial correlation {fit.partial_correlation.at[*ids]:.3f}" if len(links) else "no link",
        f"model correlation {fit.correlation.at[*ids]:.3f}",
        *[f"the second follows by {lag_text(lag, fit.time_kind)}"] * bool(lag),
    ]
    aside = html.Span("".join(f" · {fact}" for fact in facts), className="aside")
    asked.show("pair-title", ["The two series", aside])


def matrix_figure(asked: Asked, fit: PrecisionFit) -> Spec:
    style, chosen, matrix = asked.style, asked.chosen, asked.view.sensor_matrix
    room = ROOM_BESIDE_A_LINK if asked.view.member else ROOM
    if matrix == "correlation":
        return correlation_heatmap(network.correlations(asked.results), style, chosen, room)
    return heatmap(fit, style, matrix, chosen, room)


def _fill_edges(asked: Asked, fit: PrecisionFit, is_exact: bool) -> None:
    edges = fit.edges().head(MOST_EDGES)
    unit, size = lag_unit(edges["lag"].abs().max() if len(edges) else 0, fit.time_kind)
    lag_heading = f"lag, {unit}".removesuffix(", ")

    def interval(low: str, high: str) -> pd.Series:
        texts = [f"{one:.3f} to {other:.3f}" for one, other in edges[[low, high]].to_numpy()]
        return pd.Series(texts if is_exact else "", edges.index, "str").str.replace("-", "−")

    shown = {
        "series": edges["sensor"],
        "other": edges["other"],
        "partial": edges["partial_correlation"],
        "95% interval": interval("low", "high").mask(edges["undecided"], "undecided"),
        **({lag_heading: (edges["lag"] / size).replace(0, np.nan)} if edges["lag"].any() else {}),
        "model": edges["correlation"],
        "its interval": interval("correlation_low", "correlation_high"),
    }
    wide, text = {"flex": 2}, {"type": "rightAligned", "sortable": False}
    columns: dict[str, Any] = {
        "series": wide,
        "other": wide,
        "95% interval": text,
        "its interval": text,
    }
    columns |= {"partial": digits(".3f"), "model": digits(".3f"), lag_heading: digits(".3g")}
    keys = edges[["sensor", "other"]].to_numpy().tolist()
    fill_table(asked, "edges", pd.DataFrame(shown), keys, asked.chosen, columns)
