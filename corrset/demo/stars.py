"""Simulated variable stars: Cepheids, RR Lyrae, eclipsing binaries and supernovae."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from corrset.collection import Array, Preparation, Prepared

HARMONICS = 40
# Shapes are drawn on this many phases; their Fourier series then gives any others.
PHASES = np.arange(128, dtype=np.float32) / 128

# Periods in days, and brightness in magnitudes (brighter is up) at PHASES, a star a row.
Population = tuple[Array, Array]


def simulated_stars(count: int = 9_236, length: int = 1_024, seed: int = 0) -> Prepared:
    """Folded, smoothed and aligned light curves, with their classes and periods."""
    random = np.random.default_rng(seed)
    catalog, spectra = _stars(count, random)
    # What a survey's noise leaves in a smoothed fold: slow wiggles, larger for faint stars.
    noise = random.lognormal(np.log(0.009), 0.7, (count, 1)) * np.abs(spectra).max(axis=1)[:, None]
    smoothing = np.exp(-0.5 * (np.arange(1, HARMONICS + 1) / 7) ** 2)
    spectra += noise * smoothing * random.standard_normal((count, 2 * HARMONICS)).view(complex)
    phases = np.arange(length) / length
    return Prepared(
        ids=pd.Index(catalog.pop("id")).rename(None),
        rows=_brightness(spectra, phases),
        metadata=catalog,
        name="Simulated variable stars",
        understood=f"{count:,} simulated light curves of {length:,} phases",
        quantity="magnitude",
        preparation=Preparation("simulated folded curves, brighter is up", phases, "phase"),
    )


def simulated_photometry(
    count: int = 300, visits: int = 200, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Three seasons of a ground-based survey in two bands, and the catalogue of its stars.

    The photometry has the columns id, time, mag, err and band; the catalogue id, class and period.
    """
    random = np.random.default_rng(seed)
    catalog, spectra = _stars(count, random)
    shape = (count, visits)
    nights = 365 * random.integers(0, 3, shape) + random.integers(0, 240, shape)
    times = np.sort(2_460_000.7 + nights + random.uniform(-0.15, 0.15, shape))
    phases = times / catalog["period"].to_numpy()[:, None] + random.random((count, 1))
    brightness = np.array([_brightness(*star) for star in zip(spectra, phases % 1, strict=True)])
    green = random.random(shape) < 0.3
    means = random.uniform(13, 17, (count, 1))
    errors = 0.005 * 10 ** (0.15 * (means - 13)) * random.lognormal(0, 0.2, shape)
    magnitudes = means + np.where(green, 0.4 - 1.3 * brightness, -brightness)
    photometry = {
        "id": np.repeat(catalog["id"].to_numpy(), visits),
        "time": times.ravel(),
        "mag": random.normal(magnitudes, errors).ravel().round(4),
        "err": errors.ravel().round(4),
        "band": np.where(green, "g", "r").ravel(),
    }
    return pd.DataFrame(photometry), catalog


def simulated_supernovae(count: int = 60, visits: int = 40, seed: int = 0) -> pd.DataFrame:
    """Outbursts that rise in days and fade over weeks, each at its own time in three years.

    The columns are id, time, mag and err.
    """
    random = np.random.default_rng(seed)
    days = np.sort(random.uniform(-16, 50, (count, visits)))
    rise, fall = random.uniform(2.5, 4.5, (count, 1)), random.uniform(12, 35, (count, 1))
    # Bazin's function: a logistic rise times an exponential fall.
    flux = np.exp(-days / fall) / (1 + np.exp(-days / rise))
    errors = 0.015 / np.sqrt(flux)
    magnitudes = random.uniform(16, 18.5, (count, 1)) - 2.5 * np.log10(flux)
    photometry = {
        "id": np.repeat([f"SIM-SN-{number:03}" for number in range(1, count + 1)], visits),
        "time": (2_460_000 + random.uniform(0, 1_100, (count, 1)) + days).ravel(),
        "mag": random.normal(magnitudes, errors).ravel().round(4),
        "err": errors.ravel().round(4),
    }
    return pd.DataFrame(photometry)


def _stars(count: int, random: np.random.Generator) -> tuple[pd.DataFrame, Array]:
    """A catalogue, and each star's Fourier coefficients from the first harmonic on."""
    shares = [share for _, share, _ in _KINDS]
    kinds = random.choice(len(_KINDS), count, p=shares)
    periods, curves = np.empty(count), np.empty((count, len(PHASES)), np.float32)
    for kind, (_, _, population) in enumerate(_KINDS):
        chosen = kinds == kind
        periods[chosen], curves[chosen] = population(int(chosen.sum()), random)
    catalog = {
        "id": [f"SIM-{number:05}" for number in range(1, count + 1)],
        "class": np.array([name for name, _, _ in _KINDS])[kinds],
        "period": periods,
    }
    return pd.DataFrame(catalog), np.fft.rfft(curves)[:, 1 : HARMONICS + 1] * (2 / len(PHASES))


def _brightness(spectra: Array, phases: Array) -> Array:
    """Sum Fourier series at `phases`, as one real matrix product."""
    waves = np.exp(-2j * np.pi * np.outer(phases, np.arange(1, HARMONICS + 1)))
    real_spectra, real_waves = (a.astype(np.complex64).view(np.float32) for a in (spectra, waves))
    return real_spectra @ real_waves.T


def _uniform(random: np.random.Generator, low: float, high: float, count: int) -> Array:
    return random.uniform(low, high, (count, 1)).astype(np.float32)


