"""The periodogram of unevenly sampled readings, by non-uniform fast Fourier transforms.

The readings are spread onto an even grid with a cubic B-spline, the grid is transformed, and the
spline's own spectrum is divided out. The frequencies are taken in blocks that fit the processor's
cache, which is several times as quick as one long transform.
"""

from typing import NamedTuple

import numpy as np
from scipy.fft import fft

from corrset.collection import Array
from corrset.compute import kernel

SMALLEST_BLOCK = 2_048
# The cells that are transformed in one call.
BATCH_CELLS = 1 << 16


class FrequencyGrid(NamedTuple):
    """Evenly spaced frequencies, in cycles a day."""

    lowest: float
    step: float
    size: int

    @property
    def highest(self) -> float:
        return self.lowest + self.step * (self.size - 1)

    def at(self, places: Array) -> Array:
        return self.lowest + self.step * places

    def covers(self, frequencies: Array) -> Array:
        return (frequencies >= self.lowest) & (frequencies <= self.highest)


def periodogram(days: Array, values: Array, weights: Array, grid: FrequencyGrid) -> Array:
    """The power 2 |Σ w y exp(−2πi f t)|² / (Σ w · Σ w y²) at each frequency, to about 2%.

    It is the share of the variance that a sine explains, if the readings cover its phases evenly.
    """
    centred = values - weights @ values / weights.sum()
    strengths = weights * centred * np.sqrt(2 / (weights.sum() * (weights @ centred**2)))
    block = max(SMALLEST_BLOCK, 1 << len(days).bit_length())
    # A grid of twice the block's size keeps aliases away from the frequencies that are used.
    cells = 2 * block
    places = days * grid.step % 1 * cells
    waves = strengths * np.exp(-2j * np.pi * days * (grid.lowest - grid.step * block / 2))
    turns = np.exp(-2j * np.pi * days * grid.step * block)
    gains = (np.sinc((np.arange(block) - block / 2) / cells) ** -8).astype(np.float32)
    power = np.empty((-(-grid.size // block), block), np.float32)
    batch = max(1, BATCH_CELLS // cells)
    for start in range(0, len(power), batch):
        rows = power[start : start + batch]
        grids = np.zeros((len(rows), cells), np.complex64)
        _spread(places, waves, turns, grids)
        _square(fft(grids, overwrite_x=True), gains, rows)
    return power.ravel()[: grid.size]


def highest_peaks(power: Array, count: int) -> Array:
    """The places of the highest local maxima, highest first."""
    places, heights = np.full(count, -1), np.full(count, -np.inf)
    _keep_highest(power, places, heights)
    found: Array = places[places >= 0]
    return found


@kernel
def _spread(places: Array, waves: Array, turns: Array, grids: Array) -> None:
    """Spread `waves` onto each grid in turn, after moving them on to that block's frequencies."""
    last = grids.shape[1] - 1
    for reading in range(len(places)):
        cell = int(places[reading])
        past = places[reading] - cell
        short = 1 - past
        shares = (
            short**3 / 6,
            2 / 3 - past**2 + past**3 / 2,
            2 / 3 - short**2 + short**3 / 2,
            past**3 / 6,
        )
        for grid in range(len(grids)):
            waves[reading] *= turns[reading]
            for offset in range(4):
                grids[grid, (cell + offset - 1) & last] += shares[offset] * waves[reading]


@kernel
def _square(spectra: Array, gains: Array, power: Array) -> None:
    """Each block's power. The frequencies below its centre lie at the end of its spectrum."""
    half = power.shape[1] // 2
    for block in range(len(power)):
        below, above = spectra[block, -half:], spectra[block, :half]
        for place in range(half):
            power[block, place] = gains[place] * (below[place].real ** 2 + below[place].imag ** 2)
        for place in range(half):
            squared = above[place].real ** 2 + above[place].imag ** 2
            power[block, half + place] = gains[half + place] * squared


@kernel
def _keep_highest(power: Array, places: Array, heights: Array) -> None:
    for place in range(1, len(power) - 1):
        height = power[place]
        if height > heights[-1] and height > power[place - 1] and height >= power[place + 1]:
            rank = len(heights) - 1
            while rank and heights[rank - 1] < height:
                places[rank], heights[rank] = places[rank - 1], heights[rank - 1]
                rank -= 1
            places[rank], heights[rank] = place, height
