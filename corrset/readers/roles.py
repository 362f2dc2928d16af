"""Which layout a table has, and which of its columns plays which role."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from corrset.collection import Array
from corrset.errors import CorrsetError
from corrset.readers import conventions as names
from corrset.readers.conventions import key, named
from corrset.readers.options import ReadOptions
from corrset.readers.table import UNNAMED, Table, listed
from corrset.readers.times import is_unix_time

NO_TIME = "none"
DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")
MAGNITUDE_RANGE = (-2, 29.9)
ROWS_SAMPLED = 200_000
MOST_BANDS = 12
BAND_MAGNITUDE = r"[a-z]{1,2}_?mag|mag_?[a-z]{1,2}"
CLOSE = r"(?i)^(?:(.+?)[/._ ])??((?:adj[._ ]?)?close)(?:[/._ ](.+))?$"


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


def time_columns(table: Table, options: ReadOptions) -> list[str]:
    """The column or columns that hold the time; none when rows are only in order."""
    if options.time == NO_TIME or options.layout == "rows":
        return []
    if options.time:
        return table.chosen("time", options.time)
    dates, numeric = table.holding("date"), table.holding("number")
    if days := named(numeric, names.DAY_COUNTS):
        return days[:1]
    parts = named(numeric, DATE_PARTS)
    if not dates and [key(name) for name in parts[:2]] == ["year", "month"]:
        return parts
    worded = [n for n in table.names[:50] if not names.TIME_WORDS.isdisjoint(key(n).split("_"))]
    if dates:
        best = list(dict.fromkeys([*named(dates, names.TIMES), *dates]))[:4]
        hours = [name for name in best if _is_time_of_day(table.frame[name])]
        days = [name for name in best if name not in hours]
        is_whole = days and re.search(r":(?!00:00$|00$)", _first(table.frame[days[0]]))
        return days[:1] if is_whole else days[:1] + hours[:1]
    # A name such as "t" or "time_in_use" may be a measurement, unless it runs forward.
    for name in [*named(table.names, names.TIMES), *worded]:
        if key(name) in names.TIME_WORDS or (name in numeric and _runs_forward(table, name)):
            return [name]
    for name in numeric[:3]:
        values = table.numbers(name)[:ROWS_SAMPLED]
        is_first = name == numeric[0] and not named([name], names.IDS)
        if is_first and is_unix_time(values) and _runs_forward(table, name):
            return [name]
        # Without names, a time is what only ever grows, in a table taller than a row of samples.
        unnamed = not table.headed and len(table.names) <= max(3, min(len(table), 50))
        if unnamed and len(table.names) > 1 and _runs_forward(table, name, strictly=True):
            if name == numeric[0] and len(numeric) > 1 and not _counts_rows(values, table):
                return [name]
            if len(table.names) <= 5 and name != numeric[-1] and _repeats(table.frame.iloc[:, 0]):
                return [name]
    return []


def _counts_rows(values: Array, table: Table) -> bool:
    return len(table.names) > 5 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _first(column: pd.Series) -> str:
    return str(next(iter(column.head(1000).dropna()), ""))


def _is_time_of_day(column: pd.Series) -> bool:
    return bool(re.match(r"\d+:\d\d", _first(column)))


def _runs_forward(table: Table, name: str, *, strictly: bool = False) -> bool:
    steps = np.diff(table.numbers(name)[:ROWS_SAMPLED])
    forward, back, level = (steps > 0).sum(), (steps < 0).sum(), (steps == 0).sum()
    if strictly:
        return bool(forward >= 4 * (back + level) and forward > 1)
    return bool(max(forward, back) > 3 * min(forward, back))


def _repeats(column: pd.Series) -> bool:
    sample = column.iloc[:ROWS_SAMPLED].dropna()
    return bool(sample.nunique() <= 0.9 * len(sample) and len(sample) > 1)


def find_roles(table: Table, time: list[str], options: ReadOptions) -> Roles:
    """The roles of the columns beside `time`."""
    roles = _values(table, time, options)
    if not roles.values:
        raise CorrsetError(f"no column holds numbers to compare. {table.listing}")
    error = (*table.chosen("error", options.error), roles.error)[0]
    band = (*table.chosen("band", options.band), roles.band)[0]
    roles = replace(roles, error=error, band=band, quantity=options.quantity or roles.quantity)
    ids = [] if options.layout in ("wide", "single") else _ids(table, roles, options)
    if options.layout == "long" and not ids:
        raise CorrsetError(f"no column names the series; choose one with --id. {table.listing}")

    values = {name: label for name, label in roles.values.items() if name not in ids}
    one = named(values, names.VALUES + (names.PRICES if _are_trades(ids) else ()))[:1]
    if one and not options.value and (ids or error or options.layout == "single"):
        values = {one[0]: ""}
        if key(one[0]) in names.PRICES and not options.quantity:
            roles = replace(roles, quantity="price")
    if len(values) == 1 and (ids or not table.headed or named(values, names.VALUES)):
        values = dict.fromkeys(values, "")
    if not values or (options.layout == "single" and len(values) > 1):
        raise CorrsetError(f"choose the column of values with --value. {table.listing}")
    layout = "long" if ids else "wide" if len(values) > 1 else "single"
    return replace(roles, layout=layout, ids=ids, values=values)


def id_columns(frame: pd.DataFrame, options: ReadOptions) -> list[str]:
    """The columns that name the series in a long table; none if it is not one."""
    table = Table.of(frame, "data", options.decimal)
    time = time_columns(table, options)
    return find_roles(table, time, options).ids if time else []


def _are_trades(ids: list[str]) -> bool:
    return bool(named(ids, ("symbol", "ticker")))


def _values(table: Table, time: list[str], options: ReadOptions) -> Roles:
    chosen = table.chosen("value", options.value)
    taken = {*time, *table.chosen("id", options.id), *table.chosen("error", options.error)}
    taken |= {*table.chosen("band", options.band)}
    numeric = [name for name in table.holding("number") if name not in taken]
    if options.layout != "wide" and (star := _photometry(table, time, numeric, chosen, options)):
        return star
    if chosen:
        return Roles("", time, {name: name for name in chosen})
    if closes := _closes(numeric):
        return Roles("", time, closes, quantity="price")
    silent = [name for name in table.holding("gap") if not name.startswith(UNNAMED.format(""))]
    # A state column of words and numbers mixed is still the column of values.
    mixed = named(table.holding("text"), names.VALUES[:1] if numeric else names.VALUES)[:1]
    values = {*numeric, *mixed, *(silent if numeric and table.headed else ())}
    values -= taken | bookkeeping(table)
    errors = named(values, names.ERRORS) if named(values, names.VALUES) else []
    kept = {name: name for name in table.names if name in values and name not in errors[:1]}
    return Roles("", time, kept, error=(*errors, None)[0])


def bookkeeping(table: Table) -> set[str]:
    """Numeric columns that are no series: labels, row numbers, and further spellings of time."""
    labels = named(table.holding("number", "gap"), (*names.ANNOTATIONS, "id"))
    found = {name for name in labels if not (table.numbers(name) % 1 > 0).any()}
    found |= {*named(table.names, names.TIME_WORDS)}
    first = table.names[0]
    if table.kinds[first] == "number" and (key(first) in ("column_1", "unnamed_0", "no", "")):
        found |= {first} if (np.diff(table.numbers(first)) > 0).mean() > 0.9 else set()
    return found


def _closes(columns: list[str]) -> dict[str, str]:
    """The closing prices of a price table, each with its ticker if the name holds one."""
    if len(named(columns, ("open", "high", "low"))) == 3:
        return dict.fromkeys(named(columns, names.PRICES)[:1], "")
    matches = [match for name in columns if (match := re.match(CLOSE, name))]
    words = {word for name in columns for word in key(name).split("_")} if matches else set()
    if not ({"high", "low"} <= words or {"volume"} <= words or len(matches) == len(columns)):
        return {}
    adjusted = [match for match in matches if match[2].lower() != "close"]
    return {match.string: match[1] or match[3] or "" for match in adjusted or matches}


def _photometry(
    table: Table, time: list[str], numeric: list[str], chosen: list[str], options: ReadOptions
) -> Roles | None:
    """The roles in a light curve, or None if the table is not one."""
    if not table.headed and not chosen:
        return _unnamed_photometry(table, time)
    by_band = [
        n for n in numeric[:100] if re.fullmatch(BAND_MAGNITUDE, key(n)) and _error(numeric, n)
    ]
    magnitudes = [n for n in named(numeric, names.MAGNITUDES) or by_band if _magnitudes(table, n)]
    value = chosen or [*magnitudes, *named(numeric, names.FLUXES)][:1]
    if options.quantity in ("magnitude", "flux"):
        value = value or named(numeric, names.VALUES)[:1]
    elif len(value) != 1 or not re.search("mag|flux", key(value[0])):
        return None
    if len(value) != 1:
        return None
    error = (*_error(numeric, value[0]), *named(numeric, names.ERRORS), None)[0]
    band = (*named(table.names, names.BANDS), None)[0]
    is_alone = len(set(numeric) - {*value, *named(numeric, names.IDS)} - bookkeeping(table)) == 0
    in_days = table.kinds[time[0]] == "number" and not is_unix_time(table.numbers(time[0]))
    evident = key(time[0]) in names.DAY_COUNTS or names.survey_of(table.names) or options.quantity
    if not (evident or (error and band) or (in_days and (error or band or is_alone))):
        return None
    quantity = "flux" if "flux" in key(value[0]) else "magnitude"
    others = by_band[1:] if value == by_band[:1] and not chosen else []
    more = [[time[0], name, *_error(numeric, name)] for name in others]
    return Roles("", time, {value[0]: ""}, [], error, band, quantity, more)


def _error(columns: list[str], value: str) -> list[str]:
    return named(columns, [pattern.format(key(value)) for pattern in names.ERROR_PATTERNS])[:1]


def _magnitudes(table: Table, name: str) -> bool:
    values = pd.Series(table.numbers(name)[:ROWS_SAMPLED])
    return bool(values.between(*MAGNITUDE_RANGE).sum() > values.count() / 4)


def _unnamed_photometry(table: Table, time: list[str]) -> Roles | None:
    """A time, a magnitude or flux and its error, as surveys publish them without a header."""
    triples = _triples(table)
    if not triples or triples[0][0] != time[0]:
        return None
    (_, value, error), *more = triples
    quantity = "magnitude" if _magnitudes(table, value) else "flux"
    after = [name for name in table.holding("text") if int(name) > int(error)]
    band = next((name for name in after if table.frame[name].str.len().max() <= 2), None)
    return Roles("", time, {value: ""}, [], error, band, quantity, more)


def first_triple(table: Table) -> list[str]:
    """The time column of an unnamed light curve, which may follow the star's coordinates."""
    return [] if table.headed else [triple[0] for triple in _triples(table)[:1]]


