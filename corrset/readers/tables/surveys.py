"""The surveys' conventions: how their tables are recognised, and which readings they reject."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from corrset.collection import Array
from corrset.readers.tables import Table

Rejects = Callable[[pd.Series], pd.Series]

MAGNITUDES_PER_E_FOLD = 2.5 / np.log(10)
JULIAN_DAY_ZEROS = {"mjd": 2400000.5, "hmjd": 2400000.5, "btjd": 2457000, "bkjd": 2454833}


@dataclass(frozen=True)
class Survey:
    """Photometry that is recognised by having all the columns in `marks`."""

    name: str
    marks: tuple[str, ...]
    rejects: Mapping[str, Rejects] = field(default_factory=dict)
    julian_day_zero: float | None = None
    # The columns of each band, where bands lie side by side: time, value, then any others.
    bands: Mapping[str, list[str]] = field(default_factory=dict)
    # Turns the first of the `marks`, and its errors, into flux on one scale.
    to_flux: Callable[[Table, Array, Array], tuple[Array, Array]] | None = None
    # Each file has a flux scale of its own, because the star falls on other pixels.
    rescaled: bool = False


def flux_of(magnitudes: Array, errors: Array) -> tuple[Array, Array]:
    flux = np.exp((25 - magnitudes) / MAGNITUDES_PER_E_FOLD)
    return flux, errors * flux / MAGNITUDES_PER_E_FOLD


def _alert_flux(table: Table, magnitudes: Array, errors: Array) -> tuple[Array, Array]:
    """An alert's magnitude is of the difference from a reference image, which has a sign."""
    flux, flux_errors = flux_of(magnitudes, errors)
    flux *= np.where(_is_true(table.frame[table.named(["isdiffpos"])[0]]), 1, -1)
    for name in table.named(["magnr"]):
        # A reference source that lies more than about 1.4 pixels away is another star.
        distance = next(map(table.numbers, table.named(["distnr"])), 0)
        reference = np.where(table.numbers(name) > 0, table.numbers(name), np.nan)
        flux += np.where(distance > 1.4, 0, flux_of(reference, errors)[0])
    return flux, flux_errors


def _forced_flux(table: Table, flux: Array, errors: Array) -> tuple[Array, Array]:
    """Each image has its own zero point, and ZTF's are near 26."""
    scales = np.exp((26 - table.numbers(table.named(["zpdiff"])[0])) / MAGNITUDES_PER_E_FOLD)
    return flux * scales, errors * scales


def _any_bit(bits: int) -> Rejects:
    return lambda flags: (pd.to_numeric(flags, "coerce").fillna(0).astype("int64") & bits) != 0


def _above(most: float) -> Rejects:
    return lambda cells: pd.to_numeric(cells, "coerce").fillna(0) > most


def _matching(pattern: str) -> Rejects:
    return lambda cells: cells.astype(str).str.strip().str.fullmatch(pattern)


_is_true = _matching(r"(?i)true|t|1|1\.0")
GAIA_FLAGS = ("rejected_by_photometry", "rejected_by_variability", "variability_flag_g_reject")
GAIA = (dict.fromkeys(GAIA_FLAGS, _is_true), 2455197.5)
GAIA_COLUMNS = "{1}_time {2}_mag {2}_flux {2}_flux_error variability_flag_{0}_reject"
GAIA_PREFIXES = (("g", "g_transit", "g_transit"), ("bp", "bp_obs", "bp"), ("rp", "rp_obs", "rp"))
GAIA_BANDS = {each[0].upper(): GAIA_COLUMNS.format(*each).split() for each in GAIA_PREFIXES}
# The cuts that the guide to ZTF's forced photometry recommends.
ZTF_CUTS = {"infobitssci": _above(2**25 - 1), "scisigpix": _above(25), "sciinpseeing": _above(4)}
TESS_MARKS = ("pdcsap_flux", "sap_flux", "corr_flux", "flux_corr", "cadenceno")
# Kepler's and TESS's masks are lightkurve's defaults: useless cadences, not every flagged one.
TESS = ({"quality": _any_bit(17087)}, 2457000)

SURVEYS = (
    Survey("ZTF", ("catflags",), {"catflags": _any_bit(-1)}),
    Survey("ZTF alerts", ("magpsf", "isdiffpos"), to_flux=_alert_flux),
    Survey("ZTF", ("forcediffimflux", "zpdiff"), ZTF_CUTS, to_flux=_forced_flux),
    Survey("ATLAS", ("ujy", "dujy"), {"err": _any_bit(-1)}),
    Survey("Gaia", ("g_transit_time",), *GAIA, GAIA_BANDS),
    *(Survey("Gaia", (flag,), *GAIA) for flag in GAIA_FLAGS),
    Survey("Kepler", ("sap_quality",), {"sap_quality": _any_bit(1130799)}, 2454833, rescaled=True),
    *(Survey("TESS", (mark, "quality"), *TESS, rescaled=True) for mark in TESS_MARKS),
    Survey("ASAS-3", ("mag_0", "mer_0"), {"grade": _matching("[C-Z]")}, 2450000),
    Survey("ASAS-SN", ("asas_sn_id",), {"quality": _matching("[A-FH-Z]")}),
    Survey("ASAS-SN", ("mag_err", "quality"), {"quality": _matching("[A-FH-Z]")}),
    Survey("ASAS-SN", ("mag_err", "fwhm", "limit")),
    Survey("PLAsTiCC", ("object_id", "passband", "flux_err")),
)


def survey_of(table: Table) -> Survey:
    """The survey that a table comes from, or a nameless one that has no conventions."""
    known = (each for each in SURVEYS if all(table.named([mark]) for mark in each.marks))
    return next(known, Survey("", ()))
