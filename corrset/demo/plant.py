"""A simulated plant: sensors read at their own times, a known network, and two faults to find."""

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection, Readings

START_TIME = "2024-03-04 00:00"
END_TIME = "2024-03-12 00:00"
# The first fault: this link breaks.
FAULT_TIME = "2024-03-09 06:00"
FAULT_LINK = ("coolant valve", "coolant flow")
# The second fault: this sensor's level shifts, by so much in its own unit.
SHIFT_TIME = "2024-03-10 15:00"
SHIFTED_SENSOR = "feed flow"
SHIFT = -6.0
# The seconds by which a sensor lags behind the rest of the plant.
DELAYS = {"vent flow": 720.0}

REVERSION_SECONDS = 3 * 3600
NOISE_SHARE = 0.1

# Unit, usual level, scale of its swings, and mean seconds between readings.
SENSORS = {
    "feed pump speed": ("rpm", 1450.0, 12.0, 90),
    "feed flow": ("m³/h", 42.0, 0.8, 75),
    "feed temperature": ("°C", 61.0, 0.9, 240),
    "steam valve": ("%", 48.0, 2.5, 150),
    "steam flow": ("t/h", 6.4, 0.2, 120),
    "reactor temperature": ("°C", 182.0, 1.5, 60),
    "reactor pressure": ("bar", 12.5, 0.15, 75),
    "reactor level": ("%", 67.0, 1.8, 180),
    "coolant valve": ("%", 55.0, 3.0, 120),
    "coolant flow": ("m³/h", 88.0, 2.4, 90),
    "jacket temperature": ("°C", 74.0, 1.1, 150),
    "vent flow": ("kg/h", 310.0, 9.0, 200),
    "product flow": ("m³/h", 40.5, 0.9, 120),
    "product purity": ("%", 97.2, 0.2, 420),
    "agitator current": ("A", 36.0, 0.7, 180),
    "hall humidity": ("%", 45.0, 2.0, 540),
}

# Partial correlations.
LINKS = {
    ("feed pump speed", "feed flow"): 0.6,
    ("feed flow", "reactor level"): 0.35,
    ("feed flow", "feed temperature"): -0.25,
    ("steam valve", "steam flow"): 0.6,
    ("steam flow", "feed temperature"): 0.4,
    ("feed temperature", "reactor temperature"): 0.3,
    ("reactor temperature", "reactor pressure"): 0.4,
    ("reactor temperature", "jacket temperature"): 0.3,
    ("reactor temperature", "product purity"): -0.3,
    ("reactor pressure", "vent flow"): 0.45,
    ("reactor level", "product flow"): 0.4,
    ("reactor level", "agitator current"): 0.3,
    FAULT_LINK: 0.55,
    ("coolant flow", "jacket temperature"): -0.4,
}


def plant_network(*, faulty: bool = False) -> pd.DataFrame:
    """The true partial correlations, without the delays, before FAULT_TIME or after it."""
    network = pd.DataFrame(np.eye(len(SENSORS)), list(SENSORS), list(SENSORS))
    for link, strength in LINKS.items():
        if not (faulty and link == FAULT_LINK):
            network.loc[link] = network.loc[link[::-1]] = strength
    return network


def simulated_plant(seed: int = 0) -> Collection:
    """Eight days of 16 sensors. At FAULT_TIME the coolant flow stops following its valve, and at
    SHIFT_TIME the feed flow falls."""
    rng = np.random.default_rng(seed)
    moments = START_TIME, FAULT_TIME, SHIFT_TIME, END_TIME
    start, fault, shift, end = (pd.Timestamp(moment).timestamp() for moment in moments)
    units, levels, swings, gaps = map(np.array, zip(*SENSORS.values(), strict=True))
    own_times = [np.unique(rng.integers(start, end, int((end - start) / gap))) for gap in gaps]
    counts = [len(times) for times in own_times]
    times = np.concatenate(own_times).astype(np.float64)
    sensor = np.repeat(np.arange(len(SENSORS)), counts)

    delays = np.array([DELAYS.get(name, 0.0) for name in SENSORS])
    instants, instant = np.unique(times - delays[sensor], return_inverse=True)
    states = _states((instants - start) / REVERSION_SECONDS, instants >= fault, rng)
    noise = rng.normal(0, np.sqrt(NOISE_SHARE * 2 * gaps / REVERSION_SECONDS)[sensor])
    values = levels[sensor] + swings[sensor] * (states[instant, sensor] + noise)
    values[(sensor == list(SENSORS).index(SHIFTED_SENSOR)) & (times >= shift)] += SHIFT
    return Collection(
        ids=pd.Index(list(SENSORS)),
        readings=Readings(np.cumsum([0, *counts]), times, values.round(4)),
        metadata=pd.DataFrame({"unit": units}),
        name="Simulated plant",
        understood=(
            f"{len(SENSORS)} simulated sensors, each read at its own times. At {FAULT_TIME} "
            f"the link between {' and '.join(FAULT_LINK)} is removed, and at {SHIFT_TIME} the "
            f"{SHIFTED_SENSOR} falls."
        ),
        time_kind="datetime",
    )


def _states(times: Array, is_faulty: Array, rng: np.random.Generator) -> Array:
    """The mean-reverting process, exactly, at `times` in units of its reversion time."""
    shocks = rng.standard_normal((len(times), len(SENSORS)))
    for faulty in (False, True):
        precision = 2 * np.eye(len(SENSORS)) - plant_network(faulty=faulty).to_numpy()
        shocks[is_faulty == faulty] @= np.linalg.cholesky(np.linalg.inv(precision)).T
    shocks *= np.sqrt(-np.expm1(-2 * np.diff(times, prepend=-np.inf)))[:, None]
    growth = np.exp(times)[:, None]
    return np.asarray(np.cumsum(growth * shocks, axis=0) / growth)
