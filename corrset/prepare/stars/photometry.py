"""Raw magnitudes or fluxes as weighted, relative brightness."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection, Readings
from corrset.errors import CorrsetError
from corrset.notes import Note

# No star strays this far from its median; placeholders such as 99.99 and -9.999 do.
IMPOSSIBLE_MAGNITUDES = 12.0
FEWEST_TO_FOLD = 8
SECONDS_A_DAY = 86_400


@dataclass(frozen=True, eq=False)
class Photometry:
    """The readings of a run of stars. A placeholder has no brightness and a weight of 0.

    Brightness is flux relative to the median of the star's band. Magnitudes become flux, and not
    the reverse, because a flux may be negative. `bands` holds positions in `band_names`, or -1,
    and `day` is a day in the unit of `times`.
    """

    offsets: Array
    times: Array
    brightness: Array
    errors: Array
    weights: Array
    bands: Array
    band_names: list[str]
    day: float

    def band_code(self, name: str | None) -> int:
        """The code of a band; one that no reading has, if the band is absent."""
        return -1 if name is None else [*self.band_names, name].index(name)

    def band_name(self, reading: int) -> str | None:
        code = int(self.bands[reading])
        return None if code < 0 else self.band_names[code]

    def of_star(self, star: int) -> Array:
        """The positions of one star's real readings."""
        start, stop = self.offsets[star : star + 2]
        positions: Array = start + np.flatnonzero(self.weights[start:stop])
        return positions


def is_light(collection: Collection) -> bool:
    return collection.quantity in ("magnitude", "flux")


def photometry(collection: Collection, start: int, stop: int) -> Photometry:
    """Clean the stars at positions `start` to `stop`."""
    readings = collection.readings
    assert readings is not None
    span = slice(readings.offsets[start], readings.offsets[stop])
    offsets = readings.offsets[start : stop + 1] - span.start
    values = readings.values[span]
    errors = np.full(len(values), np.nan) if readings.errors is None else readings.errors[span]
    bands, names = np.full(len(values), -1), []
    if readings.bands is not None:
        bands[:], names = readings.bands.codes[span], list(readings.bands.categories.astype(str))
    stars = np.repeat(np.arange(stop - start), np.diff(offsets))
    groups = stars * (len(names) + 1) + bands

    def typical(numbers: Array) -> Array:
        medians: Array = pd.Series(numbers).groupby(groups).transform("median").to_numpy()
        return medians

    centre = typical(values)
    offset = values - centre
    if collection.quantity == "magnitude":
        flux = 10 ** (-0.4 * np.where(np.abs(offset) < IMPOSSIBLE_MAGNITUDES, offset, np.nan))
        brightness, errors = flux - 1, errors * flux * (0.4 * np.log(10))
    else:
        # Flux from difference images has a median near 0, so its scatter must set the scale.
        scale = np.maximum(np.abs(centre), typical(np.abs(offset)))
        scale[scale == 0] = 1
        brightness, errors = offset / scale, errors / scale

    errors = np.where((errors > 0) & (errors < np.inf), errors, np.nan)
    usual = typical(errors)
    # The usual error is added as a floor, so that no overconfident reading rules a fit.
    weights = 2 / (1 + np.nan_to_num(errors / usual, nan=1.0) ** 2)
    weights[np.isnan(brightness)] = 0
    day = SECONDS_A_DAY if collection.time_kind == "datetime" else 1
    return Photometry(offsets, readings.times[span], brightness, errors, weights, bands, names, day)


def band_counts(bands: pd.Categorical | None) -> dict[str, int]:
    """The number of readings in each band."""
    counts = {} if bands is None else bands.value_counts()
    return {str(band): int(count) for band, count in counts.items() if count}


@dataclass(frozen=True)
class BandChoice:
    """The band to compare, and whether a star that lacks it may use its own best instead."""

    name: str | None
    strict: bool

    @classmethod
    def among(cls, counts: dict[str, int], asked: str | None) -> "BandChoice":
        if asked is not None and asked not in counts:
            known = f"the bands are {', '.join(sorted(counts))}" if counts else "there are no bands"
            raise CorrsetError(f"use_band is {asked!r}, but {known}.")
        best = max(sorted(counts), key=counts.__getitem__, default=None)
        return cls(asked or best, asked is not None)

    def select(self, stars: Photometry, real: Array) -> Array:
        """Those of one star's readings, at the positions `real`, that are compared."""
        bands = stars.bands[real]
        chosen: Array = real[bands == stars.band_code(self.name)]
        if len(chosen) < min(FEWEST_TO_FOLD, len(real)) and not self.strict:
            # Ties go to the band read first, since codes differ between the parts of a data set.
            chosen = real[bands == bands[np.bincount(bands + 1)[bands + 1].argmax()]]
        return chosen


def in_one_band(collection: Collection, band: BandChoice) -> tuple[Collection, Readings]:
    """The readings to compare on clock time, and the collection with notes on the others."""
    readings = collection.readings
    assert readings is not None
    if readings.bands is None and collection.quantity != "magnitude":
        return collection, readings
    stars = photometry(collection, 0, len(collection))
    chosen = [band.select(stars, stars.of_star(star)) for star in range(len(collection))]
    kept = np.concatenate(chosen)
    offsets = np.cumsum([0, *map(len, chosen)])
    real = np.count_nonzero(stars.weights)
    other = [len(own) > 0 and stars.band_name(own[0]) != band.name for own in chosen]
    noted = collection.noting(
        Note("placeholder readings dropped", len(stars.times) - int(real)),
        Note(f"readings outside band {band.name} not compared", int(real) - len(kept)),
        collection.naming(f"series compared in a band other than {band.name}", np.array(other)),
    )
    return noted, Readings(offsets, readings.times[kept], readings.values[kept])
