"""Which sensors changed, and when."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corrset.plots.spec import Spec, as_figure, label, spec
from corrset.plots.theme import PLAIN, SERIES_COLOURS, Style
from corrset.sde.compare.results import Changes, ChangeTimeline

if TYPE_CHECKING:
    import plotly.graph_objects as go

SENSORS_SHOWN = 12
NAMED_IN_TIMELINE = 3


def changes_figure(changes: Changes) -> "go.Figure":
    return as_figure(scores(changes), changes.summary)


def timeline_figure(windows: ChangeTimeline) -> "go.Figure":
    return as_figure(timeline(windows), windows.summary)


def scores(changes: Changes, style: Style = PLAIN) -> Spec:
    """The highest change scores as bars, against the threshold of an alarm."""
    top, colours = changes.scores.head(SENSORS_SHOWN), style.colours
    places = list(range(len(top)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": top.to_numpy(),
        "y": places,
        "marker": {
            "color": [
                colours.bad if score > changes.threshold else colours.accent for score in top
            ],
            "line": {"width": 0},
        },
        "hoverinfo": "x",
        "meta": {"ids": list(top.index), "stride": 1},
    }
    names = {"tickvals": places, "ticktext": [label(name) for name in top.index]}
    return spec(
        [bars],
        style,
        (18, 12, 36, 8),
        xaxis={"title": {"text": "change score"}, "fixedrange": True},
        yaxis=names
        | {"autorange": "reversed", "automargin": True, "fixedrange": True, "ticklabelstandoff": 6},
        shapes=[_rule("x", changes.threshold, "alarm", colours.text)],
    )


def timeline(windows: ChangeTimeline, style: Style = PLAIN, split: Any = None) -> Spec:
    """Every sensor's score at the end of each window; those that raise alarms are named."""
    table, colours = windows.scores, style.colours
    ends = table.index
    x = (ends.tz_localize(None) if isinstance(ends, pd.DatetimeIndex) else ends).to_numpy()
    peaks = table.max().nlargest(NAMED_IN_TIMELINE)
    named = list(peaks.index[peaks > windows.threshold])
    others = table.drop(columns=named).to_numpy().T
    traces: list[Spec] = [
        {
            "x": np.tile(np.append(x, x[-1:]), len(others)),
            "y": np.pad(others, ((0, 0), (0, 1)), constant_values=np.nan).ravel(),
            "name": "other sensors" if named else "all sensors",
            "mode": "lines",
            "line": {"color": colours.muted, "width": style.scale},
            "opacity": 0.4,
            "hoverinfo": "none",
        }
    ]
    traces += [
        {
            "x": x,
            "y": table[name].to_numpy(),
            "name": label(name),
            "mode": "lines",
            "line": {"color": colour, "width": 2.2 * style.scale},
            "hoverinfo": "x+y",
        }
        for name, colour in zip(named, SERIES_COLOURS, strict=False)
    ]
    rules = [_rule("y", windows.threshold, "alarm", colours.text)]
    if split is not None:
        rules.append(_rule("x", split, "split", colours.accent))
    return spec(
        traces,
        style,
        (36, 12, 48, 48),
        xaxis={"title": {"text": "end of the window"}},
        yaxis={"title": {"text": "change score"}, "rangemode": "tozero"},
        shapes=rules,
        showlegend=True,
        hoverdistance=-1,
        legend={"y": 1.05},
    )


def _rule(axis: str, at: Any, words: str, colour: str) -> Spec:
    """A labelled dotted line across the plot, at a value of one axis."""
    across = "y" if axis == "x" else "x"
    place = {"textposition": "end", "textangle": 0, "yanchor": "bottom", "padding": 1}
    if axis == "y":
        place |= {"textposition": "start", "xanchor": "left"}
    return {
        "type": "line",
        **{
            f"{axis}0": at,
            f"{axis}1": at,
            f"{across}0": 0,
            f"{across}1": 1,
            f"{across}ref": "paper",
        },
        "line": {"color": colour, "width": 1.2, "dash": "dot"},
        "label": {"text": words, "font": {"color": colour}, **place},
    }
