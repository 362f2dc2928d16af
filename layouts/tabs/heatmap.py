"""The heatmap beside a set, on the Groups tab."""

from dash import html

from ..parts import card, choice, graph, status


def heatmap_card() -> html.Div:
    note = html.P(id="heatmap-note", className="caption")
    matrices = choice(
        "matrix", {"partial": "Partial", "precision": "Precision", "correlation": "ρ"}
    )
    return card(
        "heatmap", "Direct links", graph("heatmap"), note, status("heatmap"), tools=matrices
    )
