"""Where the model does not fit, in plain words. If it fits, forecast errors are white noise."""

import numpy as np

from corrset.collection import Array, Note
from corrset.sde.fitting import Fitting
from corrset.sde.matrices import correlation_of
from corrset.sde.objective import Point
from corrset.sde.redundancy import near_copies

LEAST_RESIDUALS = 30
RUN = 30
FEW_READINGS_A_SENSOR = 3

HEAVY_TAILS = "move in bursts or coarse steps, so their links needed more evidence"
SMOOTH = "change more smoothly than the model expects, or lag, so their links are only a guide"
REVERTING = "swing back faster than the model expects, so their links may seem too weak"
NOISY = "are almost all noise from one reading to the next, so their links may be missed"


def diagnose(fitting: Fitting, point: Point) -> list[Note]:
    names = np.array([sensor.name for sensor in fitting.sensors], dtype=object)
    order = np.argsort(fitting.objective.likelihood.sensors.astype(np.uint16), kind="stable")
    ends = np.cumsum([len(sensor.times) for sensor in fitting.sensors])
    faults = [_faults(own[1:]) for own in np.split(point.score.residuals[order], ends[:-1])]
    for position in np.flatnonzero(point.model.noise > 50 * point.model.covariance.diagonal()):
        faults[position].append(NOISY)

    notes = [
        Note("sensors are nearly redundant, moving almost as one", len(group), tuple(names[group]))
        for group in near_copies(correlation_of(fitting.pilot.model.covariance))
    ]
    for fault in (SMOOTH, REVERTING, HEAVY_TAILS, NOISY):
        if ids := tuple(names[[fault in own for own in faults]]):
            notes.append(Note(f"Model fit: these sensors {fault}", ids=ids))
    if fitting.readings < FEW_READINGS_A_SENSOR * len(names) ** 2:
        each = fitting.readings // len(names)
        notes.append(
            Note(
                f"{each:,} readings a sensor is little for {len(names)} sensors: links may be missed."
            )
        )
    if not point.converged:
        notes.append(Note("The fit did not converge: take it as rough, or try fewer sensors."))
    return notes


def _faults(residuals: Array) -> list[str]:
    """Each limit is a departure large enough to matter, plus four standard errors."""
    count = len(residuals)
    if count < LEAST_RESIDUALS or not residuals.any():
        return []
    residuals = residuals / np.sqrt(np.mean(residuals**2))
    lagged = residuals[1:] @ residuals[:-1] / count
    sums = residuals[: count - count % RUN].reshape(-1, RUN).sum(axis=1)
    ratio, doubt = np.mean(sums**2) / RUN, 1.5 * np.exp(4 * np.sqrt(2 / len(sums)))
    limit = 0.1 + 4 / np.sqrt(count)
    is_smooth = lagged > limit or ratio > doubt
    found = {
        SMOOTH: is_smooth,
        REVERTING: not is_smooth and (lagged < -limit or (len(sums) > 5 and ratio < 1 / doubt)),
        HEAVY_TAILS: np.mean((residuals * residuals) ** 2) > 6 + 4 * np.sqrt(24 / count),
    }
    return [fault for fault, is_found in found.items() if is_found]
