"""Light curves that are hard for a period search, as a survey with seasons would see them."""

import numpy as np
import pandas as pd

# Correlations at a lag of u time scales. The search has no model as smooth as the last.
CORRELATIONS = {
    "damped walk": lambda u: np.exp(-u),
    "smooth": lambda u: (1 + 3**0.5 * u) * np.exp(-(3**0.5) * u),
    "gaussian": lambda u: np.exp(-(u**2) / 2),
}


def seasons(random, count, years=7):
    nights = np.flatnonzero(np.arange(365 * years) % 365 < 250)
    return np.sort(random.choice(nights, count, replace=False) + random.uniform(-0.15, 0.15, count))


def wandering(random, times, process, days):
    correlations = CORRELATIONS[process](np.abs(times[:, None] - times) / days)
    root = np.linalg.cholesky(correlations + 1e-8 * np.eye(len(times)))
    return root @ random.normal(size=len(times))


def red_noise(seed, process, days=None):
    random = np.random.default_rng(seed)
    times = seasons(random, 200, years=3)
    drift = wandering(random, times, process, days or 10 ** random.uniform(1, 2.7))
    magnitudes = 13 + 0.2 * drift + random.normal(0, 0.02, len(times))
    return pd.DataFrame({"id": f"noise{seed}", "time": times, "mag": magnitudes, "err": 0.02})


def mira(seed, period, limit, wander=1):
    """Five magnitudes of pulsation with no two cycles alike, seen only above `limit`."""
    random = np.random.default_rng(seed)
    times = seasons(random, 300)
    phase, height, level = (wander * wandering(random, times, "smooth", period) for _ in range(3))
    angles = 2 * np.pi * (times / period + random.random() + 0.03 * phase)
    pulsation = (2.5 + 0.25 * height) * (np.cos(angles) + 0.15 * np.sin(2 * angles))
    magnitudes = 11.5 - pulsation + 0.3 * level + random.normal(0, 0.05, len(times))
    table = pd.DataFrame({"id": f"mira{seed}", "time": times, "mag": magnitudes, "err": 0.05})
    return table[magnitudes < limit]
