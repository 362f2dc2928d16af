"""The Network view: the fit, the two series behind a link, and what changed."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from dash import html

from corrset import limits
from corrset.errors import CorrsetError
from corrset.plots.changes import scores, timeline
from corrset.plots.network import graph, heatmap
from corrset.plots.series import stacked
from corrset.readers.clock import format_times, parse_time, time_text
from corrset.sde.results import PrecisionFit
from corrset.subset import moment, time_span
from corrset.view import FITTING, LOOK, SEARCHING

from .jobs import Pending
from .panels import Asked, Panels, draw, headline, offer, show
from .tables import digits, fill_table

MOST_EDGES = 5000
LINKS_NAMED = 3


def register(panels: Panels) -> None:
    fitted = (*FITTING, *SEARCHING, *LOOK)
    looking = (*fitted, "sparsity", "member", "partner")
    panels.add(
        "network", fill_network, "network", *looking, "matrix", "compare", "alarmed", leads=True
    )
    panels.add("pair", fill_pair, "network", *looking, only="fitted")
    panels.add("changes", fill_changes, "network", *fitted, "split", only="compare")
    panels.add("timeline", fill_timeline, "network", *fitted, "split", only="compare")


def fill_network(asked: Asked) -> None:
    results, view = asked.results, asked.view
    asked.facts["fitted"] = None
    sensors = results.sensors()
    limits.SENSORS.check(len(sensors), "Choose “The current set”, since all series are too many")
    start, end = (time_text(sensors, moment(sensors, share)) for share in view.span)
    show("span-text", [html.Span(start), " to ", html.Span(end)])
    fit, alarmed = results.fit(), []
    with suppress(Pending, CorrsetError):
        alarmed = replace(results, patience=0).changes().changed if view.compare else []

    show("network-headline", headline(fit.summary))
    bics = [network.bic for network in fit.networks]
    asked.facts |= {
        "fitted": True,
        "densest": max(len(bics) - 1, 1),
        "bestSparsity": int(np.argmin(bics)),
    }
    which = f"{len(sensors)} members of the current set. " * (view.sensors == "set")
    show("network-note", f"{which}A link is a relation that no other sensor explains.")
    draw("graph", graph(fit, asked.style, asked.chosen, alarmed), view.key(FITTING))
    draw("matrix", heatmap(fit, asked.style, view.matrix, asked.chosen), view.key(FITTING))
    _fill_edges(asked, fit)
    notes = [str(note) for note in fit.notes] or [
        "The checks on the residuals found nothing amiss."
    ]
    show("fit-notes", [html.Li(note) for note in notes])


def fill_pair(asked: Asked) -> None:
    sensors, fit = asked.results.sensors(), asked.results.fit()
    ids = [id_ for id_ in asked.chosen if id_ in sensors.ids]
    if len(ids) < 2:
        # Complete the pair with the strongest link there is, or else with the first sensors.
        links = fit.edges()[["sensor", "other"]].to_numpy().tolist()
        strongest = next((link for link in links if set(ids) <= set(link)), fit.sensors[:2])
        ids = list(dict.fromkeys([*ids, *strongest]))[:2]
    start, end = sorted(moment(sensors, share) for share in asked.view.span)
    figure = stacked(sensors, sensors.ids.get_indexer(ids).tolist(), asked.style, (start, end))
    draw("pair", figure, f"{asked.view.key(FITTING)}/{ids}")
    known = len(ids) == 2 and all(id_ in fit.sensors for id_ in ids)
    values = (
        f" · partial ρ {fit.partial_correlation.at[*ids]:.3f} · ρ {fit.correlation.at[*ids]:.3f}"
        if known
        else ""
    )
    show("pair-title", ["The two series", html.Span(values, className="aside")])


def fill_changes(asked: Asked) -> None:
    show("split-text", asked.results.times()[1])
    changes = asked.results.changes()
    asked.facts["alarmed"] = changes.changed
    show("changes-headline", headline(changes.summary))
    draw("scores", scores(changes, asked.style))
    links = changes.links[changes.links["changed"]].head(LINKS_NAMED)
    chips = [
        offer(
            f"{link.sensor} – {link.other}: {link.before:.2f} → {link.after:.2f}",
            {"member": link.sensor, "partner": link.other},
        )
        for link in links.itertuples()
    ]
    show("changed-links", chips or html.Span("No single link changed clearly."))


def fill_timeline(asked: Asked) -> None:
    sensors, windows = asked.results.sensors(), asked.results.timeline()
    split = format_times(sensors, [moment(sensors, asked.view.split)])
    figure = timeline(
        windows, asked.style, str(split[0]) if sensors.time_kind == "datetime" else split[0]
    )
    # The first window to raise an alarm holds the change, so a click splits at its middle.
    first, last = time_span(sensors)
    starts, ends = (
        np.array([parse_time(sensors, time) for time in times])
        for times in (windows.starts, windows.scores.index)
    )
    shares = np.clip(((starts + ends) / 2 - first) / (last - first), 0, 1)
    figure["layout"]["meta"] = {"splits": shares.round(3).tolist()}
    draw("timeline", figure)
    show("timeline-note", f"Each window against the first quarter of the time. {windows.summary}.")


def _fill_edges(asked: Asked, fit: PrecisionFit) -> None:
    edges = fit.edges().head(MOST_EDGES)
    names = {"partial_correlation": "partial ρ", "low": "from", "high": "to"}
    columns = {
        name: {"headerName": text, "minWidth": 62, **digits(".3f")} for name, text in names.items()
    }
    columns |= {name: {"flex": 2.4} for name in ("sensor", "other")}
    columns["partial_correlation"]["minWidth"] = 80
    shown: pd.DataFrame = edges[["sensor", "other", *names]]
    fill_table(
        "edges", shown, edges[["sensor", "other"]].to_numpy().tolist(), asked.chosen, columns
    )
