"""The information operator and the penalised step, against explicit matrices."""

import numpy as np
import pytest
from scipy.optimize import minimize

from corrset.progress import silent
from corrset.sde.fit.fitting import Fitting
from corrset.sde.fit.sparse import Approximation
from corrset.sde.matrices import partial_correlation_of
from corrset.sde.sensors.series import Sensor
from tests.sde import naive

SIZE, LENGTH = 5, 400
ROWS, COLUMNS = np.triu_indices(SIZE)
# A unit change of each free entry of a symmetric matrix.
UNITS = np.zeros((len(ROWS), SIZE, SIZE))
UNITS[range(len(ROWS)), ROWS, COLUMNS] = UNITS[range(len(ROWS)), COLUMNS, ROWS] = 1


@pytest.fixture(scope="module")
def pilot():
    rows = naive.walks(naive.chain(SIZE, 0.25), LENGTH + 1)
    sensors = [Sensor(str(i), np.arange(LENGTH + 1.0), row) for i, row in enumerate(rows)]
    return Fitting(sensors, True, silent, prior_share=1e-12).pilot


@pytest.fixture(scope="module")
def fisher(pilot):
    """The textbook information of independent Gaussian samples."""
    turned = pilot.model.covariance @ UNITS
    return LENGTH / 2 * np.einsum("aij,bji->ab", turned, turned)


def test_information_is_the_textbook_one_for_synchronous_steps(pilot, fisher):
    information = pilot.information
    assert np.einsum("aij,bij->ab", UNITS, information.times(UNITS)) == pytest.approx(fisher)
    assert information.variances()[ROWS, COLUMNS] == pytest.approx(np.diag(np.linalg.inv(fisher)))
    partial = partial_correlation_of(pilot.precision)
    assert information.partial_variances(pilot.precision) == pytest.approx(
        (1 - partial**2) ** 2 / LENGTH
    )


def test_a_step_within_a_support_solves_the_reduced_system(pilot, fisher):
    support, slope = naive.chain(SIZE) != 0, np.add.outer(range(SIZE), range(SIZE)) * 1.0
    free = support[ROWS, COLUMNS]
    expected = np.linalg.solve(fisher[np.ix_(free, free)], np.sum(UNITS * slope, (1, 2))[free])
    step = pilot.information.solve_on(support, slope, tolerance=1e-20)
    assert step[ROWS, COLUMNS][free] == pytest.approx(expected)
    assert not step[~support].any()


@pytest.mark.parametrize("penalty", [0.3, 2, 10, 25, 200])
def test_the_links_are_those_of_the_adaptive_lasso(pilot, fisher, penalty):
    centre = pilot.debiased()[ROWS, COLUMNS]
    weights = np.tile(penalty * (ROWS != COLUMNS) / np.abs(centre), 2)

    def objective(halves):
        change = np.subtract(*np.split(halves, 2)) - centre
        pull = fisher @ change
        return change @ pull / 2 + weights @ halves, np.append(pull, -pull) + weights

    start = np.zeros_like(weights)
    best = minimize(objective, start, jac=True, bounds=[(0, None)] * len(start), tol=1e-14).x
    everything = np.ones((SIZE, SIZE))
    found = Approximation(pilot, everything, np.zeros(SIZE**2), q=1).at(penalty).precision
    assert list(found[ROWS, COLUMNS] != 0) == list(np.subtract(*np.split(best, 2)) != 0)
