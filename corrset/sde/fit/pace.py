"""Sensors that revert much faster or slower than the rest.

The filter needs one reversion for all. A sensor with a pace of its own would pass for noise and
lose its links, so its shocks are recovered at its own pace and replayed at the common one.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corrset.sde.fit.start import fit_alone, moment_rates
from corrset.sde.likelihood.model import variance_growth
from corrset.sde.sensors.cleaning import fading_sum
from corrset.sde.sensors.series import Sensor

# The share of a level that outlasts a gap must differ this much, and gain this much likelihood.
LEAST_DIFFERENCE = 0.1
LEAST_GAIN = 10.0
# A sensor is white if reading noise would otherwise be this share of its variance.
MOSTLY_NOISE = 0.8


def at_one_pace(sensors: Sequence[Sensor], usual: float) -> list[Sensor]:
    """Centred sensors that share a reversion; as they are if they all keep the `usual` one."""
    if all(_at_pace(sensor, usual) is sensor for sensor in sensors):
        return list(sensors)
    # Slowing a sensor down distorts its noise less than speeding it up.
    slow = float(np.quantile([moment_rates(sensor)[1] for sensor in sensors], 0.2, method="lower"))
    return [_at_pace(sensor, min(slow, usual)) for sensor in sensors]


def _at_pace(sensor: Sensor, common: float) -> Sensor:
    gaps = np.diff(sensor.times)
    gap = sensor.usual_gap
    rates = [
        r
        for r in moment_rates(sensor)
        if abs(np.exp(-r * gap) - np.exp(-common * gap)) > LEAST_DIFFERENCE
    ]
    if not rates:
        return sensor
    value, _, noise = fit_alone(sensor, common)
    own_value, rate = max((fit_alone(sensor, rate)[0], rate) for rate in rates)
    # Pure noise and instant reversion fit alike, but only the second can have links.
    is_white = noise > MOSTLY_NOISE * sensor.values.var()
    if is_white:
        rate = moment_rates(sensor)[0]
    elif own_value < value + LEAST_GAIN:
        return sensor
    shocks = sensor.values[1:] - np.exp(-rate * gaps) * sensor.values[:-1]
    sizes = (
        variance_growth(common, gaps)
        / variance_growth(common, gap)
        * variance_growth(rate, gap)
        / variance_growth(rate, gaps)
    )
    values = fading_sum(
        np.append(0.0, shocks * np.sqrt(sizes)), np.append(0.0, np.exp(-common * gaps))
    )
    return replace(sensor, values=values - values.mean())
