"""Which columns name the series of a long table."""

from corrset.readers.detect.roles import Roles
from corrset.readers.tables import Table, has_word, key, names

MOST_CANDIDATES = 20


def id_columns(table: Table, roles: Roles) -> list[str]:
    """The column that is called an id, and any further ones that tell readings apart."""
    taken = {*roles.time, roles.error, roles.band, *table.named(names.VALUES, roles.values)}
    taken |= {*table.named(names.TIMES), *table.named(names.ANNOTATIONS)}
    leading = dict.fromkeys(table.named(names.IDS) + table.leading)
    labels = [name for name in leading if name not in taken and _is_label(table, name)]
    if roles.is_light and table.headed:
        return _star_id(
            table, roles, [n for n in labels if n not in roles.values and table.repeats(n)]
        )
    ids = _influx_key(table, labels) or _telling_apart(table, roles, labels)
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
    return [name for name in tags if _count(table, ["table", name]) == _count(table, ["table"])]


def _telling_apart(table: Table, roles: Roles, labels: list[str]) -> list[str]:
    called = [name for name in labels if names.is_id(name)]
    has_one_value = len(roles.values.keys() - called) <= 1 or table.named(
        names.VALUES, roles.values
    )
    # Beside several measurements, a column such as run_id may only cut one log into stretches.
    sure = [n for n in called if (has_one_value or key(n) in names.IDS) and table.repeats(n)]
    if not table.headed:
        sure = [
            name for name in labels[:1] if int(name) < int(roles.time[0]) and table.repeats(name)
        ]
    words = [name for name in labels if table.kinds[name] == "text" and table.repeats(name)]
    others = [name for name in called if table.kinds[name] == "text" or table.repeats(name)] + words

    ids = sure[:1]
    for name in [name for name in dict.fromkeys(others) if name not in ids][:MOST_CANDIDATES]:
        stamp = [*roles.time, *ids]
        varies = table.frame[name].notna().all() and _count(table, [*ids, name]) > _count(
            table, ids
        )
        is_alone = not ids and words == [name]
        is_likely = name in called or (has_one_value and (is_alone or _smooths(table, roles, name)))
        is_id = varies and (name in sure or (is_likely and _takes_turns(table, name)))
        if is_id or _count(table, [*stamp, name]) > 1.2 * _count(table, stamp):
            ids.append(name)
    # Failing those, a few whole numbers, such as shops', may all come round at every time.
    for name in (
        [] if ids or len(table) < 6 else [n for n in labels if n in list(roles.values)[:-1]][:3]
    ):
        per_time = len(table) / _count(table, roles.time)
        is_few = per_time >= 1.5 and table.frame[name].nunique() <= 2 * per_time
        if is_few and _count(table, [*roles.time, name]) > 0.99 * len(table):
            return [name]
    return ids


def _count(table: Table, columns: list[str]) -> int:
    """How many different rows these columns have, file by file."""
    return int((~table.frame[columns].assign(**{"": table.file_of_row}).duplicated()).sum())


def _smooths(table: Table, roles: Roles, name: str) -> bool:
    """Whether the values jump about from row to row, but much less within each label."""
    values = table.sample([*table.named(names.VALUES, roles.values), *roles.values, name][0])
    within = values.groupby(table.frame[name]).diff()
    return bool(values.diff().abs().mean() > 3 * within.abs().mean())


def _takes_turns(table: Table, name: str) -> bool:
    """Whether labels are shared out like names of series, unlike a status or a run's number."""
    column = table.frame[name]
    shares, runs = column.value_counts(normalize=True), column.ne(column.shift()).sum()
    is_in_stretches = runs == len(shares) and names.is_id(name)
    return bool(shares.iloc[0] < 0.8 and len(shares) <= len(column) / 3 and not is_in_stretches)


def _star_id(table: Table, roles: Roles, labels: list[str]) -> list[str]:
    """The column that is called a star's id, or else one at whose changes the days start again."""
    if called := table.named((*names.STAR_IDS, "id", "name"), labels):
        return called[:1]
    varying = [name for name in labels if table.frame[name].nunique() > 1][:MOST_CANDIDATES]
    if not varying or (called := table.named(names.STAR_NAMES, varying)):
        return called[:1]
    days = table.frame[roles.time[0]].rank()
    goes_back = days.groupby([table.file_of_row, table.frame.get(roles.band, days * 0)]).diff() <= 0
    for name in varying if goes_back.any() else []:
        changes = table.labels([name]).ne(table.labels([name]).shift())
        explains = changes[goes_back].all() and goes_back[changes].mean() >= 0.4
        if explains and not has_word(name, names.INSTRUMENTS):
            return [name]
    return []
