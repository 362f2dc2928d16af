"""Which column of a table plays which role, and how that is said."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from corrset.readers import conventions as names
from corrset.readers.conventions import key, named
from corrset.readers.table import Table, listed

ROWS_SAMPLED = 200_000
ROW_NUMBER_NAMES = ("", "column_1", "unnamed_0", "no")
MAGNITUDE_RANGE = (-2, 29.9)


@dataclass(frozen=True)
class Roles:
    """The columns of a table of time-stamped readings. `values` maps a column to its label."""

    layout: str
    time: list[str]
    values: dict[str, str]
    ids: list[str] = field(default_factory=list)
    error: str | None = None
    band: str | None = None
    quantity: str = "value"
    # Times, values and errors of further bands, side by side with the first.
    more_bands: list[list[str]] = field(default_factory=list)

    def columns(self) -> dict[str, list[str]]:
        singles = {"error": self.error, "band": self.band}
        found = {"id": self.ids, "time": self.time, "value": list(self.values)}
        found |= {role: [name] for role, name in singles.items() if name}
        found["further bands"] = [name for band in self.more_bands for name in band]
        return {role: columns for role, columns in found.items() if columns}


def repeats(column: pd.Series) -> bool:
    sample = column.iloc[:ROWS_SAMPLED].dropna()
    return bool(sample.nunique() <= 0.9 * len(sample) and len(sample) > 1)


def bookkeeping(table: Table) -> set[str]:
    """Numeric columns that are no series: labels, row numbers, and further spellings of time."""
    labels = named(table.holding("number", "gap"), (*names.ANNOTATIONS, "id"))
    found = {name for name in labels if not (table.numbers(name) % 1 > 0).any()}
    found |= {*named(table.names, names.TIME_WORDS)}
    first = table.names[0]
    is_nameless = table.kinds[first] == "number" and key(first) in ROW_NUMBER_NAMES
    if is_nameless and (np.diff(table.numbers(first)) > 0).sum() > 0.9 * (len(table) - 1):
        found.add(first)
    return found


def describe_roles(table: Table, roles: Roles) -> str:
    """One line that says what was understood, with every column of the table in it."""
    titles = {"long": "Long table", "wide": "Wide table", "single": "One series a file"}
    survey = names.survey_of(table.names) if roles.quantity in ("magnitude", "flux") else None
    title = titles[roles.layout] + (f" ({survey.name})" if survey else "")
    return summary(title, table, roles.columns())


def summary(
    title: str, table: Table, columns: dict[str, list[str]], unsaid: Iterable[str] = ()
) -> str:
    used = {name for role in (*columns.values(), unsaid) for name in role}
    columns = columns | {"not used": [name for name in table.names if name not in used]}
    prefix = "" if table.headed else "column "
    said = (f"{role}: {prefix}{listed(found, 12)}" for role, found in columns.items() if found)
    return f"{title}. {'; '.join(said)}".removesuffix(". ")
