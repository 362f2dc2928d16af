"""One link from nearer by: its two series lined up, and their correlation at each lag."""

import numpy as np
import pandas as pd

from corrset.collection import Collection, TimeKind
from corrset.plots.series import stacked
from corrset.plots.spec import Spec, spec
from corrset.plots.theme import PLAIN, Style

SECONDS_IN = {"d": 86_400, "h": 3_600, "min": 60, "s": 1, "ms": 1e-3}


def lag_unit(length: float, time_kind: TimeKind) -> tuple[str, float]:
    """The name and the size of the unit in which a length of time reads best."""
    if time_kind != "datetime":
        return "d" * (time_kind == "days"), 1.0
    return next((unit for unit in SECONDS_IN.items() if abs(length) >= 2 * unit[1]), ("ms", 1e-3))


def lag_text(lag: float, time_kind: TimeKind) -> str:
    name, size = lag_unit(lag, time_kind)
    return f"{float(f'{lag / size:.3g}'):g} {name}".strip()


def lined_up(
    collection: Collection,
    ids: list[str],
    lag: float,
    style: Style = PLAIN,
    between: tuple[float, float] | None = None,
) -> Spec:
    """Two series, the second moved back by the `lag` by which it follows the first."""
    figure = stacked(collection, collection.positions_of(ids).tolist(), style, between)
    if lag:
        for trace in (trace for trace in figure["data"] if trace["yaxis"] == "y2"):
            times = np.asarray(trace["x"])
            is_dated = times.dtype.kind == "M"
            trace["x"] = times - (np.timedelta64(round(lag * 1e6), "us") if is_dated else lag)
        way = "earlier" if lag > 0 else "later"
        moved = f", drawn {lag_text(abs(lag), collection.time_kind)} {way}"
        figure["layout"]["annotations"][1]["text"] += moved
    # The strip is low, so its two headings need a larger share of it than usual.
    layout = figure["layout"]
    for axis, heading, bottom in zip(
        ("yaxis", "yaxis2"), layout["annotations"], (0.56, 0), strict=True
    ):
        layout[axis] |= {"domain": [bottom, bottom + 0.4], "nticks": 3}
        heading["y"] = bottom + 0.39
    layout["xaxis"]["title"] = None
    layout["margin"] |= {"t": 12 * style.scale, "b": 32 * style.scale}
    return figure


def by_lag(correlations: pd.Series, lag: float, time_kind: TimeKind, style: Style = PLAIN) -> Spec:
    """The correlation at each lag, with a line at the link's own."""
    name, size = lag_unit(correlations.index.max(), time_kind)
    colours = style.colours
    curve = {
        "x": correlations.index.to_numpy() / size,
        "y": correlations.to_numpy(),
        "mode": "lines+markers",
        "line": {"color": colours.accent, "width": 1.5 * style.scale},
        "marker": {"size": 4 * style.scale},
        "hovertemplate": f"%{{x:.3~g}} {name}: %{{y:.2f}}<extra></extra>",
    }
    mark = {"type": "line", "x0": lag / size, "x1": lag / size, "yref": "paper", "y0": 0, "y1": 1}
    zero = {"zeroline": True, "zerolinecolor": colours.border, "automargin": True, "nticks": 6}
    return spec(
        [curve],
        style,
        (4, 8, 34, 40),
        xaxis=zero | {"title": {"text": f"lag, {name}".removesuffix(", ")}},
        yaxis=zero | {"title": {"text": "correlation"}},
        shapes=[mark | {"line": {"color": colours.highlight, "width": 1.5 * style.scale}}],
    )
