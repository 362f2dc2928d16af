"""Arrays and DataFrames that are already in memory."""

from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Collection, Readings
from corrset.errors import CorrsetError
from corrset.readers.clock import EPOCH, SECOND
from corrset.readers.options import ReadOptions


def as_collection(data: Any, **options: Any) -> Collection:
    """A Collection as it is, a 2-D array (one series a row), or a long or wide DataFrame."""
    chosen = ReadOptions.of(options)
    if isinstance(data, Collection):
        return data
    if isinstance(data, pd.DataFrame):
        return _from_frame(data, chosen)
    rows = np.asanyarray(data)
    if rows.ndim != 2 or rows.dtype.kind not in "fiub":
        raise CorrsetError("Expected a 2-D array of numbers, one series a row.")
    ids = pd.RangeIndex(len(rows)).astype(str)
    return Collection(ids, rows, metadata=pd.DataFrame(index=range(len(rows))))


def _from_frame(frame: pd.DataFrame, options: ReadOptions) -> Collection:
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.rename_axis(frame.index.name or "time").reset_index()

    def column(given: str | None, *names: str) -> Any:
        return given or next((c for c in frame if str(c).lower() in names), None)

    time = column(options.time, "time", "timestamp", "datetime", "date", "dt_unix_s")
    if time is None:
        return Collection(frame.columns.astype(str), frame.to_numpy(float).T)
    series = column(options.id, "id", "sensor", "symbol")
    value = column(options.value, "value", "mag", "flux", "price")
    if series is None:
        frame, series, value = frame.melt(time, var_name="id", value_name="y"), "id", "y"
    frame = frame.dropna(subset=[time, value])
    dated = not pd.api.types.is_numeric_dtype(frame[time])
    stamps = (pd.to_datetime(frame[time], utc=True) - EPOCH) / SECOND if dated else frame[time]
    codes, ids = pd.factorize(frame[series])
    times = stamps.to_numpy(float)
    order = np.lexsort((times, codes))
    error, band = column(options.error, "err"), column(options.band, "band")
    readings = Readings(
        np.searchsorted(codes[order], np.arange(len(ids) + 1)),
        times[order],
        frame[value].to_numpy(float)[order],
        frame[error].to_numpy(float)[order] if error else None,
        pd.Categorical(frame[band])[order] if band else None,
    )
    return Collection(
        pd.Index(ids.astype(str)),
        readings=readings,
        metadata=pd.DataFrame(index=range(len(ids))),
        clock="days" if value == "mag" else "datetime" if dated else "number",
        quantity="magnitude" if value == "mag" else "value",
    )
