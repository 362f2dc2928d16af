"""Which columns name the series of a long table."""

import pandas as pd

from corrset.readers.guess.roles import Roles, repeats
from corrset.readers.options import ReadOptions
from corrset.readers.tables import conventions as names
from corrset.readers.tables.conventions import key, named
from corrset.readers.tables.table import ROWS_SAMPLED, Table


def id_columns(table: Table, roles: Roles, options: ReadOptions) -> list[str]:
    """The columns that name the series: those called so, and any that tell readings apart."""
    if options.id:
        return table.chosen("id", options.id)
    taken = {*roles.time, roles.error, roles.band, *named(table.names, names.ANNOTATIONS)}
    taken |= {*table.chosen("value", options.value), *named(roles.values, names.VALUES)}
    taken |= {*named(table.names, names.TIMES)}
    free = [name for name in table.names if name not in taken and table.kinds[name] != "gap"]
    called = named(free, names.IDS) + [name for name in free[:50] if key(name).endswith("_id")]
    called = [name for name in called if _is_label(table, name)]
    if roles.quantity in ("magnitude", "flux") and table.headed:
        return named(called, names.IDS)[:1]
    if len(set(roles.values) - set(called)) > 1 and not named(roles.values, names.VALUES):
        batches = [name for name in called if _names_batches(table, name, roles.time)]
        free, called = ([name for name in each if name not in batches] for each in (free, called))
    worded = [name for name in free if table.kinds[name] == "text" and repeats(table.frame[name])]
    if not table.headed and free[0] < roles.time[0] and _is_label(table, free[0]):
        called = free[:1]

    ids = called[:1]
    others = [name for name in dict.fromkeys(called[1:] + worded) if name not in ids][:20]
    if not ids and not others:
        return _numbered_ids(table, roles.time, [n for n in free if n in roles.values][:-1][:3])
    if not others:
        return ids
    sample = table.frame.iloc[:ROWS_SAMPLED].assign(**{"": table.file_of_row[:ROWS_SAMPLED]})

    def distinct(*columns: str) -> int:
        return len(sample) - int(sample.duplicated(list(columns)).sum())

    for name in others:
        stamp = ["", *roles.time, *ids]
        separates = distinct(*stamp, name) > 1.2 * distinct(*stamp)
        varies = sample[name].notna().all() and distinct(*ids, name) > (
            distinct(*ids) if ids else 1
        )
        is_only_name = not ids and len(roles.values) == 1 and name == worded[0] and len(worded) == 1
        if separates or (
            varies and (name in called or (is_only_name and _takes_turns(sample[name])))
        ):
            ids.append(name)
    varying = [name for name in ids if table.frame[name].nunique() > 1]
    return varying or ids[:1]


def _numbered_ids(table: Table, time: list[str], candidates: list[str]) -> list[str]:
    """A column of whole numbers, such as a shop's, that all come round at every time."""
    sample = table.frame.iloc[: min(ROWS_SAMPLED, table.sizes[0])]
    per_time = len(sample) / len(sample.drop_duplicates(time)) if candidates else 1
    for name in candidates if per_time >= 1.5 and len(sample) >= 6 else []:
        is_few = _is_label(table, name) and sample[name].nunique() <= 2 * per_time
        if is_few and sample.duplicated([*time, name]).mean() < 0.01:
            return [name]
    return []


def _names_batches(table: Table, name: str, time: list[str]) -> bool:
    """Whether a column cuts one log into runs that follow one another, as a run_id does."""
    if len(table.files) > 1 or len(time) > 1 or named([name], names.IDS):
        return False
    times = table.frame[time[0]].head(ROWS_SAMPLED)
    if table.kinds[time[0]] == "number":
        times = pd.Series(table.numbers(time[0]))
    runs = pd.Index(pd.factorize(table.frame[name])[0])
    return bool(runs.is_monotonic_increasing and times.is_monotonic_increasing and times.is_unique)


def _takes_turns(column: pd.Series) -> bool:
    """Whether labels are shared out like names of series, not like a status that is mostly fine."""
    shares = column.value_counts(normalize=True)
    return bool(shares.iloc[0] < 0.8 and len(shares) <= len(column) / 3)


def _is_label(table: Table, name: str) -> bool:
    column = table.frame[name]
    if table.kinds[name] == "number" and key(name) not in (*names.STAR_IDS, "id"):
        values = pd.to_numeric(column.iloc[:1000], errors="coerce").dropna()
        if (values % 1 != 0).any() or key(name) in ("signal", "measurement", "field"):
            return False
    return table.kinds[name] != "date" and (repeats(column) or len(column) < 2)