def _triples(table: Table) -> list[list[str]]:
    if len(table.names) > 3 * MOST_BANDS or len(table) < 5:
        return []
    found: list[list[str]] = []
    numeric = table.holding("number")
    for triple in map(list, zip(numeric, numeric[1:], numeric[2:], strict=False)):
        if not (found and triple[0] in found[-1]) and _is_light_curve(table, triple):
            found.append(triple)
    return found if len(numeric) <= 3 * len(found) + 3 else []


def _is_light_curve(table: Table, triple: list[str]) -> bool:
    times, values, errors = (pd.Series(table.numbers(n)[: table.sizes[0]]) for n in triple)
    times, error = times[times > 0], errors.median()
    if not (times.median() > 100 and (times % 1 > 0).mean() > 0.9 and times.max() < 2.6e6):
        return False
    if (times.diff() < 0).mean() > 0.3 or (errors > 0).mean() < 0.7:
        return False
    if _magnitudes(table, triple[1]) and values.median() > 3:
        return bool(error < 0.5)
    is_julian = 40_000 < times.median() < 80_000 or times.median() > 2.4e6
    return bool(is_julian and error < 3 * values.std())


def _ids(table: Table, roles: Roles, options: ReadOptions) -> list[str]:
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
    worded = [name for name in free if table.kinds[name] == "text" and _repeats(table.frame[name])]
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
    return table.kinds[name] != "date" and (_repeats(column) or len(column) < 2)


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
