"""The Kalman filter and its adjoint, one scalar reading at a time.

With n readings of M sensors, `gains` is (n, M) and the other per-reading arrays are (n,).
Between a reading and the one before it, the state is multiplied by `decay` and its covariance
grows by `growth` times the sensors' covariance. The O(M²) steps of `block` consecutive
readings are put off and done as one matrix product.
"""

import numpy as np
import scipy.linalg  # noqa: F401  (the kernels call its BLAS, whose threads must be found and limited)

from corrset.collection import Array
from corrset.compute import kernel


@kernel
def filter_readings(
    sensors: Array,
    values: Array,
    is_first: Array,
    decay: Array,
    growth: Array,
    covariance: Array,
    noise: Array,
    block: int,
    mean: Array,
    uncertainty: Array,
    gains: Array,
    weights: Array,
    innovations: Array,
) -> None:
    """Advance `mean` and `uncertainty`, and fill in `gains`, `weights` and `innovations`.

    An innovation is a reading minus its forecast, and its weight is one over its variance.
    A sensor's first reading fixes its level, and has weight zero.
    """
    count, size = gains.shape
    pending = np.empty(block)
    scaled = np.empty((block, size))
    explained = np.empty((size, size))
    start = 0
    while start < count:
        kept, grown, stop = 1.0, 0.0, start
        while stop < min(start + block, count):
            k, s = stop, sensors[stop]
            stop += 1
            fade = decay[k] * decay[k]
            kept *= fade
            grown = grown * fade + growth[k]
            for j in range(size):
                gains[k, j] = kept * uncertainty[s, j] + grown * covariance[s, j]
            for earlier in range(start, k):
                pending[earlier - start] *= fade
                share = pending[earlier - start] * gains[earlier, s]
                for j in range(size):
                    gains[k, j] -= share * gains[earlier, j]
            innovation = values[k] - decay[k] * mean[s]
            variance = gains[k, s] + noise[s]
            weight = 1 / variance
            if is_first[k]:
                for j in range(size):
                    gains[k, j] = 0.0
                    mean[j] *= decay[k]
                gains[k, s], mean[s] = 1.0, values[k]
                pending[k - start], weights[k], innovations[k] = 0.0, 0.0, 0.0
                break
            for j in range(size):
                gain = gains[k, j] * weight
                gains[k, j] = gain
                mean[j] = decay[k] * mean[j] + gain * innovation
            pending[k - start], weights[k], innovations[k] = variance, weight, innovation

        for k in range(start, stop):
            for j in range(size):
                scaled[k - start, j] = pending[k - start] * gains[k, j]
        np.dot(scaled[: stop - start].T, gains[start:stop], explained)
        for i in range(size):
            for j in range(size):
                uncertainty[i, j] = (
                    kept * uncertainty[i, j] + grown * covariance[i, j] - explained[i, j]
                )
        if is_first[stop - 1]:
            s = sensors[stop - 1]
            for j in range(size):
                uncertainty[s, j] = uncertainty[j, s] = 0.0
            uncertainty[s, s] = noise[s]
        start = stop


@kernel
def smooth_readings(
    sensors: Array,
    decay: Array,
    reach: Array,
    covariance: Array,
    block: int,
    gains: Array,
    weights: Array,
    innovations: Array,
    state_gradient: Array,
    state_hessian: Array,
    observed: Array,
    expected: Array,
    errors: Array,
    error_weights: Array,
    time_gradients: Array,
) -> None:
    """Run back over filtered readings, carrying the gradient r and the hessian N in the state.

    `reach` is the growth from the stretch's beginning to each reading. Half of the sums of
    growth × r r′ and of growth × N are added to `observed` and `expected`; their transposes are
    the other half. `errors` is C⁻¹y for the readings' covariance C, `error_weights` is the
    diagonal of C⁻¹, and `time_gradients` is the likelihood's gradient in each reading's reach.
    """
    count, size = gains.shape
    pending = np.empty(block)
    steps = np.empty((block, size))
    for stop in range(count, 0, -block):
        start = max(stop - block, 0)
        np.dot(gains[start:stop], state_hessian, steps[: stop - start])
        kept = 1.0
        for k in range(stop - 1, start - 1, -1):
            s, row, fade = sensors[k], k - start, decay[k] * decay[k]
            for j in range(size):
                steps[row, j] *= -kept
            for later in range(row + 1, stop - start):
                other = sensors[start + later]
                share = pending[later] * gains[k, other]
                overlap = 0.0
                for j in range(size):
                    overlap += steps[later, j] * gains[k, j]
                    steps[row, j] -= share * steps[later, j]
                steps[row, other] -= pending[later] * overlap
                pending[later] *= fade
            error, error_weight = weights[k] * innovations[k], weights[k]
            for j in range(size):
                error -= gains[k, j] * state_gradient[j]
                error_weight -= gains[k, j] * steps[row, j]
            steps[row, s] += error_weight / 2
            state_gradient[s] += error / 2
            gradient = 0.0
            for j in range(size):
                observed[s, j] += reach[k] * error * state_gradient[j]
                expected[s, j] += reach[k] * steps[row, j]
                gradient += covariance[s, j] * (error * state_gradient[j] - steps[row, j])
                state_gradient[j] *= decay[k]
            state_gradient[s] += decay[k] * error / 2
            errors[k], error_weights[k], time_gradients[k] = error, error_weight, gradient
            pending[row] = fade
            kept *= fade

        for i in range(size):
            for j in range(size):
                state_hessian[i, j] *= kept
        for row in range(stop - start):
            s = sensors[start + row]
            for j in range(size):
                step = pending[row] * steps[row, j]
                state_hessian[s, j] += step
                state_hessian[j, s] += step


@kernel
def smooth_independent(
    values: Array,
    decay: Array,
    growth: Array,
    noise: Array,
    weights: Array,
    innovations: Array,
    state_gradients: Array,
    state_hessians: Array,
    errors: Array,
    error_weights: Array,
    time_gradients: Array,
) -> None:
    """Both passes for M independent series of unit variance, all read at the same T instants.

    `decay`, `growth` and `time_gradients` are (T,), `noise` is (M,) and the rest are (T, M).
    """
    count, size = values.shape
    mean, uncertainty = values[0].copy(), noise.copy()
    for a in range(size):
        weights[0, a] = innovations[0, a] = 0.0
    for k in range(1, count):
        for a in range(size):
            forecast_variance = decay[k] * decay[k] * uncertainty[a] + growth[k]
            weights[k, a] = 1 / (forecast_variance + noise[a])
            innovations[k, a] = values[k, a] - decay[k] * mean[a]
            gain = forecast_variance * weights[k, a]
            mean[a] = decay[k] * mean[a] + gain * innovations[k, a]
            uncertainty[a] = gain * noise[a]

    state_gradient, state_hessian = np.zeros(size), np.zeros(size)
    for k in range(count - 1, -1, -1):
        gradient = 0.0
        for a in range(size):
            gain = 1 - noise[a] * weights[k, a]
            error = weights[k, a] * innovations[k, a] - gain * state_gradient[a]
            error_weight = weights[k, a] + gain * gain * state_hessian[a]
            step = error_weight - 2 * gain * state_hessian[a]
            gradient += error * (state_gradient[a] + error / 2) - step / 2
            errors[k, a], error_weights[k, a] = error, error_weight
            state_gradients[k, a], state_hessians[k, a] = (
                state_gradient[a] + error,
                state_hessian[a] + step,
            )
            state_gradient[a] = decay[k] * state_gradients[k, a]
            state_hessian[a] = decay[k] * decay[k] * state_hessians[k, a]
        time_gradients[k] = gradient
