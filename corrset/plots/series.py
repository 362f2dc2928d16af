"""Single series as they were read: a few above one another."""

from collections.abc import Sequence

import numpy as np

from corrset.collection import Array, Collection, Prepared
from corrset.plots.set_aside import marks_on_readings
from corrset.plots.spec import Spec, label, spec
from corrset.plots.theme import PLAIN, Style
from corrset.plots.thinning import thinned
from corrset.prepare.cleaning.outliers import ALL_TIME
from corrset.readers.clock import format_times

MOST_POINTS = 1200
MOST_DOTS = 400


def stacked(
    collection: Collection,
    positions: Sequence[int],
    style: Style = PLAIN,
    between: tuple[float, float] | None = None,
) -> Spec:
    """Each series in a strip of its own on a shared time axis, at its own time stamps."""
    colours = style.colours
    paints = (colours.highlight, colours.good) if len(positions) <= 2 else (colours.accent,)
    traces, axes, names = [], {}, []
    height = 1 / len(positions)
    for place, position in enumerate(positions):
        x, y = _as_read(collection, position, between)
        colour, axis = paints[place % len(paints)], f"{place + 1}" if place else ""
        stamped = collection.readings is not None and len(x) <= MOST_DOTS
        mode = (
            "markers" if collection.time_kind == "days" else "lines+markers" if stamped else "lines"
        )
        look = {
            "line": {"color": colour, "width": 1.3 * style.scale},
            "marker": {"size": 3 * style.scale},
        }
        traces.append(
            {"x": x, "y": y, "yaxis": f"y{axis}", "mode": mode, "hoverinfo": "x+y", **look}
        )
        marks = marks_on_readings(collection, position, between or ALL_TIME, style)
        traces += [mark | {"yaxis": f"y{axis}"} for mark in marks]
        top = 1 - place * height - min(0.07, height / 4)
        domain = [max(1 - (place + 1) * height, 0) + 0.01, top]
        axes[f"yaxis{axis}"] = {
            "domain": domain,
            "nticks": 5 if len(positions) <= 2 else 3,
            **value_axis(collection),
        }
        names.append(heading(label(collection.ids[position]), top, style))
    bottom = {"anchor": traces[-1]["yaxis"], "title": {"text": _time_name(collection)}}
    return spec(
        traces,
        style,
        (4, 8, 52, 52),
        xaxis=bottom | {"exponentformat": "none"},
        annotations=names if len(positions) > 1 else [],
        showlegend=False,
        **axes,
    )


def _as_read(
    collection: Collection, position: int, between: tuple[float, float] | None
) -> tuple[Array, Array]:
    if (readings := collection.readings) is not None:
        times, values = (
            readings.times[readings.span(position)],
            readings.values[readings.span(position)],
        )
    else:
        assert collection.rows is not None
        values = np.asarray(collection.rows[position], dtype=float)
        known = collection.preparation if isinstance(collection, Prepared) else None
        times = known.axis if known else np.arange(len(values), dtype=float)
    shown = np.isfinite(values)
    if between:
        shown &= (times >= between[0]) & (times <= between[1])
    times, values = thinned(times[shown], values[shown], MOST_POINTS)
    return (times if _time_name(collection) == "phase" else format_times(collection, times)), values


def _time_name(collection: Collection) -> str:
    if collection.readings is not None:
        return "day" if collection.time_kind == "days" else "time"
    return collection.preparation.axis_kind if isinstance(collection, Prepared) else "sample"


def value_axis(collection: Collection) -> Spec:
    """Brighter is up, so magnitudes run downwards."""
    magnitudes = collection.quantity == "magnitude" and collection.readings is not None
    return {"autorange": "reversed" if magnitudes else True}


def heading(text: str, top: float, style: Style) -> Spec:
    place = {
        "xref": "paper",
        "yref": "paper",
        "x": 0,
        "y": top,
        "xanchor": "left",
        "yanchor": "bottom",
    }
    return {"text": text, "showarrow": False, "font": {"color": style.colours.text}, **place}
