"""Tables and arrays that have no time column, as rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.guess.roles import bookkeeping, sample_columns, summary
from corrset.readers.options import ReadOptions
from corrset.readers.tables.cells import labels
from corrset.readers.tables.conventions import CLASSES, IDS, PERIODS, TIMES, is_id, named
from corrset.readers.tables.table import Table, is_unnamed, numbered

SAMPLED_ROWS, SAMPLED_COLUMNS = 1_000, 100
FEWEST_SAMPLES = 10
INSTANT = re.compile(r"(?i)(t|time|step|sample|att|day|week|phase)?[ _.]?\d")
UCR_FILE = re.compile(r"_(TRAIN|TEST)\b")


def from_array(
    array: Array,
    layout: str | None = None,
    ids: Sequence[str] | pd.Series | None = None,
    metadata: pd.DataFrame | None = None,
) -> Collection:
    """One series a row, or one a column if the layout is wide. The array is not copied or read."""
    if array.ndim != 2 or array.dtype.kind not in "fiub" or 0 in array.shape:
        raise CorrsetError(
            f"expected a 2-D array of numbers, one series a row, but found {array.dtype} of "
            f"shape {array.shape}."
        )
    rows = array.T if layout == "wide" else array
    limits.SERIES.check(len(rows), "the array")
    positions = pd.RangeIndex(len(rows))
    if ids is None:
        index = positions.astype(str)
    else:
        index = pd.Index(pd.Series(ids, dtype="str").fillna("(no name)")).rename(None)
    renamed = () if ids is None else tuple(index[index.duplicated()])
    return Collection(
        pd.Index(numbered(index)) if renamed else index,
        rows,
        metadata=pd.DataFrame(index=positions) if metadata is None else metadata,
        understood=f"One series a {'column' if layout == 'wide' else 'row'}",
    ).noting(Note("Series numbered to tell a repeated name apart", len(renamed), renamed))


def has_sensor_columns(values: Array) -> bool:
    """Whether neighbouring columns differ in spread as instruments do and instants do not."""
    spreads = pd.DataFrame(values[:SAMPLED_ROWS, :SAMPLED_COLUMNS]).std()
    contrast = np.log(spreads[spreads > 0]).diff().abs().median()
    return bool(len(values) > max(values.shape[1], 3 * FEWEST_SAMPLES) and contrast > np.log(1.5))


def _runs_down(values: Array) -> bool:
    """Whether time runs down the columns of a bare matrix rather than along its rows."""
    height, width = values.shape
    if height <= width:
        return False
    sample = pd.DataFrame(values[:SAMPLED_ROWS, :SAMPLED_COLUMNS])
    down, along = (sample.diff(axis=axis).abs().mean().median() for axis in (0, 1))
    is_smoother_down = along > 3 * down and along > sample.std(axis=1).median() / 2
    return width < FEWEST_SAMPLES or is_smoother_down or has_sensor_columns(values)


def from_untimed(table: Table, options: ReadOptions, *, in_memory: bool) -> Collection:
    """A table of one series a row, with its name and class, or else of one series a column."""
    worded = [name for name in table.holding("text") if table.frame[name].count() > len(table) / 2]
    sequence = sample_columns(table) if table.headed else []
    classes = named(table.names, CLASSES)[:1] if table.headed else _class_column(table, worded)
    ids = table.chosen("id", options.id) or _id_column(table, worded, classes, sequence)
    unused = {*ids, *bookkeeping(table)}
    chosen = table.chosen("value", options.value)
    numeric = [name for name in table.holding("number", "gap") if name not in unused]
    while numeric and _is_filler(table, numeric[-1]):
        numeric.pop()
    facts = {*classes, *named(table.names, PERIODS[:1])}
    values = chosen or [name for name in numeric if name not in facts]
    if not any(table.kinds[name] == "number" for name in values):
        raise CorrsetError(f"no column holds numbers to compare. {table.listing}")

    layout = options.layout
    if layout in (None, "long", "single"):
        is_named = bool(ids) and bool(options.id or _names_series(table, ids[0], values, sequence))
        has_rows = (is_named and len(values) > 1) or _has_rows(
            table, values, classes, sequence, in_memory=in_memory
        )
        layout = "rows" if has_rows else "wide"
    if layout == "wide":
        measured = [name for name in numeric if name not in facts or not table.is_whole(name)]
        return _by_column(table, chosen or measured)
    if sequence and not chosen:
        values = [name for name in sequence if name not in facts | unused]
    return _by_row(table, values, ids, classes)


def _is_filler(table: Table, name: str) -> bool:
    """Whether a column is only what trailing delimiters leave."""
    return bool((is_unnamed(name) or not table.headed) and table.frame[name].isna().all())


def _names_series(table: Table, name: str, values: list[str], sequence: list[str]) -> bool:
    """Whether a column of labels names series, rather than the occasions of a wide table."""
    if not table.headed or named([name], IDS):
        return True
    is_index = name in table.names[: table.index_levels]
    if (is_index or is_unnamed(name)) and len(values) < FEWEST_SAMPLES < len(table) / 3:
        return False
    if sequence and (INSTANT.match(sequence[0]) or len(sequence) > len(table)):
        return True
    if is_index:
        return False
    is_wide = _runs_down if is_unnamed(name) else has_sensor_columns
    return not is_wide(table.matrix(values))


def _has_rows(
    table: Table, values: list[str], classes: list[str], sequence: list[str], *, in_memory: bool
) -> bool:
    """Whether a table without ids holds one series a row."""
    is_timeline = bool(sequence and INSTANT.match(sequence[0])) and not in_memory
    is_labelled = bool(sequence and classes) and (
        is_timeline or len(sequence) > len(table) or classes[0] == table.names[0]
    )
    if len(values) > 1 and (is_labelled or (classes and not table.headed)):
        return True
    return (is_timeline or not table.headed) and not _runs_down(table.matrix(values))


def _class_column(table: Table, worded: list[str]) -> list[str]:
    """The first or last column of a table without a header, if it holds a few repeated labels."""
    repeated = [name for name in worded if not table.frame[name].is_unique]
    numeric = table.holding("number")
    if repeated or len(numeric) < 4:
        return repeated[:1]
    if UCR_FILE.search(table.files[0]) and table.is_whole(numeric[0]):
        return numeric[:1]
    if len(numeric) <= FEWEST_SAMPLES < len(table) / 3:
        return []
    for edge, inner in ((numeric[0], numeric[1:4]), (numeric[-1], numeric[-4:-1])):
        column = pd.Series(table.numbers(edge))
        beside = pd.DataFrame(table.matrix(inner))
        if (column % 1 != 0).any():
            continue
        among_fractions = (beside % 1 > 0).any(axis=None) and column.abs().max() < 1000
        is_few = column.nunique() <= min(len(column), beside.nunique().min()) / 2
        is_first = edge == numeric[0] and not worded
        is_counter = len(column) > 20 and (column.diff().iloc[1:] == 1).all()
        is_class = is_few or (among_fractions and is_first and not is_counter)
        others = table.matrix([name for name in numeric[:SAMPLED_COLUMNS] if name != edge])
        if is_class and (is_first or column.nunique() > 1) and not has_sensor_columns(others):
            return [edge]
    return []


def _id_column(
    table: Table, worded: list[str], classes: list[str], sequence: list[str]
) -> list[str]:
    called = [name for name in named(table.names, IDS) if sequence or name in worded]
    if sequence and INSTANT.match(sequence[0]):
        called += filter(is_id, table.names[:3])
    nearly_unique = [
        name
        for name in worded
        if name not in classes and table.frame[name].nunique() > 0.9 * len(table)
    ]
    first = [name for name in nearly_unique if sequence or name == table.names[0]][:1]
    names_times = named(first, TIMES) and not (sequence and named(first, ["sample"]))
    return called[:1] or ([] if names_times else first)


def _by_column(table: Table, values: list[str]) -> Collection:
    found = from_array(table.matrix(values), "wide", values)
    title = "Wide table without times, read in the order of its rows"
    understood = summary(title, table, {"value": values})
    found = replace(found, understood=understood, side_by_side=True)
    return found.noting(*table.notes, table.gaps_note(values))


def _by_row(table: Table, values: list[str], ids: list[str], classes: list[str]) -> Collection:
    taken = {*values, *ids, *classes}
    facts = [name for name in table.names if name not in taken and table.frame[name].count()]
    metadata = pd.DataFrame(
        ({"class": class_labels(table.frame[classes[0]])} if classes else {})
        | {
            name: table.numbers(name) if table.kinds[name] == "number" else table.frame[name]
            for name in facts
        },
        index=table.frame.index,
    )
    names = table.labels(ids) if ids else None
    found = from_array(np.ascontiguousarray(table.matrix(values)), "rows", names, metadata)
    columns = {"id": ids, "class": classes, "metadata": facts}
    title = f"One series a row, in {'' if table.headed else 'columns '}{values[0]} to {values[-1]}"
    understood = summary(title, table, columns, unsaid=values)
    return replace(found, understood=understood).noting(*table.notes, table.gaps_note(values))


def class_labels(column: pd.Series) -> pd.Series:
    """Classes as text, the same whether a file writes 1 or 1.0000000e+00."""
    numeric = pd.to_numeric(column, errors="coerce")
    return labels(numeric if numeric.count() == column.count() else column)


def stack(parts: Sequence[Collection]) -> Collection:
    """The rows of several files as one collection, padded with NaN to the longest."""
    if len(parts) == 1:
        return parts[0]
    blocks = [part.rows for part in parts if part.rows is not None]
    count, length = sum(map(len, blocks)), max(block.shape[1] for block in blocks)
    limits.SERIES.check(count, "the files")
    limits.PADDING.check(count * length - sum(block.size for block in blocks), "the files")
    rows = np.full((count, length), np.nan, np.result_type(np.float32, *{b.dtype for b in blocks}))
    for block, end in zip(blocks, np.cumsum([len(block) for block in blocks]), strict=True):
        rows[end - len(block) : end, : block.shape[1]] = block
    ids = parts[0].ids.append([part.ids for part in parts[1:]])
    if not ids.is_unique:
        ids = [f"{p.name}/{name}" if len(p) > 1 else p.name for p in parts for name in p.ids]
    metadata = pd.concat(
        [part.metadata.assign(file=part.name) for part in parts], ignore_index=True
    )
    found = from_array(rows, "rows", ids, metadata)
    notes = (note for part in parts for note in part.notes)
    return replace(found, understood=parts[0].understood).noting(*notes)
