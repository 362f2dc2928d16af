"""The Network tab: the sensors' direct links."""

from dash import dcc, html

from ..parts import box, button, card, choice, control, graph, headline, slider, status, table
from ..tab import Tab, file_row, picture_row, report_rows
from . import changes
from .heatmap import matrix_choice

PICTURES = {"Graph": "graph", "Heatmap": "matrix", "Two series": "pair"}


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
    return box(
        "card query",
        choice("sensors", {"all": "All series", "set": "The current set"}),
        control(
            "Links",
            "fewer to more",
            button("best fit", "choice tag", "The choice of BIC", set={"sparsity": None}),
            slider("sparsity", 0, 1, 1),
        ),
        control("Time", "range to fit", None, span, html.P(id="span-text", className="caption")),
        button("Remove the daily cycle", toggle="remove_daily_cycle"),
    )


def _links() -> list[html.Div]:
    keys = [html.Span("together", className="key"), html.Span("opposed", className="key negative")]
    network = card("network", "Graph", graph("graph"), tools=html.Span(keys, className="aside"))
    heatmap = card("network", "Heatmap", graph("matrix"), tools=matrix_choice())
    edges = card("network", "Links, with 95% intervals", table("edges", "No links found"))
    title = html.Span("Two series", id="pair-title")
    pair = card("pair", title, graph("pair"), status("pair"), kind="chosen")
    return [
        headline("network", "network-headline", html.Span(id="network-note")),
        box("first-screen", box("pair", network, heatmap)),
        box("pair wide-left second-screen", edges, pair),
    ]
