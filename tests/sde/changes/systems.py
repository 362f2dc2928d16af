"""Simulated systems to plant changes in."""

import numpy as np

from corrset import find_changes
from tests.sde import naive

CHAIN = naive.chain(6)
SPLIT, FAULT, END = 3000, 4000, 5000


def steady(seed=0):
    """Six linked sensors, each read at its own times, that swing by about 3 around 100."""
    rows = 100 + naive.walks(CHAIN, END, seed, reversion=0.1)
    return naive.scattered(rows, share=0.4, seed=seed, noise=0.3)


def of(table, sensor, start=FAULT, end=END):
    return (table["sensor"] == sensor) & table["time"].between(start, end, inclusive="left")


def halves(data, middle=SPLIT, **options):
    return find_changes(data, before=(None, middle), after=(middle, None), **options)


def kinds(result):
    return set(zip(result.findings["sensor"], result.findings["kind"], strict=True))


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count)
