"""The evidence for a period: the marginal likelihood of a Fourier series plus red noise.

The Fourier coefficients have Gaussian priors and are integrated out, so each harmonic must pay for
itself. A multiple of the true period loses because it needs more harmonics for the same curve.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtrs

from corrset.collection import Array
from corrset.compute import kernel
from corrset.prepare.stars.noise import RedNoise
from corrset.prepare.stars.signal import Signal

# The prior variance of harmonic k falls as 1 / k² up to here, as in a pulsating star.
# From here on it falls only as 1 / k, which leaves room for narrow eclipses.
KNEE = 6


class Model(NamedTuple):
    """A fitted Fourier series and the noise about it. Red noise alone has no harmonics.

    The series is a constant plus the real part of Σ harmonics[k − 1] exp(2πi k f t). `evidence` is
    the log of the marginal likelihood, less a constant that all models of one star share.
    """

    frequency: float
    evidence: float
    noise: RedNoise
    harmonics: Array
    residuals: Array
    # The standard error of the first harmonic's cosine or sine, whichever is less well known.
    harmonic_error: float
    # The Gauss–Newton step towards the best frequency, and that frequency's standard error.
    frequency_step: float = 0.0
    frequency_error: float = np.inf


def fit_model(
    signal: Signal, frequency: float, noise: RedNoise, most_harmonics: int, fewest: int = 1
) -> Model:
    """The Fourier series, of `fewest` to `most_harmonics`, with the most evidence under `noise`."""
    count = len(signal.days)
    design = fourier_design(signal, frequency, most_harmonics)
    whitened = design.copy()
    log_determinant = noise.whiten(signal, whitened)
    gram = whitened.T @ whitened
    orders = np.maximum(np.arange(1, len(gram)) // 2, 1)
    prior_precisions = noise.scale * orders * np.minimum(orders, KNEE)
    total = gram[-1, -1]
    gram.flat[:: len(gram) + 1] += np.append(prior_precisions, total)

    # The leading blocks of one Cholesky factor solve every shorter series too.
    factor = dpotrf(gram, lower=True)[0]
    pivots, projections = factor.diagonal()[:-1], factor[-1, :-1]
    unexplained = np.maximum(total - np.cumsum(projections**2), 1e-12 * total)
    complexity = np.cumsum(np.log(pivots**2 / prior_precisions))
    evidences = -0.5 * (count * np.log(unexplained) + complexity + log_determinant)[::2]
    best = fewest + int(evidences[fewest:].argmax())
    size = 2 * best + 1
    solution = dtrtrs(factor[:size, :size], projections[:size], lower=True, trans=1)[0]
    residuals = signal.values - design[:, :size] @ solution
    harmonics = solution[1::2] - 1j * solution[2::2]
    scatter = np.sqrt(unexplained[size - 1] / count)
    error = scatter / pivots[min(1, best) : 3].min()
    model = Model(frequency, float(evidences[best]), noise, harmonics, residuals, error)
    if not best:
        return model

    # A change of frequency moves the curve in proportion to its slope and to the time.
    slopes = design[:, 1:size] @ (2j * np.pi * orders[1:size:2] * harmonics).conj().view(float)
    columns = np.stack([slopes, slopes * signal.days, residuals], axis=1)
    noise.whiten(signal, columns)
    of_phase, of_frequency = columns[:, :2].T @ columns
    # The phase is free, so what it can explain is taken out.
    _, hessian, gradient = of_frequency - of_phase * (of_phase[1] / (of_phase[0] or 1))
    if hessian <= 0:
        return model
    return model._replace(frequency_step=gradient / hessian, frequency_error=scatter / hessian**0.5)


def fourier_design(signal: Signal, frequency: float, harmonics: int) -> Array:
    """A row for each reading: 1, the cosine and sine of each harmonic, and last its value."""
    design = np.empty((len(signal.days), 2 * harmonics + 2))
    _fill_design(signal.days, signal.values, frequency, design)
    return design


@kernel
def _fill_design(days: Array, values: Array, frequency: float, design: Array) -> None:
    for reading in range(len(days)):
        angle = 2 * np.pi * (days[reading] * frequency % 1)
        turn, wave = complex(np.cos(angle), np.sin(angle)), 1 + 0j
        row = design[reading]
        row[0], row[-1] = 1, values[reading]
        for column in range(1, len(row) - 1, 2):
            wave *= turn
            row[column], row[column + 1] = wave.real, wave.imag
