"""Which columns hold values, and so whether a table with times is long, wide or one series."""

import re
from dataclasses import replace
from typing import cast

from corrset.collection import Quantity
from corrset.errors import option
from corrset.readers.detect.ids import id_columns
from corrset.readers.detect.roles import Roles, bookkeeping
from corrset.readers.detect.stars import light_curve
from corrset.readers.options import ReadOptions
from corrset.readers.tables import Table, key, names

# A field of a price table, with the ticker before it or after it.
FIELDS = "((?:adj[._ ]?)?close|open|high|low|volume)"
PRICE = re.compile(f"(?i)(?:(.+?)[/._ ])??{FIELDS}(?:[/._ ](.+))?")


def timed_roles(table: Table, time: list[str], ids: list[str], options: ReadOptions) -> Roles:
    """The roles of the columns beside `time`, given the `ids` that are already known."""
    error, band = table.chosen("error", options.error), table.chosen("band", options.band)
    free = [name for name in table.holding("number") if name not in time + ids + error + band]
    base = Roles({name: name for name in table.chosen("value", options.value) or free}, time)
    roles = light_curve(table, base, options) if time and options.layout != "wide" else None
    roles = roles or (base if options.value else _prices(table, base) or _measurements(table, base))
    roles = replace(roles, error=[*error, roles.error][0], band=[*band, roles.band][0])
    roles = replace(roles, quantity=cast(Quantity, options.quantity or roles.quantity))

    if not ids and options.layout not in ("wide", "single"):
        ids = id_columns(table, roles)
    if not ids and options.layout == "long":
        raise table.refusal(f"no column names the series; choose one with {option('id')}.")
    values = {name: label for name, label in roles.values.items() if name not in ids}
    are_trades = table.named(("symbol", "ticker"), ids)
    one = table.named(names.VALUES + (names.PRICES if are_trades else ()), values)[:1]
    if one and not options.value and (ids or roles.error or options.layout == "single"):
        values = {one[0]: ""}
        if key(one[0]) in names.PRICES and not options.quantity:
            roles = replace(roles, quantity="price")
    if not values:
        raise table.refusal("no column holds numbers to compare.")
    if len(values) > 1 and options.layout == "single":
        raise table.refusal(f"choose the column of values with {option('value')}.")
    if len(values) == 1 and (ids or not table.headed or table.named(names.VALUES, values)):
        values = dict.fromkeys(values, "")
    layout = "long" if ids else "wide" if len(values) > 1 else "single"
    return replace(roles, layout=layout, ids=ids, values=values)


def _prices(table: Table, base: Roles) -> Roles | None:
    """Each ticker's adjusted close or close, if the table has highs too, or nothing but prices."""
    matches = [match for name in base.values if (match := PRICE.fullmatch(name))]
    fields = {(m[1] or m[3] or "", re.sub("[._ ]", "", m[2].lower())): m.string for m in matches}
    closes = {ticker: name for (ticker, field), name in fields.items() if field == "close"}
    closes |= {ticker: name for (ticker, field), name in fields.items() if field == "adjclose"}
    if len(table.named(("open", "high", "low"), base.values)) == 3:
        closes = dict(zip([""], table.named(names.PRICES, base.values), strict=False))
    elif any((ticker, "high") not in fields for ticker in closes):
        closes = closes if len(matches) == len(base.values.keys() - bookkeeping(table)) else {}
    values = {name: ticker for ticker, name in closes.items()}
    return replace(base, values=values, quantity="price") if values else None


def _measurements(table: Table, base: Roles) -> Roles:
    """Every column of numbers that does not only keep the books."""
    # A column called "state" that mixes words and numbers is still the column of values.
    mixed = table.named(names.VALUES[: 1 if base.values else None], table.holding("text"))[:1]
    silent = table.holding("gap") if base.values and table.headed else []
    values = {*base.values, *mixed, *(n for n in silent if not n.startswith(names.UNNAMED))}
    # A fixed whole number to the left of the time is a station's number.
    left = table.names[: table.names.index(base.time[0])] if base.time and len(table) > 2 else []
    values -= {name for name in left[:3] if table.is_whole(name) and not table.steps(name).any()}
    values -= bookkeeping(table)
    # Among other measurements, "value" and "error" are just two more.
    is_one_quantity = len(values) <= 3 or len(table.files) > 1 or table.named(names.IDS)
    has_error = is_one_quantity and table.named(names.VALUES, values)
    error = table.first(names.ERRORS, values) if has_error else None
    kept = {name: name for name in table.names if name in values and name != error}
    return Roles(kept, base.time, error=error)
