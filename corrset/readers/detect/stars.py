"""Whether a table holds light curves, and in which columns."""

import re

from corrset.collection import Quantity
from corrset.readers.detect.roles import Roles, bookkeeping
from corrset.readers.options import ReadOptions
from corrset.readers.tables import Table, has_word, key, names
from corrset.readers.tables.surveys import survey_of
from corrset.readers.tables.times import numbers_as_dates

MOST_BANDS = 12
FAINTEST = 29.9
BAND_MAGNITUDE = re.compile(r"[a-z]{1,2}_?mag|mag_?[a-z]{1,2}")
APERTURE = re.compile(r"(?i)mag_\d")


def day_counts(table: Table) -> list[str]:
    """The columns of Julian days, best first. One that is largely empty is passed over."""
    numeric = table.holding("number")[: names.LEADING]
    worded = [name for name in numeric if has_word(name, names.DAY_COUNTS)]
    found = [*table.named(names.DAY_COUNTS, numeric), *filter(table.runs_one_way, worded)]
    # Beside dates, a small JD is a ticker.
    found = [name for name in found if table.sample(name).max() > 1000 or not table.holding("date")]
    most = max((table.sample(name).count() for name in found), default=0)
    return [name for name in found if table.sample(name).count() >= 0.9 * most > 0]


def light_curve(table: Table, base: Roles, options: ReadOptions) -> Roles | None:
    """The roles in a table of light curves, or None if it holds something else."""
    time, survey = base.time[0], survey_of(table)
    if not table.headed and not options.value:
        return _without_header(table, time)
    in_days = time in day_counts(table)
    is_julian = in_days or _are_julian(table, time)
    columns = [] if survey.name else list(base.values)[:100]
    by_band = [name for name in columns if _is_band(table, name, is_julian)]
    called = table.named(names.MAGNITUDES) or list(filter(APERTURE.fullmatch, table.names))
    worded = [name for name in columns if in_days and key(name).endswith("mag")]
    found = [name for name in called or by_band if _in_range(table, name)]
    found += table.named(names.FLUXES) + worded * (len(worded) == 1)
    if options.quantity in ("magnitude", "flux"):
        found += table.named(names.VALUES)
    if options.value and len(base.values) == 1:
        found = [
            n
            for n in base.values
            if n in found or options.quantity or re.search("mag|flux", key(n))
        ]
    found = [name for name in found if name in base.values and table.sample(name).count()]
    if not found or (options.value and len(base.values) > 1):
        return None

    value = found[0]
    error = next(
        iter(_errors(table, value) or table.named(names.ERRORS, table.holding("number"))), None
    )
    band = next(iter(table.named(names.BANDS) or table.named(["f"], table.holding("text"))), None)
    if not (
        in_days or (by_band and is_julian) or survey.name or options.quantity or (error and band)
    ):
        # Otherwise "mag" or "flux" may be just one more measurement of a plant.
        if table.kinds[time] != "number" or numbers_as_dates(table.sample(time).to_numpy()):
            return None
        others = set(base.values) - {value, error, *table.named(names.IDS), *bookkeeping(table)}
        has_ids = len(table.files) > 1 or table.named(names.IDS)
        if others and not (band or _errors(table, value) or (error and has_ids)):
            return None
    bands = {name: table.named(columns) for name, columns in survey.bands.items()}
    bands = bands or {name: [time, name, *_errors(table, name)] for name in by_band if not called}
    own = next((columns for columns in bands.values() if value in columns and not band), [])
    bands = {name: columns for name, columns in bands.items() if own and len(columns) == len(own)}
    quantity: Quantity = "flux" if re.search("flux|ujy", key(value)) else "magnitude"
    return Roles({value: ""}, base.time, [], error, band, quantity, bands if len(bands) > 1 else {})


def _is_band(table: Table, name: str, is_julian: bool) -> bool:
    """Whether a column is one band's magnitudes: called so, or like them and on Julian days."""
    if not (errors := _errors(table, name)):
        return False
    return bool(
        BAND_MAGNITUDE.fullmatch(key(name))
        or (is_julian and _are_magnitudes(table, name, errors[0]))
    )


def _errors(table: Table, value: str) -> list[str]:
    spellings = [pattern.format(key(value)) for pattern in names.ERROR_PATTERNS]
    spellings += [key(value).replace(*pair) for pair in (("mag_", "mer_"), ("mpro", "sigmpro"))]
    if key(value) in names.FLUXES:  # TESS's pipelines share one error between their fluxes.
        spellings += ["flux_err", "det_flux_err", "kspsap_flux_err"]
    return [n for n in table.named(spellings) if table.kinds[n] == "number" and n != value][:1]


def _are_julian(table: Table, name: str) -> bool:
    middle = table.sample(name).median() if table.kinds[name] == "number" else 0
    return bool(40_000 < middle < 80_000 or 2.4e6 < middle < 2.6e6)


def _in_range(table: Table, name: str) -> bool:
    values = table.sample(name)
    return bool((values.abs() <= FAINTEST).sum() > values.count() / 4)


def _are_magnitudes(table: Table, name: str, error: str) -> bool:
    is_precise = 0 < table.sample(error).median() < 0.5
    return bool(_in_range(table, name) and table.sample(name).median() > 3 and is_precise)


def _without_header(table: Table, time: str) -> Roles | None:
    triples = unnamed_bands(table)
    if not triples or triples[0][0] != time:
        return None
    _, value, error = triples[0]
    after = [name for name in table.holding("text") if int(name) > int(error)]
    band = next((name for name in after if table.labels([name]).str.len().max() <= 2), None)
    quantity: Quantity = "magnitude" if _are_magnitudes(table, value, error) else "flux"
    bands = {str(n): triple for n, triple in enumerate(triples, 1)} if len(triples) > 1 else {}
    return Roles({value: ""}, [time], [], error, band, quantity, bands)


def unnamed_bands(table: Table) -> list[list[str]]:
    """Each run of time, value and error columns, as surveys publish them without a header."""
    numeric = table.holding("number") if not table.headed and len(table) >= 5 else []
    numeric = numeric if len(numeric) <= 3 * MOST_BANDS else []
    found: list[list[str]] = []
    for triple in (numeric[place : place + 3] for place in range(len(numeric) - 2)):
        if not (found and triple[0] in found[-1]) and _is_light_curve(table, *triple):
            found.append(triple)
    return found if len(numeric) <= 3 * len(found) + 3 else []


def _is_light_curve(table: Table, time: str, value: str, error: str) -> bool:
    days, values, errors = (table.sample(name)[: table.sizes[0]] for name in (time, value, error))
    days = days[days > 0]
    are_days = days.median() > 100 and days.max() < 2.6e6 and (days % 1 > 0).mean() > 0.9
    if not are_days or (days.diff() < 0).mean() > 0.3 or (errors > 0).mean() < 0.7:
        return False
    is_flux = (
        _are_julian(table, time)
        and not 3 < values.median() < FAINTEST
        and errors.median() < 3 * values.std()
    )
    return bool(is_flux or _are_magnitudes(table, value, error))
