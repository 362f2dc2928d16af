"""A table with a time column as loose readings, with what its survey rejects taken out."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from corrset.collection import Array, TimeKind
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.guess.roles import MAGNITUDE_RANGE, Roles, describe_roles
from corrset.readers.options import ReadOptions
from corrset.readers.tables import conventions
from corrset.readers.tables.cells import labels
from corrset.readers.tables.conventions import key, named
from corrset.readers.tables.table import Table
from corrset.readers.tables.times import read_times

MAGNITUDES_PER_E_FOLD = 2.5 / np.log(10)
PLACEHOLDER_ERROR = 9.9
FULL_JULIAN_DAY = 2.4e6
SENTINELS = (-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999)
NO_NAME = "(no name)"


@dataclass(frozen=True, eq=False)
class Points:
    """Readings in any order; a NaN value marks one to leave out.

    Reading i belongs to row `series[i]` of `names`. There, "id" names a series. Where that name
    is only a column's, "file" says in which file, since other files may use it for another.
    """

    names: pd.DataFrame
    series: Array
    times: Array
    values: Array
    errors: Array | None = None
    bands: pd.Categorical | None = None
    time_kind: TimeKind = "number"
    timezone: str | None = None
    quantity: str = "value"
    julian_day_zero: float | None = None
    understood: str = ""
    notes: tuple[Note, ...] = field(default=())


def from_timed(table: Table, roles: Roles, options: ReadOptions) -> Points:
    if roles.more_bands:
        return _from_bands_side_by_side(table, roles, options)
    groups, names = _groups(table, roles)
    times = read_times(table, roles.time, groups, options)
    columns = list(roles.values)
    values = np.array(table.matrix(columns).T, np.float64, order="C")

    untimed = ~np.isfinite(times.values)
    lost = untimed & ~np.isnan(values).all(axis=0)
    if untimed.all() or lost.sum() > len(table) / 2:
        raise CorrsetError(
            f"column {roles.time[0]!r} does not hold times: it has "
            f"{str(table.frame[roles.time[0]][untimed].iloc[0])[:60]!r}. Choose another with "
            f"--time, or use the order of the rows with --time none. {table.listing}"
        )
    values[:, untimed] = np.nan
    if roles.ids and untimed.any():
        # A caption below the data is not a series.
        is_series = np.bincount(groups[~untimed | lost], minlength=len(names)) > 0
        groups, names = np.maximum(is_series.cumsum() - 1, 0)[groups], names[is_series]
    notes = [*table.notes, table.gaps_note(columns)]
    notes.append(Note("Rows without a readable time dropped", int(untimed.sum())))
    gaps = int(np.isnan(values).sum()) - untimed.sum() * len(columns) - (notes[-2].count or 0)
    notes.append(Note("Empty cells, read as gaps", max(int(gaps), 0)))

    per_column = pd.DataFrame({"label": list(roles.values.values())}).merge(names, how="cross")
    parts = per_column["id"] + "/" + per_column["label"]
    per_column["id"] = parts.where(
        (per_column["id"] != "") & (per_column["label"] != ""),
        per_column["id"] + per_column["label"],
    )
    points = Points(
        per_column.drop(columns="label"),
        (groups + len(names) * np.arange(len(columns), dtype=np.int32)[:, None]).ravel(),
        np.tile(times.values, len(columns)),
        values.ravel(),
        np.tile(table.numbers(roles.error), len(columns)) if roles.error else None,
        _bands(table, roles, len(columns)),
        times.time_kind,
        times.timezone,
        roles.quantity,
        understood=describe_roles(table, roles),
        notes=tuple(notes),
    )
    if roles.quantity in ("magnitude", "flux"):
        return _as_photometry(points, table, roles)
    return _without_sentinels(points)


def _groups(table: Table, roles: Roles) -> tuple[Array, pd.DataFrame]:
    """Each row's group, and the groups' names: from the id columns, or else one group a file."""
    if not roles.ids:
        files = pd.Series(table.files, dtype="str")
        if any(roles.values.values()):
            return table.file_of_row, pd.DataFrame({"id": "", "file": files})
        ids = (
            files.str.replace(r"^(?:.*/)?[UBVRIugriz]/", "", regex=True)
            if _band_folders(table, roles)
            else files
        )
        return table.file_of_row, pd.DataFrame({"id": ids, "file": ""})
    column = table.frame[roles.ids[0]] if len(roles.ids) == 1 else table.labels(roles.ids)
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    names = pd.DataFrame({"id": labels(pd.Series(distinct)).fillna(NO_NAME), "file": ""})
    for fact, wanted in (("class", conventions.CLASSES[:3]), ("period", conventions.PERIODS[:1])):
        for name in named(table.names, wanted)[:1]:
            if name not in roles.values and table.frame[name].groupby(codes).nunique().max() == 1:
                cells = table.numbers(name) if fact == "period" else labels(table.frame[name])
                names[fact] = pd.Series(cells).groupby(codes).first()
    return codes.astype(np.int32), names


def _band_folders(table: Table, roles: Roles) -> list[str]:
    """Each file's band, if light curves lie in folders named after it, as in I/star.dat."""
    folders = [file.split("/")[-2] if "/" in file else "" for file in table.files]
    is_star = roles.quantity in ("magnitude", "flux") and not roles.band and not roles.ids
    return folders if is_star and set(folders) <= set("UBVRIugriz") else []


