"""Recognise a table's layout, and read it accordingly."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corrset.collection import Collection
from corrset.errors import CorrsetError
from corrset.readers.guess.roles import sample_columns
from corrset.readers.guess.stars import first_triple
from corrset.readers.guess.time import time_columns
from corrset.readers.guess.values import find_roles
from corrset.readers.options import ReadOptions
from corrset.readers.series.timed import Points, from_timed
from corrset.readers.series.untimed import FEWEST_SAMPLES, from_untimed
from corrset.readers.tables.cells import kind_of_cell
from corrset.readers.tables.conventions import IDS, VALUES, named
from corrset.readers.tables.table import Table, numbered

Part = Points | Collection


def interpret(table: Table, options: ReadOptions, *, in_memory: bool = False) -> list[Part]:
    """The readings of a table with times, or else the rows of each of its files."""
    if not len(table) or not table.names:
        raise CorrsetError("there are no rows of numbers.")
    if table.time:
        ids = options.id or ",".join(table.keys) or None
        options = replace(options, time=options.time or table.time, id=ids)
    guessed = not options.time and options.layout in (None, "single")
    time = (guessed and first_triple(table)) or time_columns(table, options, in_memory=in_memory)
    if time:
        return [from_timed(table, find_roles(table, time, options), options)]
    dates = [name for name in table.names if kind_of_cell(name) == "date"]
    if len(dates) > max(2, len(table.names) / 3) and options.layout != "wide":
        return interpret(_turned(table, dates, options), replace(options, layout="wide", id=None))
    if options.layout in (None, "long") and (ids := _stacked_ids(table, options)):
        steps = table.frame.groupby(ids, dropna=False).cumcount()
        axis = None if options.time else _shared_axis(table, steps)
        if axis is None:
            axis = "order of rows"
            table = replace(table, frame=table.frame.assign(**{axis: steps}))
        return interpret(table, replace(options, time=axis, id=",".join(ids)))
    parts = [table] if len(table.files) == 1 else table.by_file()
    return [
        replace(from_untimed(part, options, in_memory=in_memory), name=part.files[0])
        for part in parts
        if len(part)
    ]


def _stacked_ids(table: Table, options: ReadOptions) -> list[str]:
    """The id column of a long table that has no times."""
    ids = table.chosen("id", options.id) or named(table.names, IDS)[:1]
    if not ids or table.frame.duplicated(ids).mean() < 0.5:
        return []
    if len(table.names) <= 3 or named(table.names, VALUES) or options.layout == "long":
        return ids
    # Among several measurements, numbers in no order are one more, even if called "signal".
    is_label = options.id or table.kinds[ids[0]] == "text" or _is_orderly(table.frame[ids[0]])
    is_narrow = len(table.names) < FEWEST_SAMPLES and not sample_columns(table)
    return ids if is_label and is_narrow else []


def _is_orderly(column: pd.Series) -> bool:
    """Whether values come in runs, or equally often."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    return bool(codes.any() and ((np.diff(codes) >= 0).all() or not np.ptp(np.bincount(codes))))


def _shared_axis(table: Table, steps: pd.Series) -> str | None:
    """A rising column that every series of a long table repeats, such as the x of x, series, y."""
    numeric = table.holding("number")
    for name in numeric[:-1][:3] if steps.duplicated().any() else []:
        by_step = pd.Series(table.numbers(name)).groupby(steps)
        if (by_step.min() == by_step.max()).all() and (np.diff(by_step.min()) > 0).all():
            return name
    return None


def _turned(table: Table, dates: list[str], options: ReadOptions) -> Table:
    """A table of one series a row under a header of dates, as one of one series a column."""
    ids = table.chosen("id", options.id) or table.holding("text")
    unique = [
        name
        for name in ids
        if table.frame[name].count() == table.frame[name].nunique() == len(table)
    ]
    ids = ids if options.id else unique[:1] or ids
    names = table.labels(ids).fillna("") if ids else np.arange(len(table)).astype(str)
    columns = numbered(["time", *names])
    frame = pd.DataFrame(table.matrix(dates).T, columns=columns[1:])
    frame.insert(0, columns[0], dates)
    notes = (*table.notes, table.gaps_note(dates))
    return Table(frame, table.files[:1], [len(frame)], notes=notes)
