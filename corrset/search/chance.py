"""The chance level: what the search finds in surrogates, whose series are unrelated.

Surrogates keep each series' own spectrum. Random Fourier phases suit periodic and stationary
series. They break up a trend, so series that wander call for random signs on the cosine
transform, which is exact for random walks. One of each is tried, and the stricter kind is used.
"""

from collections.abc import Callable

import numpy as np
from scipy import fft, special

from corrset.collection import Array
from corrset.compute import thread_map
from corrset.progress import Progress
from corrset.search.correlations import ONE, TOLERANCE, chunks, unit_rows
from corrset.search.deadline import Deadline
from corrset.search.exact.search import ExactSearch
from corrset.search.ledger import Ledger
from corrset.search.query import Query
from corrset.search.results import Chance
from corrset.search.sketch import Sketch, sketch_rows
from corrset.search.warm import Warm

SURROGATES = 8
CONFIDENCE = 0.99
TURNS = np.exp(2j * np.pi * np.arange(256) / 256).astype(np.complex64)

Scramble = Callable[[Array, np.random.Generator], Array]


def random_phases(rows: Array, rng: np.random.Generator) -> Array:
    spectra = fft.rfft(rows)
    turns = TURNS.take(rng.integers(len(TURNS), size=spectra.shape, dtype=np.uint8))
    if rows.shape[1] % 2 == 0:
        # The last coefficient must stay real.
        turns[:, -1] = np.where(turns[:, -1].real < 0, -1, 1)
    return np.asarray(fft.irfft(spectra * turns, rows.shape[1]))


def random_signs(rows: Array, rng: np.random.Generator) -> Array:
    signs = 2 * rng.integers(2, size=rows.shape, dtype=np.int8) - 1
    return np.asarray(fft.idct(fft.dct(rows) * signs))


PRESERVED: dict[Scramble, str] = {
    random_phases: "each series' own Fourier spectrum; its phases are drawn at random",
    random_signs: "each series' own cosine spectrum, trend included; its signs are drawn at random",
}


def chance_level(
    sketch: Sketch, query: Query, observed: float, seconds: float, progress: Progress
) -> Chance:
    k, seed, absolute = query.k, query.seed, query.absolute
    rows, runs = sketch.rows, list(chunks(sketch.rows, np.sort(sketch.positions)))
    units = thread_map(lambda run: unit_rows(rows, run).astype(np.float32), runs)

    def search(scramble: Scramble, number: int) -> float:
        progress("Searching surrogates", number, SURROGATES + 1)
        seeded = [(part, np.random.default_rng([seed, number, n])) for n, part in enumerate(units)]
        surrogate = sketch_rows(np.vstack(thread_map(lambda job: scramble(*job), seeded)))
        ledger = Ledger(surrogate, np.empty(0, np.int64), surrogate.usable(), absolute)
        ExactSearch(ledger, Warm(), Deadline(seconds / (SURROGATES + 1)), patient=False).attempt(
            k, -ONE
        )
        return ledger.best(k, -ONE).level / ONE

    trials = {scramble: search(scramble, number) for number, scramble in enumerate(PRESERVED)}
    stricter = max(trials, key=lambda scramble: trials[scramble])
    values = [trials[stricter], *(search(stricter, n) for n in range(2, SURROGATES + 1))]
    return Chance(k, _prediction_bound(values), observed, tuple(values), PRESERVED[stricter])


def _prediction_bound(values: list[float]) -> float:
    """Student's bound for one more value, on Fisher's scale, where they are close to normal."""
    scores = np.arctanh(np.clip(values, TOLERANCE - 1, 1 - TOLERANCE))
    spread = scores.std(ddof=1) * np.sqrt(1 + 1 / len(scores))
    bound = np.tanh(scores.mean() + special.stdtrit(len(scores) - 1, CONFIDENCE) * spread)
    return max(float(bound), *values)