def _bands(table: Table, roles: Roles, copies: int) -> pd.Categorical | None:
    if roles.band:
        codes, distinct = pd.factorize(table.frame[roles.band])
        bands = pd.Categorical(labels(pd.Series(distinct)))
    elif folders := _band_folders(table, roles):
        codes, bands = table.file_of_row, pd.Categorical(folders)
    else:
        return None
    return bands.take(np.tile(codes, copies), allow_fill=True)


def _from_bands_side_by_side(table: Table, roles: Roles, options: ReadOptions) -> Points:
    assert roles.error is not None
    triples = [[*roles.time, *roles.values, roles.error], *roles.more_bands]
    bands = [
        from_timed(
            table,
            replace(roles, time=[time], values={value: ""}, error=error, more_bands=[]),
            options,
        )
        for time, value, error in triples
    ]
    numbers = np.repeat(np.arange(len(bands)), len(table))
    names = [value if table.headed else str(n) for n, (_, value, _) in enumerate(triples, 1)]
    return replace(
        bands[0],
        series=np.concatenate([band.series for band in bands]),
        times=np.concatenate([band.times for band in bands]),
        values=np.concatenate([band.values for band in bands]),
        errors=np.concatenate([band.errors for band in bands]),
        bands=pd.Categorical.from_codes(numbers, names),
        understood=describe_roles(table, roles),
        notes=tuple(note for band in bands for note in band.notes),
    )


def _dropping(points: Points, rejected: Array, reason: str) -> Points:
    rejected = rejected & ~np.isnan(points.values)
    points.values[rejected] = np.nan
    note = Note(f"Readings dropped {reason}", int(rejected.sum()))
    return replace(points, notes=(*points.notes, note))


def _without_sentinels(points: Points) -> Points:
    """Drop values such as -9999 from the series that otherwise come nowhere near them."""
    low = np.flatnonzero(points.values < max(SENTINELS) / 2)
    is_sentinel = np.isin(points.values[low], SENTINELS)
    if not is_sentinel.any():
        return points
    rejected = np.zeros(len(points.values), bool)
    rejected[low] = is_sentinel & ~np.isin(points.series[low], points.series[low[~is_sentinel]])
    return _dropping(points, rejected, "as placeholders such as -9999")


def _as_photometry(points: Points, table: Table, roles: Roles) -> Points:
    survey = conventions.survey_of(table.names) or conventions.Survey("", ())
    copies = len(roles.values)
    for flag, rejects in survey.rejects.items():
        for name in named(table.names, [flag])[:1]:
            rejected = np.tile(rejects(table.frame[name]).to_numpy(bool), copies)
            points = _dropping(points, rejected, f"by {survey.name}'s flag {name}")

    values, errors = points.values, points.errors
    if roles.quantity == "magnitude":
        placeholders = (values > MAGNITUDE_RANGE[1]) | (values < -MAGNITUDE_RANGE[1])
        if errors is not None:
            placeholders |= errors >= PLACEHOLDER_ERROR
        elif len(flux := named(table.names, ("flux", "flux_error"))) == 2:
            ratios = table.numbers(flux[1]) / table.numbers(flux[0])
            points = replace(points, errors=np.tile(MAGNITUDES_PER_E_FOLD * ratios, copies))
    else:
        placeholders = np.isclose(values, 99.99, rtol=0, atol=1e-5)
        placeholders &= errors is not None and np.isclose(errors, 99.99, rtol=0, atol=1e-5)
    points = _dropping(points, placeholders, "as placeholders such as 99.99")

    if survey.rescaled and roles.quantity == "flux" and len(table.files) > 1:
        points = _on_one_scale(points, np.tile(table.file_of_row, copies))
    if points.time_kind == "datetime":
        days = points.times / 86_400 + 2440587.5
        return replace(points, times=days, time_kind="days", timezone=None, julian_day_zero=0)
    zero = conventions.JULIAN_DAY_ZEROS.get(key(roles.time[0]), survey.julian_day_zero)
    is_full = np.nanmax(points.times) > FULL_JULIAN_DAY
    return replace(points, time_kind="days", julian_day_zero=0 if is_full else zero)


def _on_one_scale(points: Points, files: Array) -> Points:
    """Bring each star's quarters or sectors to the star's overall median flux."""
    flux = pd.Series(points.values)
    overall = flux.groupby(points.series).transform("median")
    scales = (overall / flux.groupby([points.series, files]).transform("median")).to_numpy()
    scales = np.where(scales > 0, scales, 1)
    note = Note("Files scaled to their star's median flux", len(np.unique(files[scales != 1])))
    errors = None if points.errors is None else points.errors * scales
    return replace(
        points, values=points.values * scales, errors=errors, notes=(*points.notes, note)
    )
