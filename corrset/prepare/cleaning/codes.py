"""Numbers that stand for "no reading", such as -200, 999, or 0 on a holiday."""

import re

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.notes import first_names
from corrset.prepare.allocation import FEWEST_READINGS
from corrset.prepare.cleaning.cleaned import Cleaned
from corrset.prepare.cleaning.options import CleaningOptions

# Besides nines, loggers write the largest value of their integer type, or a huge fill value.
NINES = re.compile(r"99+(\.9+)?|9\.99+")
LARGEST_INTEGERS = (255, 32_767, 65_535, 2**31 - 1, 2**32 - 1)
HUGE = 1e19
# Zeros that are more common or last longer than this are a real state, such as "off".
ZEROS_SHARE, ZEROS_IN_A_ROW = 0.1, 3


def without_codes(cleaned: Cleaned, options: CleaningOptions, *, is_price: bool) -> Cleaned:
    """Drop the readings that hold a code, which leaves gaps."""
    readings = cleaned.readings
    if not isinstance(options.missing_codes, str):
        is_code = np.isin(readings.values, options.missing_codes)
        # Codes that passed through a float32 column differ from the typed ones by its rounding.
        with np.errstate(over="ignore"):
            is_code |= np.isin(readings.values, np.array(options.missing_codes, np.float32))
    elif options.keep_outliers:
        return cleaned
    else:
        is_code = np.zeros(len(readings.values), bool)
        ends, repeats = _extremes(readings.offsets, readings.values)
        for position in np.flatnonzero(_could_be_codes(ends, repeats).any(axis=1)).tolist():
            span = readings.span(position)
            is_code[span] = _codes_in(readings.values[span], is_price)
    if not is_code.any():
        return cleaned
    codes = first_names([f"{code:g}" for code in np.unique(readings.values[is_code])], 3)
    kind = f"Missing-value codes ({codes}) taken as gaps"
    return cleaned.setting_aside(np.flatnonzero(is_code), "missing value", kind).keeping(~is_code)


def _codes_in(values: Array, is_price: bool) -> Array:
    """Which of one series' readings are codes. One code can hide another, so they are peeled."""
    is_code = np.zeros(len(values), bool)
    while len(left := values[~is_code]):
        ends, repeats = (each[0] for each in _extremes(np.array([0, len(left)]), left))
        codes = [
            end for end in ends[_could_be_codes(ends, repeats)] if _is_code(end, left, is_price)
        ]
        if not codes:
            break
        is_code |= np.isin(values, codes)
    return is_code


def _could_be_codes(ends: Array, repeats: Array) -> Array:
    """Which extremes look like codes. A positive round number is likelier a real "on" state."""
    possible = (ends == 0) | ((ends < 0) & (repeats > 1))
    large = (np.abs(ends) >= 999) | ((ends > 9) & (repeats > 1))
    possible[large] |= np.array([_is_conventional(abs(end)) for end in ends[large]], bool)
    return np.asarray(possible)


def _is_conventional(size: float) -> bool:
    return size >= HUGE or size in LARGEST_INTEGERS or bool(NINES.fullmatch(f"{size:.7g}"))


def _is_code(extreme: float, values: Array, is_price: bool) -> bool:
    """Whether the extreme stands apart from real readings, which must themselves vary."""
    is_extreme = values == extreme
    if extreme == 0:
        if is_price:
            return bool(values.max() > 0)
        runs = np.count_nonzero(np.diff(is_extreme, prepend=False) & is_extreme)
        if is_extreme.sum() > min(ZEROS_SHARE * len(values), ZEROS_IN_A_ROW * runs):
            return False
    others = values[~is_extreme]
    distances = np.sort(np.abs(others - extreme))
    # Measured from a huge code, all distances round to one number.
    distinct = np.unique(others)[:: 1 if extreme < values.max() else -1]
    if len(others) < FEWEST_READINGS or len(distinct) < 2:
        return False
    gap, resolution = distances[0], np.abs(np.diff(distinct[:FEWEST_READINGS])).min()
    to_quartile = distances[len(others) // 4] - gap
    large_step = np.quantile(np.abs(np.diff(others)), 0.9)
    return bool(gap > 3 * resolution and (gap > to_quartile or gap > 5 * large_step > 0))


@kernel
def _extremes(offsets: Array, values: Array) -> tuple[Array, Array]:
    """Each series' lowest and highest value, and how often it takes each."""
    ends = np.full((len(offsets) - 1, 2), np.nan)
    repeats = np.zeros((len(offsets) - 1, 2), np.int64)
    for series in range(len(offsets) - 1):
        own = values[offsets[series] : offsets[series + 1]]
        if len(own):
            lowest = highest = own[0]
            for value in own:
                lowest, highest = min(lowest, value), max(highest, value)
            at_lowest = at_highest = 0
            for value in own:
                at_lowest += value == lowest
                at_highest += value == highest
            ends[series, 0], ends[series, 1] = lowest, highest
            repeats[series, 0], repeats[series, 1] = at_lowest, at_highest
    return ends, repeats
