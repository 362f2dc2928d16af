"""What columns are called, in general and by each survey, and which readings a survey rejects."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import pandas as pd

Names = tuple[str, ...]
Rejects = Callable[[pd.Series], pd.Series]


def _names(text: str) -> Names:
    return tuple(text.split())


# Every list is in order of preference, and is compared with `key(name)`.
STAR_IDS = _names("asas_sn_id source_id object_id objectid objid oid masterid star_id star object")
IDS = STAR_IDS + _names(
    "entity_id unique_id series_id sensor_id series sensor ticker symbol tagname tag id item_id "
    "name station station_id device device_id channel variable metric measurement field signal"
)
DAY_COUNTS = _names("hjd bjd jd mjd hmjd bmjd btjd bkjd")
TIMES = DAY_COUNTS + _names(
    "time timestamp datetime date_time time_stamp last_changed last_updated date datum zeit "
    "zeitstempel fecha ds ts t dt epoch unix unixtime seconds day week month quarter year step "
    "elapsed sample cycle frame timestep x_value ms millis milliseconds sec secs minute minutes "
    "hour hours days"
)
TIME_WORDS = frozenset({*DAY_COUNTS, "time", "timestamp", "datetime", "date", "unix"})
MAGNITUDES = _names("mag magnitude magpsf psfmag vmag")
FLUXES = _names("pdcsap_flux flux sap_flux psfflux")
PRICES = _names("adj_close adjusted_close close close_last price last")
VALUES = _names("value values val state reading wert valor valeur")
ERRORS = _names("err error errors sigma uncertainty dy sigmapsf")
ERROR_PATTERNS = _names("{}_err {}err {}_error e_{} err_{} d{} {}_unc {}_sigma")
BANDS = _names("band filter filtercode passband phot_filter filt fid")
CLASSES = _names("class label target class_label category type")
PERIODS = _names("period p per period_days pf p1")
# Columns that describe readings. They are neither series nor the names of series.
ANNOTATIONS = _names(
    "anomaly is_anomaly changepoint label class fault attack status quality flag flags unit units "
    "comment comments note notes remark remarks index result table weekday dow season"
)
ROW_NUMBERS = ("", *_names("unnamed_0 unnamed_0_1 no nr record scan row idx obs"))
DATE_PARTS = _names("year quarter month week day doy hour minute second")
# These abbreviate parts of a date only beside a year: alone, "hr" is a heart rate.
SHORT_DATE_PARTS = {"yr": "year", "mo": "month", "dy": "day", "hr": "hour", "mn": "minute"}
ELAPSED = _names("epoch unixtime elapsed millis")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without case, punctuation or a unit in brackets."""
    return re.sub(r"[\W_]+", "_", re.sub(r"\(.*?\)|\[.*?\]", "", name[:200].casefold())).strip("_")


def named(columns: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """The columns that have one of the `wanted` names, the most wanted first."""
    rank = {name: place for place, name in reversed(list(enumerate(wanted)))}
    return sorted((name for name in columns if key(name) in rank), key=lambda name: rank[key(name)])


def date_part(name: str) -> str:
    return SHORT_DATE_PARTS.get(key(name), key(name))


def is_id(name: str) -> bool:
    return key(name) in IDS or key(name).endswith("_id")


def _any_bit(bits: int) -> Rejects:
    return lambda flags: (pd.to_numeric(flags).fillna(0).astype("int64") & bits) != 0


def _is_true(flags: pd.Series) -> pd.Series:
    return flags.astype(str).str.lower().isin(["true", "t", "1", "1.0"])


def _is_not_good(grades: pd.Series) -> pd.Series:
    return grades.astype(str).str.fullmatch("[A-FH-Z]")


@dataclass(frozen=True)
class Survey:
    """Photometry that is recognised by having all the columns in `marks`."""

    name: str
    marks: Names
    rejects: Mapping[str, Rejects] = field(default_factory=dict)
    julian_day_zero: float | None = None
    # Each file has a flux scale of its own, because the star falls on other pixels.
    rescaled: bool = False


GAIA_FLAGS = ("rejected_by_photometry", "rejected_by_variability")
# The bit masks are lightkurve's defaults: cadences that are useless, not every flagged one.
SURVEYS = (
    Survey("ZTF", ("catflags",), {"catflags": _any_bit(-1)}),
    *(Survey("Gaia", (f,), dict.fromkeys(GAIA_FLAGS, _is_true), 2455197.5) for f in GAIA_FLAGS),
    Survey("Kepler", ("sap_quality",), {"sap_quality": _any_bit(1130799)}, 2454833, rescaled=True),
    Survey("TESS", ("pdcsap_flux", "quality"), {"quality": _any_bit(175)}, 2457000, rescaled=True),
    Survey("ASAS-SN", ("asas_sn_id",), {"quality": _is_not_good}),
    Survey("ASAS-SN", ("mag_err", "quality"), {"quality": _is_not_good}),
    Survey("ASAS-SN", ("mag_err", "fwhm", "limit")),
    Survey("PLAsTiCC", ("object_id", "passband", "flux_err")),
)
JULIAN_DAY_ZEROS = {"mjd": 2400000.5, "hmjd": 2400000.5, "btjd": 2457000.0, "bkjd": 2454833.0}


def survey_of(columns: Iterable[str]) -> Survey | None:
    keys = set(map(key, columns))
    return next((survey for survey in SURVEYS if keys.issuperset(survey.marks)), None)
