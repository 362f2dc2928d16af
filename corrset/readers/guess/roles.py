"""Which column of a table plays which role, and how that is said."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np
import pandas as pd

from corrset.readers.tables import conventions as names
from corrset.readers.tables.conventions import key, named
from corrset.readers.tables.table import ROWS_SAMPLED, Table, is_unnamed, listed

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
    numeric = table.holding("number", "gap")
    labels = named(numeric, (*names.ANNOTATIONS, *names.DATE_PARTS, "id"))
    labels += [name for name in numeric[:50] if key(name).endswith("_id")]
    found = {name for name in labels if table.is_whole(name)}
    # How pandas writes its index.
    for name in takewhile(is_unnamed, table.names[:-1]):
        if table.kinds[name] != "number" or table.is_whole(name) or table.runs_forward(name):
            found.add(name)
    found |= {name for name in named(numeric, names.ELAPSED) if table.runs_forward(name)}
    found |= {*table.names[: table.index_levels]}
    found |= {
        name for name in named(table.names, names.TIME_WORDS) if not _is_duration(table, name)
    }
    leading = [name for name in table.names[:3] if table.kinds[name] == "number"]
    counters = named(leading, (*names.ROW_NUMBERS, "column_1"))
    steps = {name: np.diff(table.numbers(name)) for name in counters}
    return found | {name for name in counters if (steps[name] > 0).sum() > 0.9 * (len(table) - 1)}


def _is_duration(table: Table, name: str) -> bool:
    """Whether a "time" beside the dates is a measurement, as a response time is."""
    is_beside_dates = key(name) == "time" and table.holding("date")
    return bool(is_beside_dates and table.kinds[name] == "number" and not table.runs_forward(name))


def sample_columns(table: Table) -> list[str]:
    """The columns whose names form a sequence, as t0, t1, t2 or 2020, 2021, 2022 do."""
    numeric = [name for name in table.names if table.kinds[name] in ("number", "gap")]
    families = pd.Series(numeric, dtype="str").str.replace(r"[-+]?\d[\d.e:/ +-]*", "#", regex=True)
    counts = families[families.str.contains("#") & (families != "column #")].value_counts()
    if counts.empty or counts.iloc[0] < max(3, len(numeric) / 2):
        return []
    return [numeric[place] for place in np.flatnonzero(families == counts.index[0])]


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
