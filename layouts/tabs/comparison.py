"""The chips under the Groups tab's headline that change how the series are compared."""

from dash import html

from ..parts import box, button, panel, when

UNFOLDED = {"dataset.axis": ["time", "sample"]}


def comparison_chips() -> list[html.Div]:
    search = button(
        "Search this time range",
        "step",
        "Find what moves together within the range on show",
        action="searchRange",
    )
    return [
        when(UNFOLDED, when("zoom", box("chips", search))),
        panel("comparing", "chips", html.Span(id="comparing", className="chips")),
        panel("remedies", "chips", html.Span(id="remedies", className="chips")),
    ]
