import numpy as np
import pandas as pd
import pytest

from corrset import CorrsetError, LimitError, find_changes
from corrset.demo.plant import FAULT_LINK, FAULT_TIME, simulated_plant
from corrset.sde.changes import change_timeline
from corrset.sde.compare.divergence import divergences
from tests.sde import naive

CHAIN = naive.chain(6)


def halves(data, middle, **options):
    return find_changes(data, before=(None, middle), after=(middle, None), **options)


def with_link_removed(length, seed):
    broken = CHAIN.copy()
    broken[2, 3] = broken[3, 2] = 0
    first = naive.walks(CHAIN, length, seed)
    return np.hstack([first, first[:, -1:] + naive.walks(broken, length, seed + 100)])


def test_divergence_is_that_of_the_conditional_distributions():
    rng = np.random.default_rng(0)
    first, second = (np.cov(rng.normal(size=(4, 12))) for _ in range(2))

    def conditional(covariance, i):
        rest = np.arange(4) != i
        slopes = np.linalg.solve(covariance[np.ix_(rest, rest)], covariance[rest, i])
        return (
            slopes,
            covariance[i, i] - slopes @ covariance[rest, i],
            covariance[np.ix_(rest, rest)],
        )

    def directed(one, two, i):
        (slopes, variance, others), (new_slopes, new_variance, _) = (
            conditional(one, i),
            conditional(two, i),
        )
        shift = (slopes - new_slopes) @ others @ (slopes - new_slopes)
        return (np.log(new_variance / variance) + (variance + shift) / new_variance - 1) / 2

    expected = [max(directed(first, second, i), directed(second, first, i)) for i in range(4)]
    assert divergences(first, second) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_ends_of_a_removed_link_rank_first(seed):
    changes = halves(naive.scattered(with_link_removed(15_000, seed), seed=seed, noise=0.5), 15_000)
    assert set(changes.scores.index[:2]) == set(changes.changed) == {"s2", "s3"}
    link = changes.links[changes.links["changed"]].squeeze()
    assert {link["sensor"], link["other"]} == {"s2", "s3"}
    assert (link["before"], link["after"]) == pytest.approx((0.4, 0), abs=0.12)


@pytest.mark.parametrize("share", [1, 0.2])
def test_unchanged_sensors_seldom_raise_an_alarm(share):
    tables = (naive.scattered(naive.walks(CHAIN, 4000, s), share, s, 0.5) for s in range(25))
    assert sum(halves(table, 2000).alarm for table in tables) <= 1


def test_a_sensor_that_turns_noisy_freezes_or_leaves_its_twin_is_found():
    rng = np.random.default_rng(0)
    rows = naive.walks(np.eye(6), 4000)
    rows[1, 2000:] += 2 * rng.normal(size=2000)
    rows[2, 2000:] = rows[2, 2000]
    rows[4, :2000] = rows[3, :2000]
    changes = halves(rows, 2000)
    assert set(changes.changed) == {"1", "2", "3", "4"}
    assert any("Froze" in note.kind and note.ids == ("2",) for note in changes.notes)


def test_a_sensor_that_stops_reporting_is_named_and_not_scored():
    rows = naive.walks(CHAIN, 4000)
    rows[5, 2000:] = np.nan
    changes = halves(rows, 2000)
    assert "5" not in changes.scores
    assert not changes.alarm
    assert any(note.ids == ("5",) for note in changes.notes)


def test_the_plants_fault_is_found():
    changes = halves(simulated_plant(), FAULT_TIME)
    assert set(changes.changed) == set(FAULT_LINK)
    assert changes.before[1] < pd.Timestamp(FAULT_TIME) <= changes.after[0]
    assert list(changes.to_frame().query("changed")["sensor"]) == changes.changed
    assert changes.plot().data


def test_the_timeline_dates_the_plants_fault():
    timeline = change_timeline(simulated_plant(), window="1D", step="1D")
    fault, day = pd.Timestamp(FAULT_TIME), pd.Timedelta("1D")
    assert timeline.first_alarm == fault + day
    assert timeline.alarms[fault + day :].all()
    assert set(timeline.to_frame().query("changed")["sensor"]) == set(FAULT_LINK)
    assert timeline.plot().data


def test_windows_in_an_outage_are_left_unscored():
    rows = naive.walks(CHAIN, 4001)
    rows[:, 1990:3010] = np.nan
    timeline = change_timeline(rows, window=500, step=500)
    assert list(timeline.scores.index[timeline.scores.isna().all(axis=1)]) == [2500, 3000]
    assert "2 windows had too little data to be scored" in map(str, timeline.notes)
    assert (timeline.alarm, timeline.first_alarm) == (False, None)


def test_bad_periods_and_windows_get_a_message():
    rows = naive.walks(CHAIN, 1000)
    with pytest.raises(CorrsetError, match="overlap"):
        find_changes(rows, before=(0, 600), after=(500, None))
    with pytest.raises(CorrsetError, match="calibrate"):
        halves(rows, 25)
    with pytest.raises(CorrsetError, match="second period: too little data"):
        halves(rows, 995)
    for window, message in [("1h", "length of time"), (5000, "longer than"), (4, "No window")]:
        with pytest.raises(CorrsetError, match=message):
            change_timeline(rows, window=window)
    with pytest.raises(LimitError):
        change_timeline(rows, step=1e-9)