def _distance(phase: Array | float) -> Array:
    """How far each of PHASES lies from `phase`, round the circle."""
    offset = PHASES - np.float32(phase)
    distance: Array = np.abs(offset - np.rint(offset))
    return distance


def _bump(phase: Array | float, width: Array | float) -> Array:
    bump: Array = np.exp(-0.5 * (_distance(phase) / width) ** 2)
    return bump


def _pulse(rise: Array, sharpness: Array) -> Array:
    """From 1 at phase 0 slowly down to 0, and back up in the last `rise` of the cycle."""
    fall = np.minimum(PHASES / (1 - rise), 1) ** sharpness
    climb = np.maximum((PHASES - 1 + rise) / rise, 0)
    pulse: Array = (1 + np.cos(np.pi * (fall + climb))) / 2
    return pulse


def _fundamental_cepheids(count: int, random: np.random.Generator) -> Population:
    periods = 1.5 + random.lognormal(np.log(2.6), 0.75, (count, 1))
    # The Hertzsprung progression: a bump climbs the falling branch and meets the peak at 10 days.
    from_resonance = np.log10(periods / 10).astype(np.float32)
    resonance = np.exp(-((from_resonance / 0.17) ** 2))
    rise = _uniform(random, 0.18, 0.32, count) + 0.2 * resonance
    curves = _pulse(rise, _uniform(random, 0.6, 0.85, count))
    curves += 0.2 * np.exp(-((from_resonance / 0.3) ** 2)) * _bump(-1.1 * from_resonance, 0.06)
    return periods[:, 0], curves * _uniform(random, 0.3, 0.8, count)


def _overtone_cepheids(count: int, random: np.random.Generator) -> Population:
    curves = _pulse(_uniform(random, 0.33, 0.5, count), _uniform(random, 0.85, 1.1, count))
    return random.lognormal(np.log(2), 0.4, count), curves * _uniform(random, 0.15, 0.3, count)


def _fundamental_rr_lyrae(count: int, random: np.random.Generator) -> Population:
    # The longer the period, the smaller and rounder the pulse.
    late = random.beta(2.5, 3.5, (count, 1)).astype(np.float32)
    rise = _uniform(random, 0.09, 0.13, count) + 0.2 * late**2
    curves = _pulse(rise, _uniform(random, 0.4, 0.5, count) + 0.25 * late)
    curves += _uniform(random, 0.02, 0.1, count) * _bump(0.84 - rise, 0.045)
    return random.normal(0.44 + 0.33 * late[:, 0], 0.015), curves * (1.2 - 0.9 * late)


def _overtone_rr_lyrae(count: int, random: np.random.Generator) -> Population:
    curves = _pulse(_uniform(random, 0.34, 0.47, count), _uniform(random, 0.95, 1.15, count))
    curves += _uniform(random, 0, 0.14, count) * _bump(-0.13, 0.04)
    return random.uniform(0.25, 0.42, count), curves * _uniform(random, 0.3, 0.5, count)


def _binaries(
    random: np.random.Generator, width: Array, ratio: Array, tides: Array, second: Array | float
) -> Array:
    """Two eclipses, the second `ratio` as deep, on the wave of tidally stretched stars."""
    count = len(width)
    depth = _uniform(random, 0.15, 0.55, count)
    eclipses = _bump(0, width) + ratio * _bump(second, width)
    spots = _uniform(random, -0.04, 0.04, count) * np.sin(2 * np.pi * PHASES)
    flux = (1 - depth * eclipses) * (1 - depth * tides * (np.cos(4 * np.pi * PHASES) + spots * 4))
    magnitudes: Array = 2.5 * np.log10(flux)
    return magnitudes


def _contact_binaries(count: int, random: np.random.Generator) -> Population:
    width, ratio = _uniform(random, 0.045, 0.08, count), _uniform(random, 0.72, 1, count)
    curves = _binaries(random, width, ratio, _uniform(random, 0.15, 0.4, count), 0.5)
    return 0.22 + random.lognormal(np.log(0.17), 0.55, count), curves


def _semidetached_binaries(count: int, random: np.random.Generator) -> Population:
    width, ratio = _uniform(random, 0.03, 0.06, count), _uniform(random, 0.12, 0.55, count)
    curves = _binaries(random, width, ratio, _uniform(random, 0.05, 0.22, count), 0.5)
    return 0.35 + random.lognormal(np.log(0.6), 0.7, count), curves


def _detached_binaries(count: int, random: np.random.Generator) -> Population:
    width, ratio = _uniform(random, 0.012, 0.03, count), _uniform(random, 0.08, 1, count)
    eccentric = _uniform(random, -0.15, 0.15, count) * (random.random((count, 1)) < 0.25)
    curves = _binaries(random, width, ratio, _uniform(random, 0, 0.05, count), 0.5 + eccentric)
    return 0.8 + random.lognormal(np.log(2), 0.7, count), curves


_KINDS: tuple[tuple[str, float, Callable[[int, np.random.Generator], Population]], ...] = (
    ("Cepheid", 0.17, _fundamental_cepheids),
    ("Cepheid", 0.09, _overtone_cepheids),
    ("RR Lyrae", 0.22, _fundamental_rr_lyrae),
    ("RR Lyrae", 0.08, _overtone_rr_lyrae),
    ("Eclipsing binary", 0.20, _contact_binaries),
    ("Eclipsing binary", 0.11, _semidetached_binaries),
    ("Eclipsing binary", 0.13, _detached_binaries),
)
