"""Arrays and DataFrames that are already in memory."""

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection
from corrset.readers.failures import reading
from corrset.readers.options import ReadOptions
from corrset.readers.series.combine import combine
from corrset.readers.series.layout import interpret
from corrset.readers.series.untimed import from_array
from corrset.readers.tables.table import Table


def as_collection(data: Any, **options: Any) -> Collection:
    """A Collection as it is, a 2-D array (one series a row), or a long or wide DataFrame.

    `options` are the fields of ReadOptions. An array is not copied.
    """
    chosen = ReadOptions.of(options)
    if isinstance(data, Collection):
        return data
    if isinstance(data, str | PathLike):
        from corrset.readers.read import read

        return read(data, **options)
    with reading("The data"):
        if isinstance(data, pd.DataFrame | pd.Series):
            table = Table.of(pd.DataFrame(data), "data", chosen.decimal)
            parts = interpret(table, chosen, in_memory=True)
        else:
            parts = [from_array(_as_array(data), chosen.layout)]
        return replace(combine(parts, chosen), name="data")


def _as_array(data: Any) -> Array:
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), np.nan, data.data)
    if isinstance(data, list | tuple) and data and all(np.ndim(row) == 1 for row in data):
        lengths = list(map(len, data))
        limits.PADDING.check(max(lengths) * len(data) - sum(lengths), "the rows")
        rows = np.full((len(data), max(lengths)), np.nan)
        for row, values in zip(rows, data, strict=True):
            row[: len(values)] = values
        return rows
    return data if isinstance(data, np.memmap) else np.asarray(data)
