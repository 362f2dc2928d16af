"""Whatever a caller passes as data: paths, or frames and arrays that are already in memory."""

import os
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection
from corrset.readers.failures import reading
from corrset.readers.files.labelled import from_xarray
from corrset.readers.folder import add_catalog, read_files
from corrset.readers.options import ReadOptions
from corrset.readers.series.combine import combine
from corrset.readers.series.layout import interpret
from corrset.readers.series.untimed import from_array
from corrset.readers.tables.table import Table


def as_collection(data: Any, catalog: Any = None, **options: Any) -> Collection:
    """What `corrset.read` gives. A Collection is returned as it is, and an array is not copied."""
    chosen = ReadOptions.of(options)
    paths = data if isinstance(data, list | tuple) else [data]
    if paths and all(isinstance(path, str | os.PathLike) for path in paths):
        return read_files(paths, catalog, chosen)
    if not isinstance(data, Collection):
        with reading("The data"):
            if type(data).__module__.startswith("xarray"):
                table = from_xarray(data, "data", chosen)
            else:
                table = as_table(data, chosen)
            parts = (
                [from_array(_array(data), chosen.layout)]
                if table is None
                else interpret(table, chosen, in_memory=True)
            )
            data = replace(combine(parts, chosen), name="data")
    return data if catalog is None else add_catalog(data, catalog, chosen)


def as_table(data: Any, options: ReadOptions) -> Table | None:
    if not isinstance(data, pd.DataFrame | pd.Series):
        frame = nw.from_native(data, pass_through=True, allow_series=True)
        frame = frame.to_frame() if isinstance(frame, nw.Series) else frame
        if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
            return None
        data = frame.lazy().collect().to_arrow().to_pandas(integer_object_nulls=True)
    return Table.of(pd.DataFrame(data), "data", options.decimal)


def _array(data: Any) -> Array:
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
