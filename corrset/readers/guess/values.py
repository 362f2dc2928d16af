"""Which columns hold values, and so whether a table is long, wide or a single series."""

import re
from dataclasses import replace

from corrset.errors import CorrsetError
from corrset.readers.guess.ids import id_columns
from corrset.readers.guess.roles import Roles, bookkeeping
from corrset.readers.guess.stars import photometry_roles
from corrset.readers.options import ReadOptions
from corrset.readers.tables import conventions as names
from corrset.readers.tables.conventions import key, named
from corrset.readers.tables.table import Table, is_unnamed

CLOSE = r"(?i)^(?:(.+?)[/._ ])??((?:adj[._ ]?)?close)(?:[/._ ](.+))?$"


def find_roles(table: Table, time: list[str], options: ReadOptions) -> Roles:
    """The roles of the columns beside `time`."""
    roles = _values(table, time, options)
    if not roles.values:
        raise CorrsetError(f"no column holds numbers to compare. {table.listing}")
    error = (*table.chosen("error", options.error), roles.error)[0]
    band = (*table.chosen("band", options.band), roles.band)[0]
    roles = replace(roles, error=error, band=band, quantity=options.quantity or roles.quantity)
    ids = [] if options.layout in ("wide", "single") else id_columns(table, roles, options)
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


def _are_trades(ids: list[str]) -> bool:
    return bool(named(ids, ("symbol", "ticker")))


def _values(table: Table, time: list[str], options: ReadOptions) -> Roles:
    chosen = table.chosen("value", options.value)
    taken = {*time, *table.chosen("id", options.id), *table.chosen("error", options.error)}
    taken |= {*table.chosen("band", options.band)}
    numeric = [name for name in table.holding("number") if name not in taken]
    if options.layout != "wide" and (
        star := photometry_roles(table, time, numeric, chosen, options)
    ):
        return star
    if chosen:
        return Roles("", time, {name: name for name in chosen})
    if closes := _closes(numeric):
        return Roles("", time, closes, quantity="price")
    silent = [name for name in table.holding("gap") if not is_unnamed(name)]
    # A state column of words and numbers mixed is still the column of values.
    mixed = named(table.holding("text"), names.VALUES[:1] if numeric else names.VALUES)[:1]
    values = {*numeric, *mixed, *(silent if numeric and table.headed else ())}
    values -= taken | bookkeeping(table)
    errors = named(values, names.ERRORS) if named(values, names.VALUES) else []
    if len(values) > 3 and len(table.files) == 1 and not named(table.names, names.IDS):
        errors = []  # Among other measurements, "value" and "error" are just two more.
    kept = {name: name for name in table.names if name in values and name not in errors[:1]}
    return Roles("", time, kept, error=(*errors, None)[0])


def _closes(columns: list[str]) -> dict[str, str]:
    """The closing prices of a price table, each with its ticker if the name holds one."""
    if len(named(columns, ("open", "high", "low"))) == 3:
        return dict.fromkeys(named(columns, names.PRICES)[:1], "")
    matches = [match for name in columns if (match := re.match(CLOSE, name))]
    keys = set(map(key, columns)) if matches else set()
    is_traded = any(
        key(f"{match[1] or ''} {field} {match[3] or ''}") in keys
        for match in matches
        for field in ("high", "volume")
    )
    if not (is_traded or len(matches) == len(columns)):
        return {}
    adjusted = [match for match in matches if match[2].lower() != "close"]
    return {match.string: match[1] or match[3] or "" for match in adjusted or matches}
