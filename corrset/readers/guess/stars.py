"""Whether a table holds light curves, and in which columns."""

import re

import pandas as pd

from corrset.readers.guess.roles import MAGNITUDE_RANGE, Roles, bookkeeping
from corrset.readers.options import ReadOptions
from corrset.readers.tables import conventions as names
from corrset.readers.tables.conventions import key, named
from corrset.readers.tables.table import ROWS_SAMPLED, Table
from corrset.readers.tables.times import is_unix_time

MOST_BANDS = 12
BAND_MAGNITUDE = r"[a-z]{1,2}_?mag|mag_?[a-z]{1,2}"


def photometry_roles(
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
    known = {*value, error, *named(numeric, names.IDS), *bookkeeping(table)}
    # Among other measurements, "flux" and "error" may be just two more.
    has_others = len(table.files) > 1 or named(table.names, names.IDS)
    is_measured = _error(numeric, value[0]) or known.issuperset(numeric) or (error and has_others)
    in_days = table.kinds[time[0]] == "number" and not is_unix_time(table.numbers(time[0]))
    evident = key(time[0]) in names.DAY_COUNTS or names.survey_of(table.names) or options.quantity
    if not (evident or (error and band) or (in_days and (band or is_measured))):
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
