"""Filters on metadata. A filter is data and is never evaluated. Importing this must stay quick."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

from corrset.errors import CorrsetError, option
from corrset.notes import first_names

if TYPE_CHECKING:
    import pandas as pd

    from corrset.collection import Array

# What callers may give: {"period": (0.2, 1), "class": ["RRab", "RRc"]}, or filters as text.
Where = Mapping[str, Any] | Iterable["str | Filter"] | str | None


@dataclass(frozen=True)
class Range:
    """Keeps the series whose `column` is from `low` to `high`, both included."""

    column: str
    low: float
    high: float

    @property
    def keyword(self) -> tuple[float | None, ...]:
        return tuple(None if math.isinf(end) else end for end in (self.low, self.high))

    def __str__(self) -> str:
        low, high = ("" if end is None else _number_text(end) for end in self.keyword)
        return f"{self.column}={low}..{high}"

    def matches(self, cells: "pd.Series") -> "Array":
        if cells.dtype.kind not in "iuf":
            raise CorrsetError(
                f"{option('where')}: {self.column!r} does not hold numbers, so it has no range. "
                "List the values to keep."
            )
        kept: Array = cells.between(self.low, self.high).to_numpy(bool, na_value=False)
        return kept


@dataclass(frozen=True)
class Values:
    """Keeps the series whose `column` is one of `values`."""

    column: str
    values: tuple[str, ...]

    @property
    def keyword(self) -> list[str]:
        return list(self.values)

    def __str__(self) -> str:
        line = io.StringIO()
        # Quotes keep a value such as "1..2" from being read back as a range.
        has_dots = any(".." in value for value in self.values)
        quoting = csv.QUOTE_ALL if has_dots else csv.QUOTE_MINIMAL
        csv.writer(line, quoting=quoting).writerow(self.values)  # type: ignore[arg-type]
        return f"{self.column}={line.getvalue()[:-2]}"

    def matches(self, cells: "pd.Series") -> "Array":
        import pandas as pd

        if cells.dtype.kind in "iuf":
            numbers = pd.to_numeric(pd.Series(self.values), errors="coerce").dropna()
            kept: Array = cells.isin(numbers).to_numpy(bool)
        else:
            kept = cells.astype("str").isin(self.values).to_numpy(bool)
        return kept


Filter = Range | Values


def filters_of(where: Where) -> tuple[Filter, ...]:
    """Checked filters, one a column, in a fixed order so that equal ones compare equal.

    In a mapping, a tuple of two numbers or None is a range, and anything else is values.
    """
    if isinstance(where, Mapping):
        filters = [_filter(str(column), wanted) for column, wanted in where.items()]
    else:
        given = [where] if isinstance(where, str) else () if where is None else where
        if not isinstance(given, Iterable):
            raise CorrsetError(f"{option('where')} must map columns to ranges or values.")
        filters = [each if isinstance(each, Filter) else _parsed(str(each)) for each in given]
    columns = [each.column for each in filters]
    if twice := [column for column in columns if columns.count(column) > 1]:
        raise CorrsetError(f"{option('where')} names {twice[0]!r} twice; give it one filter.")
    return tuple(sorted(filters, key=lambda each: each.column))


def passing(filters: Iterable[Filter], metadata: "pd.DataFrame", count: int) -> "Array":
    """Which of the `count` series pass every filter. A missing value passes none."""
    import numpy as np

    passes = np.ones(count, np.bool_)
    columns = {str(name): name for name in metadata}
    for each in filters:
        if each.column not in columns:
            known = f"there are {first_names(list(columns), 20)}" if columns else "there is none"
            raise CorrsetError(f"{option('where')}: no metadata column {each.column!r}; {known}.")
        passes &= each.matches(metadata[columns[each.column]])
    return passes


def _filter(column: str, wanted: Any) -> Filter:
    is_pair = isinstance(wanted, tuple) and len(wanted) == 2
    if is_pair and all(end is None or isinstance(end, Real) for end in wanted):
        low = -math.inf if wanted[0] is None else float(wanted[0])
        high = math.inf if wanted[1] is None else float(wanted[1])
        if not low <= high:
            raise CorrsetError(
                f"{option('where')}: the range of {column!r} must run from low to high, "
                f"not from {low:g} to {high:g}."
            )
        return Range(column, low, high)
    many = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return Values(column, tuple(sorted({str(value) for value in many})))


def _parsed(text: str) -> Filter:
    column, equals, wanted = (part.strip() for part in text.partition("="))
    if not equals:
        raise CorrsetError(
            f"{option('where')}: write a filter as period=0.2..1 or class=RRab,RRc, not {text!r}."
        )
    ends: tuple[float | None, ...] = ()
    with suppress(ValueError):
        ends = tuple(float(end) if end.strip() else None for end in wanted.split(".."))
    if len(ends) == 2:
        return _filter(column, ends)
    try:
        return _filter(column, next(csv.reader([wanted], skipinitialspace=True)))
    except csv.Error as error:
        raise CorrsetError(f"{option('where')}: {text!r:.60} is not a list of values.") from error


def _number_text(number: float) -> str:
    return repr(number).removesuffix(".0")
