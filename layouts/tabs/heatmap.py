"""The heatmap beside a set, on the Groups tab."""

from dash import html

from ..parts import card, choice, graph, status


def heatmap_card() -> html.Div:
    note = html.P(id="heatmap-note", className="caption")
    return card(
        "heatmap", "Direct links", graph("heatmap"), note, status("heatmap"), tools=matrix_choice()
    )


def matrix_choice() -> html.Div:
    return choice("matrix", {"partial": "Partial ρ", "precision": "Precision", "correlation": "ρ"})
