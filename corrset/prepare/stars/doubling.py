"""The two cases in which a star folds as well at half its period, so that no fit can tell."""

import numpy as np

from corrset.prepare.stars.evidence import Model, fit_model
from corrset.prepare.stars.photometry import MAGNITUDES, Band
from corrset.prepare.stars.signal import Signal

# A dip shallower than this share of the light is likelier a planet than twin stars.
DEEPEST_TRANSIT = 0.03
# Twin stars can hide half of their light, and a little more when tides stretch them.
DEEPEST_TWINS_MAGNITUDES = 1.2
# The shape of an eclipse, in shares of the first harmonic; spots skew it by a share of the second.
SHAPE_HARMONICS = 4
LEAST_SHARPNESS = 0.03
SECOND_ECLIPSE = 0.1
STARSPOTS = 0.15

# Nights and seasons hide every other maximum of stars with periods like these, in days.
SHORTEST_FADING_PERIOD, HALF_A_YEAR = 10.0, 365.25 / 2
FEWEST_MAXIMA = 4
FEW_READINGS_SHARE = 0.15


def is_half_the_period(signal: Signal, band: Band, model: Model) -> bool:
    """Whether the star's real period is twice that of `model`."""
    ordered = np.sort(band.values)
    faintest, brightest = ordered[len(band) // 100], ordered[-1 - len(band) // 100]
    if band.is_log and MAGNITUDES * (brightest - faintest) > DEEPEST_TWINS_MAGNITUDES:
        return _misses_every_other_maximum(signal, model)
    return bool(faintest < -DEEPEST_TRANSIT) and _is_one_eclipse_of_two(signal, model)


def _is_one_eclipse_of_two(signal: Signal, model: Model) -> bool:
    """Whether the fold is a mirror-symmetric dip that is sharper than the peak, as for twin stars.

    A pulsating star brightens faster than it fades, and is not symmetric.
    """
    if len(signal.days) < 3 * SHAPE_HARMONICS:
        return False
    if len(model.harmonics) < SHAPE_HARMONICS:
        model = fit_model(signal, model.frequency, model.noise, SHAPE_HARMONICS, SHAPE_HARMONICS)
    orders, harmonics = np.arange(1, SHAPE_HARMONICS + 1), model.harmonics[:SHAPE_HARMONICS]
    first = harmonics[0]
    error = model.harmonic_error / abs(first)
    # Seen from the first harmonic's minimum, a symmetric dip has only positive cosine terms.
    shape = -harmonics * np.exp(-1j * orders * np.angle(-first)) / abs(first)
    sharpness, skew = shape[1].real, np.linalg.norm(shape.imag)
    allowed_skew = 3.5 * error * np.linalg.norm(orders * shape.real) + STARSPOTS * sharpness
    is_sharp = sharpness > LEAST_SHARPNESS + 1.5 * error
    # A second eclipse, half a cycle on, would lift the second harmonic above its neighbours.
    is_one_dip = sharpness < (1 + shape[2].real) / 2 + SECOND_ECLIPSE
    return bool(is_one_dip and is_sharp and skew < allowed_skew)


def _misses_every_other_maximum(signal: Signal, model: Model) -> bool:
    """Whether the readings crowd into alternate cycles, as when a Mira fades below the limit.

    A survey would see a star at each maximum, so the maxima that it never saw are really minima.
    """
    is_seasonal = abs(model.frequency - 1 / HALF_A_YEAR) * signal.days[-1] < 0.5
    if model.frequency > 1 / SHORTEST_FADING_PERIOD or is_seasonal:
        return False
    cycles = np.rint(signal.days * model.frequency + np.angle(model.harmonics[0]) / (2 * np.pi))
    seen, missed = sorted((cycles[cycles % 2 == odd] for odd in (0, 1)), key=len, reverse=True)
    return len(missed) < FEW_READINGS_SHARE * len(cycles) and len(set(seen)) >= FEWEST_MAXIMA
