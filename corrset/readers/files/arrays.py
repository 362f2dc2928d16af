"""NumPy's files. Nothing in them is ever unpickled."""

from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError
from corrset.readers.files.sources import Source, check_zip
from corrset.readers.options import ReadOptions
from corrset.readers.series.untimed import from_array, has_sensor_columns
from corrset.readers.tables.cells import labels
from corrset.readers.tables.conventions import CLASSES, IDS, named
from corrset.readers.tables.table import Table, listed

MOST_BYTES_LOADED = 256 * 2**20


def read_npy(source: Source, options: ReadOptions) -> Collection | Table:
    """The array, which is mapped into memory if it is large."""
    array = np.load(source.path, mmap_mode="r", allow_pickle=False)
    if array.nbytes <= MOST_BYTES_LOADED:
        array = np.array(array)
    if array.dtype.names:
        return Table.of(pd.DataFrame(array), source.stem)
    return replace(from_array(_two_dimensional(array), options.layout), name=source.stem)


def read_npz(source: Source, options: ReadOptions) -> Collection:
    """The 2-D array, with the arrays that have one entry a series as its ids and metadata."""
    with source.path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as saved:
        assert saved.zip is not None
        check_zip(saved.zip)
        shapes = {name: shape for name in saved.files if (shape := _shape(saved.zip, name))}
        matrices = [name for name, shape in shapes.items() if len(shape) > 1]
        if not matrices:
            raise CorrsetError(f"it has no 2-D array of numbers, only {listed(saved.files, 20)}.")
        chosen = options.table or (named(matrices, ["x"]) or matrices)[0]
        if chosen not in matrices or not (options.table or chosen in "Xx" or len(matrices) == 1):
            raise CorrsetError(f"choose one of its arrays with --table: {listed(matrices, 20)}.")
        array = _two_dimensional(saved[chosen])
        vectors = {name: saved[name] for name, shape in shapes.items() if len(shape) == 1}
        pickled = [name for name in saved.files if name not in shapes]

    is_labelled = any(len(vector) == len(array) for vector in vectors.values())
    is_wide = not is_labelled and chosen not in "Xx" and has_sensor_columns(array)
    layout = options.layout or ("wide" if is_wide else "rows")
    count = array.shape[layout == "wide"]
    facts = pd.DataFrame({n: v for n, v in vectors.items() if len(v) == count}, index=range(count))
    ids = named(facts, [options.id] if options.id else (*IDS, "ids", "names"))[:1]
    classes = named(facts, ("y", *CLASSES, "labels", "classes"))[:1]
    metadata = facts.drop(columns=ids + classes)
    for name in classes:
        metadata.insert(0, "class", labels(facts[name]), allow_duplicates=True)
    found = from_array(array, layout, labels(facts[ids[0]]) if ids else None, metadata)
    roles = {"values": [chosen], "id": ids, "class": classes, "not used": pickled}
    said = "; ".join(f"{role}: {listed(names)}" for role, names in roles.items() if names)
    return replace(found, name=source.stem, understood=f"{found.understood}. {said}")


def _shape(archive: ZipFile, name: str) -> tuple[int, ...]:
    """An array's shape, from its header alone; empty for one that only a pickle could hold."""
    with archive.open(f"{name}.npy") as file:
        is_first_version = np.lib.format.read_magic(file) == (1, 0)
        headers = (np.lib.format.read_array_header_2_0, np.lib.format.read_array_header_1_0)
        shape, _, dtype = headers[is_first_version](file)
    return () if dtype.hasobject else tuple(shape)


def _two_dimensional(array: Array) -> Array:
    """One series alone is one row, and the lone channel of (series, 1, time) is dropped."""
    return np.atleast_2d(array.squeeze()) if array.ndim in (1, 3) else array
