"""Between times as people write them and a collection's float clock."""

import math
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError


def parse_time(collection: Collection, value: Any) -> float:
    """A number, or a date in the collection's zone unless it states its own, on its clock."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if math.isfinite(number):
        return number
    if collection.clock != "datetime":
        raise CorrsetError(f"The times of {collection.name} are numbers, and {value!r} is not one.")
    try:
        moment = pd.Timestamp(value)
        if moment.tzinfo is None:
            moment = moment.tz_localize(collection.timezone or "UTC")
        return float(moment.timestamp())
    except (TypeError, ValueError) as error:
        raise CorrsetError(f"{value!r} is not a time; write it as 2024-02-13 10:00.") from error


def format_times(collection: Collection, times: Any) -> Array:
    """Times to show or plot: datetime64 on the data's own wall clock for dates, else float64."""
    numbers = np.asarray(times, dtype=np.float64)
    if collection.clock != "datetime":
        return numbers
    instants = pd.to_datetime(np.round(numbers.ravel() * 1e6), unit="us", utc=True)
    local = instants.tz_convert(collection.timezone or "UTC").tz_localize(None)
    return np.asarray(local.as_unit("us")).reshape(numbers.shape)


def time_text(collection: Collection, time: float) -> str:
    """One time as text, which `parse_time` reads back."""
    if collection.clock != "datetime":
        return f"{time:.15g}"
    moment = pd.Timestamp(round(time * 1e6), unit="us", tz="UTC")
    if collection.timezone is None:
        return str(moment.tz_localize(None))
    return str(moment.tz_convert(collection.timezone))
