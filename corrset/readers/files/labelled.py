"""xarray's labelled arrays, read by their own dimensions."""

from dataclasses import replace
from typing import Any

from corrset import limits
from corrset.errors import CorrsetError, option
from corrset.notes import Note
from corrset.readers.options import ReadOptions
from corrset.readers.tables.conventions import TIMES, named
from corrset.readers.tables.table import Table


def from_xarray(data: Any, file: str, options: ReadOptions) -> Table:
    """A long table, in which every dimension but the time names the series."""
    if not hasattr(data, "data_vars"):
        data = data.to_dataset(name=data.name or "value")
    time = _time_dimension(data, options)
    timed = [name for name in data.data_vars if time in data[name].dims]
    wanted = [name for name in timed if name in (options.value or "").split(",")] or timed
    dimensions = set(max((data[name] for name in wanted), key=lambda array: array.size).dims)
    unused = tuple(name for name in data.data_vars if set(data[name].dims) != dimensions)
    data = data.drop_vars(unused).drop_dims(set(data.dims) - dimensions, errors="ignore")
    limits.PREPARED_VALUES.check(sum(array.size for array in data.values()), "the data")
    keys = [name for name in data.dims if name != time]
    frame = data.reset_coords(drop=True).to_dataframe([*keys, time])
    note = Note("Variables of other dimensions left out", len(unused), tuple(map(str, unused)))
    table = Table.of(frame, file)
    *ids, time = table.names[: table.index_levels]
    return replace(table, keys=tuple(ids), time=time, notes=(note,))


def _time_dimension(data: Any, options: ReadOptions) -> str:
    names = list(dict.fromkeys(name for array in data.values() for name in array.dims))
    dated = [name for name in names if data[name].dtype.kind in "mM"]
    numbered = [name for name in names if data[name].dtype.kind in "iuf"]
    chosen = [name for name in names if name == options.time]
    found = chosen or dated or named(numbered, TIMES) or (numbered if len(numbered) == 1 else [])
    if not found:
        raise CorrsetError(
            f"say which dimension is the time with {option('time')}: {', '.join(names)}."
        )
    return str(found[0])
