"""The Network tab: the sensors' direct links."""

from dash import dcc, html

from ..parts import (
    box,
    button,
    card,
    choice,
    control,
    graph,
    headline,
    slider,
    status,
    table,
    text_box,
    when,
)
from ..tab import Tab, file_row, picture_row, report_rows
from . import changes

PICTURES = {
    "Graph": "graph",
    "Heatmap": "matrix",
    "Two series": "pair",
    "Correlation by lag": "by-lag",
}
MATRICES = {"partial": "Partial", "precision": "Precision", "model": "Model", "correlation": "ρ"}


def tab() -> Tab:
    notes = card("network", "How well the model fits", html.Ul(id="fit-notes"), kind="notes")
    pictures = [picture_row(text, name) for text, name in PICTURES.items()]
    return Tab(
        "network",
        "Network",
        sidebar=[_fitting(), changes.controls(), notes],
        main=[changes.results(), *_links()],
        exports=[file_row("Links", CSV="links.csv"), *pictures, changes.exports(), *report_rows()],
    )


def _fitting() -> html.Div:
    span = dcc.RangeSlider(
        0, 1, 0.001, value=[0, 1], marks=None, id="span", allow_direct_input=False
    )
    ends = [
        html.Span("from", className="caption"),
        text_box("start_at", "end-time"),
        html.Span("up to", className="caption"),
        text_box("end_at", "end-time"),
    ]
    return box(
        "card query",
        choice("sensors", {"all": "All series", "set": "The current set"}),
        control(
            "Links",
            "fewer to more",
            button("best fit", "choice tag", "The choice of BIC", set={"sparsity": None}),
            slider("sparsity", 0, 1, 1),
            html.P(id="penalty-text", className="caption"),
        ),
        when(
            {"fitsShapes": [None, False]},
            control("Time", "range to fit", None, span, box("ends", *ends)),
        ),
        when("fitsDates", button("Remove the daily cycle", toggle="remove_daily_cycle")),
    )


def _links() -> list[html.Div]:
    kinds = {"together": "key", "opposed": "key negative", "delay": "key arrow"}
    keys = html.Span(
        [html.Span(text, className=kind) for text, kind in kinds.items()], className="aside"
    )
    network = card("network", "Graph", graph("graph"), tools=keys)
    below = html.P(id="matrix-note", className="caption"), status("matrix")
    matrices = choice("sensor_matrix", MATRICES)
    heatmap = card("matrix", "Heatmap", graph("matrix"), *below, tools=matrices)
    title = html.Span("Two series", id="pair-title")
    plots = box("pair", graph("pair"), graph("by-lag"))
    return [
        headline("network", "network-headline", html.Span(id="network-note")),
        # It holds nothing: the style sheet makes room for the chosen series while it applies.
        when("member"),
        box("first-screen", box("pair", network, heatmap)),
        card("pair", title, plots, status("pair"), kind="chosen"),
        card(
            "network",
            "Links: their partial and model correlations",
            table("edges", "No links found"),
            kind="links",
        ),
    ]
