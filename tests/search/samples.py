"""Small simulated inputs for the search's tests."""

import numpy as np
from hypothesis import strategies as st

seeds = st.integers(0, 2**31)
thetas = st.sampled_from([-1, 0, 0.5, 1]) | st.floats(-1, 1).map(lambda theta: round(theta, 3))


@st.composite
def few_rows(draw):
    """Few enough for brute force. Small whole numbers give ties, and some rows are copies."""
    rng = np.random.default_rng(draw(seeds))
    count, length = rng.integers(2, 12), rng.integers(3, 9)
    rows = rng.standard_normal((count, length)) + rng.random() * rng.standard_normal(length)
    if draw(st.booleans()):
        rows = rng.integers(0, 3, (count, length)).astype(float)
        rows[np.ptp(rows, axis=1) == 0, 0] += 1
    if draw(st.booleans()):
        rows = rows[rng.integers(count, size=count)]
    return rows


def clustered(seed, count=400, length=48, noise=0.4):
    rng = np.random.default_rng(seed)
    shapes = rng.standard_normal((5, length)).cumsum(axis=1)
    shapes /= shapes.std(axis=1, keepdims=True)
    levels = noise * rng.lognormal(0, 0.4, (count, 1))
    return shapes[rng.integers(5, size=count)] + levels * rng.standard_normal((count, length))


def noise(seed, count, length):
    return np.random.default_rng(seed).standard_normal((count, length))


def planted(seed, count=300, length=120, size=10):
    """Noise whose first `size` rows share a signal."""
    rows = noise(seed, count, length)
    rows[:size] += 4 * np.sin(np.linspace(0, 20, length))
    return rows
