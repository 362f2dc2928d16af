"""A partitioned Parquet data set, regrouped so that each part holds whole stars.

A star's readings may lie in any of the files. Each file is read once, and its readings are spilled
in order of star, so that a part can fetch its own stars' readings and skip the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection, Quantity
from corrset.errors import CorrsetError
from corrset.prepare.stars.photometry import band_counts
from corrset.readers.failures import reading
from corrset.readers.files.formats import load
from corrset.readers.files.sources import Source, files_in, is_catalog_name
from corrset.readers.options import ReadOptions
from corrset.readers.prepared import replacing
from corrset.readers.series.combine import combine
from corrset.readers.series.layout import interpret
from corrset.readers.series.timed import Points
from corrset.readers.tables.table import Table

SPILLED_GROUP_READINGS = 100_000


@dataclass(frozen=True, eq=False)
class Spill:
    """Where one file's readings wait, and what is known of them without loading them.

    `outline` is the file's Points without their arrays. The index of its `names` is the star's
    number in the spill, and `counts` holds each of those stars' usable readings.
    """

    path: Path
    outline: Points
    counts: Array
    bands: dict[str, int]

    def only(self, stars: Array) -> "Spill":
        """The stars at these positions. The file's notes are left behind, to be counted once."""
        outline = replace(self.outline, names=self.outline.names.iloc[stars], notes=())
        return replace(self, outline=outline, counts=self.counts[stars])


def partitions_in(paths: Sequence[Path]) -> tuple[list[Source], list[Source]]:
    """The Parquet files that `paths` stand for, and the catalogues that lie among them."""
    sources = []
    for path in paths:
        if path.is_dir():
            names = {file: file.relative_to(path).as_posix() for file in files_in(path)}
            sources += [Source(file, name, required=False) for file, name in names.items()]
        elif path.exists():
            # Folders such as band=g hold a column's value, so they stay in the name.
            folders = [part for part in path.parent.parts if "=" in part]
            sources.append(Source(path, "/".join([*folders, path.name])))
        else:
            raise CorrsetError(f"{path.name}: there is no such file or folder.")
    catalogs = [
        source for source in sources if not source.required and is_catalog_name(source.name)
    ]
    if len(catalogs) == len(sources):
        raise CorrsetError(f"{paths[0].name}: there are no data files in it.")
    return [source for source in sources if source not in catalogs], catalogs


def spill(source: Source, options: ReadOptions, path: Path) -> Spill:
    """Read one partition, and write its readings to `path`."""
    with reading(source.name):
        table = load(source, options)[0]
        points = interpret(table, options)[0] if isinstance(table, Table) else None
        if not isinstance(points, Points) or (points.names["file"] != "").any():
            raise CorrsetError("--dask reads Parquet files with columns of ids, times and values.")
    columns = {
        name: getattr(points, name) for name in ("series", "times", "values", "errors", "bands")
    }
    frame = pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})
    with replacing(path) as file:
        frame.sort_values("series", kind="stable").to_parquet(
            file, index=False, row_group_size=SPILLED_GROUP_READINGS
        )
    usable = np.isfinite(points.values)
    names, nothing = points.names.reset_index(drop=True), np.empty(0)
    outline = replace(
        points, names=names, series=nothing, times=nothing, values=nothing, errors=None, bands=None
    )
    counts = np.bincount(points.series[usable], minlength=len(names))
    return Spill(
        path, outline, counts, band_counts(None if points.bands is None else points.bands[usable])
    )


def regroup(spills: list[Spill], stars_a_part: int) -> tuple[Collection, list[list[Spill]]]:
    """All the stars, without readings, in the order that `read` gives; and those of each part."""
    first = spills[0].outline
    kinds = {(s.outline.time_kind, s.outline.quantity, s.outline.julian_day_zero) for s in spills}
    if len(kinds) > 1:
        raise CorrsetError("The partitions differ in their kind of times or values. Split the run.")
    names = pd.concat([each.outline.names for each in spills], ignore_index=True)
    positions, ids = pd.factorize(names["id"])
    limits.SERIES.check(len(ids), "the data")
    # Only stars with readings fill a part, so that no part is empty.
    has_readings = np.bincount(positions, np.concatenate([each.counts for each in spills])) > 0
    part_of_star = np.maximum(np.cumsum(has_readings) - 1, 0) // stars_a_part
    parts: list[list[Spill]] = [[] for _ in range(part_of_star[-1] + 1)]
    ends = np.cumsum([len(each.counts) for each in spills])
    for each, own in zip(spills, np.split(part_of_star[positions], ends[:-1]), strict=True):
        for part, stars in pd.Series(own).groupby(own).indices.items():
            parts[part].append(each.only(stars))
    stars = Collection(
        pd.Index(ids),
        metadata=names.drop(columns=["id", "file"]).groupby(positions).first(),
        understood=f"{len(spills):,} partitions, the first read as: {first.understood}",
        time_kind=first.time_kind,
        timezone=first.timezone,
        quantity=cast(Quantity, first.quantity),
    )
    return stars, parts


def gather(spills: list[Spill]) -> Collection:
    """The stars of these spills, sorted and merged just as `read` does it."""
    return combine([_fetch(each) for each in spills], ReadOptions())


def _fetch(spill: Spill) -> Points:
    names = spill.outline.names
    # The range lets Parquet skip whole row groups.
    within = [("series", ">=", names.index.min()), ("series", "<=", names.index.max())]
    frame = pd.read_parquet(spill.path, filters=within)
    frame = frame[frame["series"].isin(names.index)]
    return replace(
        spill.outline,
        names=names.reset_index(drop=True),
        series=names.index.get_indexer(frame["series"]),
        times=frame["times"].to_numpy(copy=True),
        values=frame["values"].to_numpy(copy=True),
        errors=frame["errors"].to_numpy(copy=True) if "errors" in frame else None,
        bands=frame["bands"].array if "bands" in frame else None,
    )
