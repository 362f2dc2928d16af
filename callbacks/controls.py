"""Hands the controls' events to the scripts in assets/, which change the view."""

import json

from dash import ALL, Dash, Input, State

from corrset import limits
from corrset.view import View

from .panels import Panels, in_browser

CONTROLS = (
    "k",
    "theta",
    "m",
    "k-box",
    "theta-box",
    "m-box",
    "method",
    "source",
    "sparsity",
    "span",
    "split",
)
CLICKABLE = ("curves", "heatmap", "frontier", "graph", "matrix", "scores", "timeline")
RANGES = {
    "k": {"minimum": 2, "maximum": limits.SET_SIZE.maximum, "whole": True},
    "theta": {"minimum": -1, "maximum": 1, "whole": False},
    "m": {"minimum": 1, "maximum": limits.HASH_COUNT.maximum, "whole": True},
}


def register(app: Dash, panels: Panels) -> None:
    for control in CONTROLS:
        in_browser(app, f"Controls.hear('{control}', value)", Input(control, "value"))
    for graph in CLICKABLE:
        in_browser(app, f"Chosen.click('{graph}', value)", Input(graph, "clickData"))
    for table in ("members", "edges"):
        in_browser(app, "Chosen.cell(value)", Input(table, "cellClicked"))
        in_browser(app, f"Chosen.reveal('{table}')", Input(table, "selectedRows"))
    in_browser(app, "Chosen.point(value)", Input("curves", "hoverData"))
    in_browser(app, "Chosen.zoom(value)", Input("curves", "relayoutData"))
    in_browser(
        app,
        "Controls.apply(dash_clientside.callback_context.states_list[0])",
        Input("apply", "n_clicks"),
        State({"group": ALL, "option": ALL}, "value"),
    )
    start = (
        f"Controls.ranges = {json.dumps(RANGES)}; Panels.start({json.dumps(panels.described)}); "
        f"View.start({View().model_dump_json()})"
    )
    in_browser(app, start, Input("page", "id"), at_start=True)
