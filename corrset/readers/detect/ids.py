"""Which columns name the series of a long table."""

import pandas as pd

from corrset.readers.detect.roles import Roles
from corrset.readers.tables import Table, has_word, key, names

MOST_CANDIDATES = 20


def id_columns(table: Table, roles: Roles) -> list[str]:
    """The columns that are called ids, and any further ones that tell the readings apart."""
    taken = {*roles.time, roles.error, roles.band, *table.named(names.VALUES, roles.values)}
    taken |= {*table.named(names.TIMES + names.ANNOTATIONS)}
    leading = dict.fromkeys(table.named(names.IDS) + table.leading)
    labels = [name for name in leading if name not in taken and _is_label(table, name)]
    repeated = list(filter(table.repeats, labels))[:MOST_CANDIDATES]

    ids = _influx_key(table, labels) or _called(table, roles, repeated)
    if roles.is_light:
        return ids[:1] or [name for name in repeated if _restarts_days(table, roles, name)][:1]
    words = [name for name in labels if table.kinds[name] == "text"]
    for name in labels[: 2 * MOST_CANDIDATES]:
        signs = names.is_id(name) + (name in words) + (name in repeated)
        if signs >= 2 and name not in ids and _tells_apart(table, roles, ids, name, words):
            ids.append(name)
    ids = ids or [name for name in repeated[:3] if _comes_round(table, roles, name)][:1]
    return [name for name in ids if len(ids) > 1 and table.frame[name].nunique() > 1] or ids[:1]


def _is_label(table: Table, name: str) -> bool:
    if table.kinds[name] == "number" and key(name) not in (*names.STAR_IDS, "id"):
        return table.is_whole(name) and key(name) not in ("signal", "measurement", "field")
    return table.kinds[name] in ("text", "number")


def _influx_key(table: Table, labels: list[str]) -> list[str]:
    """InfluxDB numbers its series in "table". Their names are the tags that are fixed in each."""
    if not {"result", "table"} <= set(table.names[:3]):
        return []
    tags = [name for name in labels if table.kinds[name] == "text" or "_value" in table.names]
    return [name for name in tags if _count(table, "table", name) == _count(table, "table")]


def _called(table: Table, roles: Roles, labels: list[str]) -> list[str]:
    """The labels that their name or, without a header, their place marks as ids."""
    if not table.headed:
        return [name for name in labels[:1] if int(name) < int(roles.time[0])]
    if roles.is_light:
        several = [name for name in table.named(names.STAR_NAMES, labels) if _varies(table, name)]
        return table.named((*names.STAR_IDS, "id", "name"), labels) + several
    # Beside several measurements, a column such as run_id may only cut one log into stretches.
    is_sure = _has_one_value(table, roles)
    called = [name for name in labels if key(name) in names.IDS or (is_sure and names.is_id(name))]
    return called[:1] + [name for name in called[1:] if _varies(table, name, called[0])]


def _tells_apart(table: Table, roles: Roles, ids: list[str], name: str, words: list[str]) -> bool:
    """Whether a label parts readings of one time, or else behaves like the name of a series."""
    if _count(table, *roles.time, *ids, name) > 1.2 * _count(table, *roles.time, *ids):
        return True
    column, shares = table.frame[name], table.frame[name].value_counts(normalize=True)
    # Names of series are shared out evenly, unlike a status that is mostly fine.
    if shares.iloc[0] >= 0.8 or len(shares) > len(table) / 3 or not _varies(table, name, *ids):
        return False
    if names.is_id(name) or not _has_one_value(table, roles):
        return names.is_id(name) and bool(_changes(column).sum() > len(shares))
    values = table.sample(table.first(names.VALUES, roles.values) or [*roles.values, name][0])
    is_smoother = values.diff().abs().mean() > 3 * values.groupby(column).diff().abs().mean()
    return bool(is_smoother or (not ids and words == [name]))


def _comes_round(table: Table, roles: Roles, name: str) -> bool:
    """Whether a few whole numbers, such as those of shops, each come once at every time."""
    if name not in list(roles.values)[:-1] or len(table) < 6:
        return False
    per_time = len(table) / _count(table, *roles.time)
    is_few = per_time >= 1.5 and table.frame[name].nunique() <= 2 * per_time
    return is_few and _count(table, *roles.time, name) > 0.99 * len(table)


def _restarts_days(table: Table, roles: Roles, name: str) -> bool:
    """Whether a light curve's days go back just where a label changes."""
    days = table.frame[roles.time[0]].rank()
    goes_back = days.groupby([table.file_of_row, table.frame.get(roles.band, days * 0)]).diff() <= 0
    changes = _changes(table.frame[name])
    explains = changes[goes_back].all() and goes_back[changes].mean() >= 0.4
    return bool(explains and not has_word(name, names.INSTRUMENTS))


def _has_one_value(table: Table, roles: Roles) -> bool:
    values = [name for name in roles.values if not names.is_id(name)]
    return len(values) <= 1 or bool(table.named(names.VALUES, values))


def _varies(table: Table, name: str, *within: str) -> bool:
    groups = table.frame[name].groupby(table.labels(within) if within else table.file_of_row * 0)
    return bool(table.frame[name].notna().all() and groups.nunique().max() > 1)


def _changes(column: pd.Series) -> pd.Series:
    return pd.Series(pd.factorize(column)[0]).diff() != 0


def _count(table: Table, *columns: str) -> int:
    """How many different rows these columns have, file by file."""
    return int((~table.frame[list(columns)].assign(**{"": table.file_of_row}).duplicated()).sum())
