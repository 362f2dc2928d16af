"""A sparse precision matrix, as a heatmap and as a graph."""

from collections.abc import Collection as Among
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corrset.collection import Array
from corrset.plots.placing import block_order, node_positions
from corrset.plots.spec import Spec, as_figure, labels, plain, spec
from corrset.plots.theme import PLAIN, Style, translucent
from corrset.sde.results import PrecisionFit

if TYPE_CHECKING:
    import plotly.graph_objects as go

MATRICES = {
    "partial": "partial_correlation",
    "precision": "precision",
    "correlation": "correlation",
}
MOST_LABELS = 40
MOST_HOVERED = 120
MOST_LINKS_DRAWN = 1500
THICKNESSES = 6


def heatmap_figure(fit: PrecisionFit) -> "go.Figure":
    return as_figure(heatmap(fit), f"Partial correlations: {fit.summary}")


def heatmap(
    fit: PrecisionFit,
    style: Style = PLAIN,
    matrix: str = "partial",
    chosen: tuple[str | None, ...] = (),
) -> Spec:
    """One of the fit's MATRICES, ordered so that blocks show, with exact zeros blank."""
    # The order follows the densest network, so that it holds still along the penalty path.
    order = block_order(fit.preview(0).partial_correlation.to_numpy())
    values = getattr(fit, MATRICES[matrix]).to_numpy()[np.ix_(order, order)]
    ids, colours = list(fit.sensors[order]), style.colours
    count = len(ids)
    diagonal = np.eye(count, dtype=bool)
    reach = float(np.abs(values[~diagonal]).max(initial=0)) or 1.0
    blank = (values == 0) | (diagonal & (matrix != "precision"))
    shades = [colours.negative, colours.surface, colours.positive]
    cells: Spec = {
        "type": "heatmap",
        "z": np.where(blank, np.nan, values),
        "zmin": -reach,
        "zmax": reach,
        "colorscale": list(zip((0, 0.5, 1), shades, strict=True)),
        "colorbar": {
            "thickness": 8,
            "ypad": 0,
            "outlinewidth": 0,
            "xpad": 4,
            "tickformat": ".2~g",
        },
        "hoverongaps": True,
        "hoverinfo": "z",
        "meta": {"ids": ids},
    }
    if count <= MOST_HOVERED:
        names = [plain(id_) for id_ in ids]
        cells["hoverinfo"] = "text"
        cells["hovertext"] = [
            [f"{one}<br>{other}<br>{value:.3g}" for other, value in zip(names, row, strict=True)]
            for one, row in zip(names, values, strict=True)
        ]
    # Integer positions, because plotly merges equal labels and reads "10" as a number.
    ticks = range(0, count, -(-count // MOST_LABELS))
    axis = {
        "tickvals": list(ticks),
        "ticktext": labels(ids)[:: ticks.step],
        "tickfont": {
            "size": (10 if count <= 24 else 8)
            * (1.2 if style.present else 1)
            * (1.3 if style.wide else 1)
        },
        "showgrid": False,
        "automargin": True,
    }
    whole = [-0.5, count - 0.5]
    frame = {"type": "rect", "x0": whole[0], "x1": whole[1], "y0": whole[0], "y1": whole[1]}
    quiet = {"line": {"color": colours.border, "width": 1}}
    shapes = [frame | quiet, frame | quiet | {"type": "line"}]
    for side, id_ in zip("yx", chosen, strict=False):
        if id_ in ids:
            band = {f"{side}0": ids.index(id_) - 0.5, f"{side}1": ids.index(id_) + 0.5}
            shapes.append(frame | band | {"line": {"color": colours.highlight, "width": 1.5}})
    return spec(
        [cells],
        style,
        (6, 2, 8, 8),
        xaxis=axis | {"range": whole, "tickangle": -90},
        yaxis=axis | {"range": whole[::-1]},
        shapes=shapes,
    )


def graph(
    fit: PrecisionFit,
    style: Style = PLAIN,
    chosen: tuple[str | None, ...] = (),
    alarmed: Among[str] = (),
) -> Spec:
    """Sensors as dots and links as lines, thicker when stronger. Dots stay put along the path."""
    best = fit.path.loc[fit.path["bic"].abs().idxmin()]
    places = node_positions(fit.preview(best.penalty).partial_correlation.to_numpy())
    ids, colours = list(fit.sensors), style.colours
    edges = fit.edges().head(MOST_LINKS_DRAWN)
    ends = places[[fit.sensors.get_indexer(edges[end]) for end in ("sensor", "other")], :]
    traces = _links(edges, ends, style)
    picked = (edges["sensor"].isin(chosen) & edges["other"].isin(chosen)).to_numpy()
    glow = {"color": translucent(colours.highlight, 0.4), "width": 12 * style.scale}
    traces.insert(0, _segments(ends[:, picked], glow))
    middles = {
        "x": ends.mean(axis=0)[:, 0],
        "y": ends.mean(axis=0)[:, 1],
        "mode": "markers",
        "marker": {"size": 12, "opacity": 0},
        "hoverinfo": "text",
        "hovertext": [
            f"{plain(edge.sensor)}<br>{plain(edge.other)}<br>{edge.partial_correlation:.3f}"
            for edge in edges.itertuples()
        ],
        "meta": {"pairs": edges[["sensor", "other"]].to_numpy().tolist()},
    }
    fills = [
        colours.bad if id_ in alarmed else colours.highlight if id_ in chosen else colours.text
        for id_ in ids
    ]
    sizes = [(14 if fill != colours.text else 9) * style.scale for fill in fills]
    dots = {
        "x": places[:, 0],
        "y": places[:, 1],
        "mode": "markers+text" if len(ids) <= MOST_LABELS else "markers",
        "marker": {"color": fills, "size": sizes, "opacity": 1, "line": {"color": colours.surface}},
        "text": labels(ids),
        "textposition": "top center",
        "textfont": {
            "color": colours.text,
            "size": 10 * style.scale,
            "shadow": ", ".join([f"0 0 3px {colours.surface}"] * 4),
        },
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": [plain(id_) for id_ in ids],
        "meta": {"ids": ids, "stride": 1},
    }
    hidden = {"visible": False, "range": [-1.06, 1.06]}
    return spec(
        [*traces, middles, dots],
        style,
        (14, 60, 4, 60),
        xaxis=hidden,
        yaxis=hidden,
        showlegend=False,
    )


def _links(edges: pd.DataFrame, ends: Array, style: Style) -> list[Spec]:
    """A trace has one width and colour, so links are sorted into a few of each."""
    strengths = edges["partial_correlation"].to_numpy()
    levels = np.sign(strengths) * np.ceil(
        np.abs(strengths) / np.abs(strengths).max(initial=1e-9) * THICKNESSES
    )
    traces = []
    for level in sorted(set(levels), key=abs):
        colour = style.colours.positive if level > 0 else style.colours.negative
        line = {
            "color": translucent(colour, 0.15 + 0.7 * abs(level) / THICKNESSES),
            "width": 0.75 * abs(level) * style.scale,
        }
        traces.append(_segments(ends[:, levels == level], line))
    return traces


def _segments(ends: Array, line: Spec) -> Spec:
    """`ends` has the shape (2, links, 2): either end's x and y."""
    x, y = np.pad(ends, ((0, 1), (0, 0), (0, 0)), constant_values=np.nan).T.reshape(2, -1)
    return {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}
