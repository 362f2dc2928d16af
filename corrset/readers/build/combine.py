"""`build`: a table's series. `combine`: the series of several tables as one Collection."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Collection, Prepared
from corrset.errors import CorrsetError
from corrset.notes import Note, merged
from corrset.readers.build.collect import collect
from corrset.readers.build.photometry import as_photometry
from corrset.readers.build.points import Points, points_of, without_sentinels
from corrset.readers.build.rows import rows_of, stack
from corrset.readers.detect.roles import Roles
from corrset.readers.options import ReadOptions
from corrset.readers.tables import Table, numbered

Part = Points | Collection

KINDS = {"number": "numbers for times", "datetime": "dates", "days": "light curves"}


def build(table: Table, roles: Roles, options: ReadOptions) -> list[Part]:
    """The readings of a table or, if it has no times, the rows of each of its files."""
    if roles.layout in ("rows", "wide") and not roles.time:
        return [rows_of(part, roles) for part in table.by_file()]
    understood = roles.described(table)
    if roles.layout == "across":
        table, roles = _times_stacked(table, roles)
    elif roles.bands:
        table, roles = _bands_stacked(table, roles)
    points = replace(points_of(table, roles, options), understood=understood)
    return [as_photometry(points, table, roles) if roles.is_light else without_sentinels(points)]


def _times_stacked(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """A table with times across the top as a long one."""
    times = list(roles.values)
    ids = table.labels(roles.ids).fillna("") if roles.ids else map(str, range(len(table)))
    index = pd.MultiIndex.from_product([numbered(ids), times], names=["id", "time"])
    frame = pd.DataFrame({"value": table.matrix(times).ravel()}, index)
    long = replace(Table.of(frame, table.files[0]), notes=(*table.notes, table.unreadable(times)))
    return long, Roles({"value": ""}, ["time"], ["id"], layout="long")


def _bands_stacked(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """A table with bands side by side as one with a row a band, in the first band's columns."""
    first = next(iter(roles.bands.values()))
    frames = [
        table.frame.assign(**{"(band)": band}, **table.frame[columns].set_axis(first, axis=1))
        for band, columns in roles.bands.items()
    ]
    frame = pd.concat(frames).sort_index(kind="stable", ignore_index=True)
    sizes = np.multiply(table.sizes, len(frames)).tolist()
    return replace(table, frame=frame, sizes=sizes), replace(roles, band="(band)", bands={})


def kind_of_part(part: Part) -> str:
    """Only parts of one kind can be combined."""
    if isinstance(part, Points):
        return KINDS[part.time_kind]
    return "prepared series" if isinstance(part, Prepared) else "no times"


def combine(parts: Sequence[Part], options: ReadOptions, notes: Iterable[Note] = ()) -> Collection:
    """Parts of one kind as one collection, with notes of one kind added up."""
    rows = [part for part in parts if isinstance(part, Collection)]
    if rows and isinstance(rows[0], Prepared):
        if len(rows) > 1:
            raise CorrsetError("prepared files cannot be joined. Prepare their sources together.")
        return rows[0].noting(*notes)
    found = stack(rows) if rows else collect([p for p in parts if isinstance(p, Points)], options)
    quantity: Any = options.quantity if rows and options.quantity else found.quantity
    return replace(found, notes=merged([*notes, *found.notes]), quantity=quantity)
