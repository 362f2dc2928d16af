"""The Network view: the sensors' direct links, and how they change."""

from dash import dcc, html

from .parts import (
    box,
    button,
    card,
    choice,
    control,
    graph,
    matrix_choice,
    panel,
    slider,
    status,
    table,
)

STEP = 0.001


def network_view() -> html.Div:
    notes = card("network", "How well the model fits", html.Ul(id="fit-notes"), kind="notes")
    return box(
        "view network",
        html.Aside([_fitting(), _comparing(), notes]),
        html.Main([_changes(), *_links()]),
    )


def _fitting() -> html.Div:
    span = dcc.RangeSlider(
        0, 1, STEP, value=[0, 1], marks=None, id="span", allow_direct_input=False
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


def _comparing() -> html.Div:
    split = slider("split", 0, 1, STEP, updatemode="mouseup", included=False)
    return box(
        "card query",
        button("Compare before and after", toggle="compare"),
        box(
            "when-comparing",
            control(
                "Split", "the time at", None, split, html.P(id="split-text", className="caption")
            ),
        ),
    )


def _links() -> list[html.Div]:
    headline = box(
        "headline",
        panel("network", "", html.H1(id="network-headline")),
        box("subline", status("network"), html.Span(id="network-note")),
    )
    network = card(
        "network",
        "Graph",
        graph("graph"),
        tools=html.Span(
            [
                html.Span("together", className="key"),
                html.Span("opposed", className="key negative"),
            ],
            className="aside",
        ),
    )
    heatmap = card("network", "Heatmap", graph("matrix"), tools=matrix_choice())
    edges = card("network", "Links, with 95% intervals", table("edges", "No links found"))
    pair = card("pair", html.Span("Two series", id="pair-title"), graph("pair"), status("pair"))
    return [
        box("first-screen", headline, box("pair", network, heatmap)),
        box("pair wide-left second-screen", edges, pair),
    ]


def _changes() -> html.Div:
    headline = box(
        "headline",
        panel("changes", "", html.H1(id="changes-headline")),
        box("subline", status("changes"), html.Span(id="changed-links", className="chips")),
    )
    timeline = card(
        "timeline",
        "Change over time",
        graph("timeline"),
        html.P(id="timeline-note", className="caption"),
        status("timeline"),
        tools=html.Span("Click to split there", className="aside"),
    )
    scores = card("changes", "Which sensors changed", graph("scores"))
    return box("when-comparing changes", headline, box("pair wide-left", timeline, scores))
