"""One star's readings as tables: as they were read, and as they lie about its shape."""

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection, Prepared
from corrset.prepare.stars.folding import fold
from corrset.prepare.stars.outbursts import outburst_of
from corrset.prepare.stars.photometry import Band, LightCurve, LightCurves, day_length


def observed_points(collection: Collection, position: int, star: LightCurve) -> pd.DataFrame:
    """The star's real readings as they were read: `time`, `value`, `error` and `band`."""
    readings = collection.as_readings()
    real = np.concatenate([np.empty(0, int), *(band.positions for band in star.bands)])
    at = readings.offsets[position] + np.sort(real)
    return pd.DataFrame(
        {
            "time": readings.times[at],
            "value": readings.values[at],
            "error": np.nan if readings.errors is None else readings.errors[at],
            "band": None if readings.bands is None else readings.bands[at],
        }
    )


def band_points(band: Band, axis: str, places: Array, used: Array) -> pd.DataFrame:
    """A band's readings on the axes of its shape. `used` marks those that it was fitted to."""
    brightness = band.brightness(band.values)
    errors = band.errors * (1 + brightness) if band.is_log else band.errors
    columns = {axis: places, "brightness": brightness, "brightness_error": errors, "used": used}
    return pd.DataFrame(columns)


def star_points(prepared: Prepared, position: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A star's `observed_points`, and its `band_points` about its row, which it must have."""
    star, facts = LightCurves(prepared)[position], prepared.metadata.iloc[position]
    observed, name = observed_points(prepared, position, star), facts.get("fold_band")
    band = star.band(None if pd.isna(name) else name) or max(star.bands, key=len)
    days = band.days - facts["epoch"] / day_length(prepared)
    if prepared.preparation.axis_kind == "peak":
        return observed, band_points(band, "days", days, outburst_of(band).used)
    used = fold(band, facts["period"]).used
    return observed, band_points(band, "phase", days / facts["period"] % 1, used)
