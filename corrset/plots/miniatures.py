"""Pictures too small for axes, as SVG data URLs. They cost the browser far less than a plot."""

from urllib.parse import quote

import numpy as np

from corrset.collection import Array
from corrset.plots.theme import Style
from corrset.plots.thinning import mean_shape, thinned

POINTS = 100
BARS = 48


def outline(shapes: Array, style: Style) -> str:
    """The mean of a set's curves, over the band that they fill."""
    shapes = shapes[:, ~np.isnan(shapes).all(axis=0)]
    low, high = np.nanmin(shapes), np.nanmax(shapes)
    x = np.linspace(0, 100, shapes.shape[1])

    def points(y: Array, direction: int = 1) -> str:
        xs, ys = thinned(x, 96 - 92 * (y - low) / (high - low), POINTS)
        return " ".join(
            f"{a:.1f},{b:.1f}" for a, b in zip(xs[::direction], ys[::direction], strict=True)
        )

    colour = style.colours.accent
    band = f"{points(np.nanmax(shapes, axis=0))} {points(np.nanmin(shapes, axis=0), -1)}"
    return _picture(
        f'<polygon points="{band}" fill="{colour}" opacity=".22"/>'
        f'<polyline points="{points(mean_shape(shapes))}" fill="none" stroke="{colour}" '
        f'stroke-width="{1.5 * style.scale}" vector-effect="non-scaling-stroke"/>'
    )


def bucket_bars(sizes: Array, style: Style) -> str:
    """The largest buckets as bars; `sizes` are in descending order."""
    heights, width = 100 * sizes[:BARS] / sizes.max(initial=1), 100 / BARS
    bars = "".join(
        f"M{(place + 0.5) * width:.1f} 100v-{max(height, 3):.1f}"
        for place, height in enumerate(heights)
    )
    return _picture(
        f'<path d="{bars}" stroke="{style.colours.accent}" stroke-width="{0.75 * width:.2f}"/>'
    )


def _picture(shapes: str) -> str:
    root = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" preserveAspectRatio="none">'
    )
    return "data:image/svg+xml," + quote(f"{root}{shapes}</svg>", safe=" ,=/:")
