"""The Export menu's files. Pictures are made in the browser, and links are the view itself."""

from dash import set_props

from corrset.errors import CorrsetError
from corrset.exports import code
from corrset.exports.report import report
from corrset.exports.tables import csv_text
from corrset.plots.changes import scores, timeline
from corrset.plots.curves import curves
from corrset.plots.frontier import frontier
from corrset.plots.network import graph, heatmap
from corrset.readers.clock import time_text
from corrset.readers.report import describe
from corrset.subset import time_span

from .panels import Asked, Panels

# Excel takes a CSV for UTF-8 only behind this mark.
BYTE_ORDER_MARK = "\ufeff"


def register(panels: Panels) -> None:
    panels.add("export", export, None, leads=True)


def export(asked: Asked) -> None:
    results, view = asked.results, asked.view
    match asked.detail:
        case "members":
            name, text = (
                "members.csv",
                BYTE_ORDER_MARK + csv_text(results.found_so_far().to_frame()),
            )
        case "edges":
            name, text = "links.csv", BYTE_ORDER_MARK + csv_text(results.fit().edges())
        case "python":
            name, text = "view.py", code.python(results.source, view, _fitted(asked))
        case "command":
            if view.tab == "network" and view.sensors == "set":
                raise CorrsetError(
                    "No command fits the current set alone. Export the Python instead."
                )
            name, text = "view.sh", code.command(results.source, view, _fitted(asked))
        case "report":
            name, text = (
                "report.html",
                (_network_report if view.tab == "network" else _groups_report)(asked),
            )
        case _:
            raise CorrsetError("There is no such export.")
    set_props("download", {"data": {"filename": f"corrset-{name}", "content": text}})


def _fitted(asked: Asked) -> code.Fitted | None:
    if asked.view.tab != "network":
        return None
    results = asked.results
    sensors = results.sensors()
    first, last = time_span(sensors)
    penalty = None if asked.view.sparsity is None else float(results.fit().penalty)
    return code.Fitted(
        *results.times(), time_text(sensors, first), time_text(sensors, last + 1), penalty
    )


def _groups_report(asked: Asked) -> str:
    results, view, style = asked.results, asked.view, asked.style
    found = results.found()
    chance = results.chance(found)
    figures = {
        "Members and their mean": curves(found, style, asked.chosen),
        "Best possible ρ for each k": frontier(
            results.frontier(), style, view.k, view.theta, chance
        ),
    }
    notes = [*describe(found.collection), *map(str, found.collection.notes)]
    try:
        if len(found):
            fit = results.set_fit(found)
            figures[f"Direct links among {len(fit.sensors)} members"] = heatmap(
                fit, style, view.matrix
            )
    except CorrsetError as error:
        notes.append(f"No precision matrix: {error}")
    if chance:
        notes.append(chance.summary)
    script = code.python(results.source, view)
    tables = {"Members": found.to_frame()}
    return report(results.source.name, [found.summary], figures, tables, notes, script, view.theme)


def _network_report(asked: Asked) -> str:
    results, view, style = asked.results, asked.view, asked.style
    fit, collection = results.fit(), results.collection()
    headlines, tables = [fit.summary], {"Links, with 95% intervals": fit.edges()}
    figures = {"Graph": graph(fit, style), "Heatmap": heatmap(fit, style, view.matrix)}
    if view.compare:
        changes = results.changes()
        headlines.append(changes.summary)
        figures["Which sensors changed"] = scores(changes, style)
        figures["Change over time"] = timeline(results.timeline(), style)
    notes = [*describe(collection), *collection.notes, *fit.notes]
    script = code.python(results.source, view, _fitted(asked))
    return report(results.source.name, headlines, figures, tables, notes, script, view.theme)
