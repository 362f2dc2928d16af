"""The Atlas tab: every series as a dot, with the clusters, the current set and the oddest."""

from dash import dcc, html

from corrset import limits
from corrset.atlas.columns import MAP

from ..parts import (
    attributes,
    box,
    button,
    card,
    choice,
    control,
    graph,
    headline,
    panel,
    slider,
    status,
    text_box,
    when,
)
from ..sheet import filter_buttons
from ..tab import Tab, file_row, picture_row, report_rows
from .groups import THETA_MARKS


def tab() -> Tab:
    steps = box(
        "tools",
        button("Coarser", title="Fewer, larger clusters", action="coarser"),
        button("Finer", title="More, smaller clusters", action="finer"),
    )
    clusters = card(
        "clusters",
        "Clusters",
        html.Div(id="clusters"),
        status("clusters"),
        tools=steps,
        kind="clusters",
    )
    oddest = card(
        "oddest",
        "The oddest",
        html.Div(id="oddest"),
        status("oddest"),
        kind="oddest",
    )
    beside = box("beside", card("core", "The set", graph("atlas-curves")), oddest)
    main = [_headline(), box("first-screen", box("pair map-left", _map(), beside))]
    exports = [
        file_row("Every series", CSV="series.csv"),
        picture_row("Map", "map"),
        *report_rows(),
    ]
    return Tab("atlas", "Atlas", [_query(), clusters], main, exports)


def _query() -> html.Div:
    k = text_box("atlas-k", "number", label="k", low=2, high=limits.SET_SIZE.maximum, whole=True)
    theta = text_box("atlas-theta", "number", label="θ", low=-1, high=1)
    theta_slider = slider("atlas-theta", 0, 4, 0.05, marks=THETA_MARKS)
    return box(
        "card query",
        control("k", "series in the set", k, slider("atlas-k", 2, 200, 1)),
        control("θ", "least correlation", theta, theta_slider),
    )


def _headline() -> html.Div:
    return headline(
        "core",
        "atlas-headline",
        panel("core", "chips", html.Span(id="atlas-next-steps", className="chips")),
        html.Span(id="atlas-constraints", className="chips"),
        filter_buttons(),
    )


def _map() -> html.Div:
    def column(field: str, name: str) -> html.Div:
        options = dcc.Dropdown(id=field, clearable=False, searchable=False)
        return box("column", html.Span(name), options, role="group", **attributes(aria_label=name))

    to_map = button("Map", "choice", "Back to the map", set={"across": MAP[0], "up": MAP[1]})
    columns = box(
        "columns",
        when("dataset.metadata", to_map, column("across", "x"), column("up", "y")),
        column("colour", "colour"),
    )
    pointed = panel("pointed", "pointed", html.Div(id="pointed-curve"))
    return card(
        "map",
        html.Span("Every series", id="map-title"),
        columns,
        graph("map"),
        html.P(id="map-caption", className="caption"),
        pointed,
        status("map"),
        tools=choice("drag", {"lasso": "Lasso", "zoom": "Zoom"}),
        kind="map",
    )
