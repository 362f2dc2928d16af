"""A series in a few words and a small curve, for lists and galleries."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from corrset.collection import Array, Collection, Prepared
from corrset.plots.miniatures import outline
from corrset.plots.theme import Style
from corrset.search.similarity.levels import unit_rows

from .markup import offer

MOST_KINDS = 40
SAMPLE_ROWS = 10_000


def kind_column(collection: Collection) -> str | None:
    """The column that sorts series into kinds: "class", or else the first with a few labels."""
    metadata = collection.metadata
    if "class" in metadata:
        return "class"
    sample = metadata.iloc[:: 1 + len(metadata) // SAMPLE_ROWS]
    labels = (name for name, cells in sample.items() if cells.dtype.kind == "O")
    few = min(MOST_KINDS, len(collection) // 2)
    return next((str(name) for name in labels if 1 < sample[name].nunique() <= few), None)


def kinds_of(collection: Collection, positions: Array) -> pd.Series:
    """By position, the kind of each series that has one."""
    if (column := kind_column(collection)) is None:
        return pd.Series(dtype="str")
    kinds = collection.metadata[column].iloc[positions].set_axis(positions).dropna().astype("str")
    # A bare code, such as 2, would read as a count.
    return kinds.mask(kinds.str.fullmatch(r"[-\d.]+|."), f"{column} " + kinds)


def shares(kinds: pd.Series, count: int) -> list[str]:
    """The share of each kind among `count` series, commonest first. Only all of them is 100%."""
    percents = 100 * kinds.value_counts() // count
    return [f"{percent}% {kind}" for kind, percent in percents[percents > 0].items()]


def curve(collection: Prepared, position: int, style: Style) -> html.Img:
    shape = unit_rows(collection.rows, np.array([position]))
    return html.Img(src=outline(shape, style) if np.nan_to_num(shape).any() else None, alt="")


def opening(content: Any, id_: str, kind: str) -> html.Button:
    """A button that opens a series in the sheet."""
    return offer(content, {"member": id_, "sheet": "series"}, className=kind, title=id_)
