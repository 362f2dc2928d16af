"""Named columns from one file or several, before anything is known about their roles."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from corrset import limits
from corrset.collection import Array
from corrset.errors import CorrsetError, option
from corrset.notes import Note
from corrset.readers.tables import cells
from corrset.readers.tables.conventions import key

NAMES_LISTED = 20
ROWS_SAMPLED = 200_000
UNNAMED = "column {}"


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of `files`, one after another: `sizes` gives each file's share.

    Without a header, the columns are named 1, 2, 3 and so on. The first `index_levels` columns
    were a DataFrame's index.
    """

    frame: pd.DataFrame
    files: Sequence[str]
    sizes: Sequence[int]
    headed: bool = True
    decimal: str | None = None
    notes: tuple[Note, ...] = ()
    index_levels: int = 0
    keys: tuple[str, ...] = ()
    time: str | None = None
    unreadable: dict[str, int] = field(default_factory=dict, init=False)
    _numbers: dict[str, Array] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, frame: pd.DataFrame, file: str, decimal: str | None = None) -> Self:
        """The table of a DataFrame, whose index becomes columns unless it only counts the rows."""
        index, width = frame.index, frame.shape[1]
        counts_rows = index.dtype.kind in "iu" and not index.min() > limits.SERIES.maximum
        if any(index.names) or not counts_rows:
            names = [name or "" for name in index.names]
            frame = frame.reset_index(names=names, allow_duplicates=True)
        names = [
            "/".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)
            for name in frame.columns
        ]
        frame = frame.set_axis(distinct_names(names), axis=1).reset_index(drop=True)
        return cls(
            frame, [file], [len(frame)], decimal=decimal, index_levels=frame.shape[1] - width
        )

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        """Tables that have the same columns, as one."""
        if len(tables) == 1:
            return tables[0]
        return replace(
            tables[0],
            frame=pd.concat([table.frame for table in tables], ignore_index=True),
            files=[file for table in tables for file in table.files],
            sizes=[size for table in tables for size in table.sizes],
            notes=tuple(note for table in tables for note in table.notes),
        )

    def by_file(self) -> Iterable[Self]:
        for file, size, end in zip(self.files, self.sizes, np.cumsum(self.sizes), strict=True):
            frame = self.frame.iloc[end - size : end].reset_index(drop=True)
            yield replace(self, frame=frame, files=[file], sizes=[size], notes=())

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def names(self) -> list[str]:
        return list(self.frame.columns.tolist())

    @cached_property
    def file_of_row(self) -> Array:
        return np.repeat(np.arange(len(self.files), dtype=np.int32), self.sizes)

    @cached_property
    def kinds(self) -> dict[str, cells.Kind]:
        return {
            name: "number" if dtype.kind in "biuf" else cells.kind_of_column(self.frame[name])
            for name, dtype in zip(self.names, self.frame.dtypes, strict=True)
        }

    def holding(self, *kinds: cells.Kind) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def labels(self, names: list[str]) -> pd.Series:
        """One or several columns as one text a row."""
        first, *others = (cells.labels(self.frame[name]) for name in names)
        return first.str.cat(others, sep="/", na_rep="").str.strip("/") if others else first

    def chosen(self, role: str, given: str | None) -> list[str]:
        """The columns that the user named for `role`, one or several joined by commas."""
        if given is None:
            return []
        found = []
        for wanted in [given] if given in self.kinds else map(str.strip, given.split(",")):
            alike = [name for name in self.names if name == wanted]
            alike = alike or [name for name in self.names if key(name) == key(wanted)]
            if not alike:
                raise CorrsetError(
                    f"there is no column {wanted!r} for {option(role)}. {self.listing}"
                )
            found.append(alike[0])
        return list(dict.fromkeys(found))

    @property
    def listing(self) -> str:
        return f"The columns are {listed(self.names, NAMES_LISTED)}."

    def numbers(self, name: str) -> Array:
        """One column as float64. Cells that are not numbers are counted in `unreadable`."""
        if name not in self._numbers:
            self._numbers[name], self.unreadable[name] = cells.numbers(self.frame[name], self._mark)
        return self._numbers[name]

    def is_whole(self, name: str) -> bool:
        """Whether a column has no fractions, as labels and counts have none."""
        return not (self.numbers(name) % 1 > 0).any()

    def runs_forward(self, name: str, *, strictly: bool = False) -> bool:
        """Whether a column mostly goes one way, as a time does; `strictly`, only upwards."""
        steps = np.diff(self.numbers(name)[:ROWS_SAMPLED])
        forward, back, level = (steps > 0).sum(), (steps < 0).sum(), (steps == 0).sum()
        if strictly:
            return bool(forward >= 4 * (back + level) and forward > 1)
        return bool(max(forward, back) > 3 * min(forward, back))

    def matrix(self, names: list[str]) -> Array:
        """Several columns as one array, which is not copied if they already are one."""
        part = self.frame[names]
        if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in set(part.dtypes)):
            values = part.to_numpy()
            return np.asarray(values if values.dtype.kind == "f" else values.astype(np.float64))
        if len(names) == 1:
            return self.numbers(names[0])[:, None]
        return np.array([self.numbers(name) for name in names]).T

    def gaps_note(self, names: Iterable[str]) -> Note:
        spoilt = tuple(name for name in names if self.unreadable.get(name))
        count = sum(self.unreadable[name] for name in spoilt)
        return Note("Cells that are not numbers, read as gaps", count, spoilt)

    @cached_property
    def _mark(self) -> str | None:
        """The decimal mark that the user gave or that a sample of the whole table proves."""
        if self.decimal:
            return self.decimal
        sample = self.frame.iloc[:: len(self) // 200 + 1, :100].select_dtypes(["str", "object"])
        columns = [cells.texts(column) for _, column in sample.items()]
        chunks = [chunk for column in columns for chunk in column.chunks]
        return cells.decimal_mark(pa.chunked_array(chunks, pa.large_string())) if chunks else None


def is_unnamed(name: str) -> bool:
    return name.startswith(UNNAMED.format(""))


def distinct_names(names: Sequence[str]) -> list[str]:
    """Column names with the empty ones filled in and the repeated ones numbered."""
    limits.COLUMNS.check(len(names), "the table")
    return numbered(name.strip() or UNNAMED.format(place) for place, name in enumerate(names, 1))


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with " (2)" after the second of a kind, and so on."""
    result = list(names)
    taken, seen = set(result), Counter[str]()
    if len(taken) < len(result):
        for place, name in enumerate(result):
            seen[name] += 1
            if seen[name] > 1:
                while f"{name} ({seen[name]})" in taken:
                    seen[name] += 1
                result[place] = f"{name} ({seen[name]})"
    return result


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:60] for name in names[:most]) + more
