import numpy as np
import pandas as pd
import pytest

import corrset
from tests.search.samples import clustered, noise, planted


def notes(index):
    return " | ".join(map(str, index.collection.notes))


def test_unusable_rows_are_named_and_positions_stay():
    rows = planted(0, 30, 1448)
    rows[0], rows[1], rows[2], rows[3, 5] = 1.81, 0.576, np.nan, np.inf
    index = corrset.Index(rows)
    assert index.find(6, 0.5).members.tolist() == [4, 5, 6, 7, 8, 9]
    assert "Series left out as constant: 2 (0, 1)" in notes(index)
    assert sum("2" in note.ids for note in index.collection.notes) == 1
    assert any("3" in note.ids for note in index.collection.notes)


def test_scale_and_offset_do_not_matter():
    x = noise(0, 1, 500)[0]
    found = corrset.Index([x, 1e-15 * x, 1e9 + x, 1e200 * x, 1e-200 * x]).find(5, 1)
    assert len(found) == 5
    assert 1 - 1e-6 < found.min_correlation <= 1
    assert found.to_frame()["duplicate_of"].tolist()[1:] == ["0"] * 4


def test_a_duplicate_does_not_capture_the_search():
    rows = planted(0)
    rows[-1] = rows[-2]
    assert corrset.Index(rows).find(10).members.tolist() == list(range(10))


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.float16,
        np.int16,
        lambda x: x.astype(">f4"),
        lambda x: pd.DataFrame(x.T),
    ],
)
def test_any_array_or_frame_gives_the_same_set(convert):
    rows = np.round(20 * clustered(0, 100))
    assert corrset.Index(convert(rows)).find(8).ids == corrset.Index(rows).find(8).ids


def test_changing_the_array_afterwards_changes_nothing():
    rows = planted(0)
    index = corrset.Index(rows)
    rows[:] = 0
    assert index.find(10).members.tolist() == list(range(10))


def test_inverse_relations_count_with_their_signs():
    rows = planted(0)
    rows[[2, 5]] *= -1
    found = corrset.Index(rows).find(10, absolute=True)
    assert found.signs.tolist() == [1, 1, -1, 1, 1, -1, 1, 1, 1, 1]
    assert np.corrcoef(found.shapes()).min() == pytest.approx(found.min_correlation)


def test_the_summary_keeps_impossible_apart_from_not_found():
    index = corrset.Index(planted(0))
    assert "no set of 11 reaches θ = 0.8 · proven best" in index.find(20).summary
    assert "found no set of 11" in index.find(20, method="greedy-m").summary
    nothing = index.find(20, 0.99)
    assert nothing.summary.startswith("No pair reaches θ = 0.99; the best pair has ρ = 0.9")
    assert nothing.to_frame().empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 1}, "`k` must be a whole number of at least 2"),
        ({"k": 2.5}, "`k` must be a whole"),
        ({"k": None}, "`k` must be a whole"),
        ({"k": float("inf")}, "`k` must be a whole"),
        ({"k": 10**400}, "past the limit of 5,000"),
        ({"theta": 80}, "from -1 to 1"),
        ({"theta": float("nan")}, "from -1 to 1"),
        ({"m": 0}, "`m` must be"),
        ({"m": 65}, "past the limit of 64"),
        ({"method": "best"}, "one of exact"),
        ({"time_limit": -1}, "time_limit"),
        ({"include": "nobody"}, "no series with the id 'nobody'"),
        ({"include": 1, "exclude": 1}, "'1' is excluded too"),
        ({"include": [1, 2, 3], "k": 2}, "3 series are pinned"),
        ({"include": [1, 2, 200]}, "'[12]' and '200' correlate at only"),
        ({"method": "greedy-l", "absolute": True}, "use the exact method"),
    ],
)
def test_a_bad_query_gets_one_clear_message(arguments, message):
    with pytest.raises(corrset.CorrsetError, match=message):
        corrset.Index(planted(0)).find(**arguments)


@pytest.mark.parametrize(
    "rows", [np.ones((5, 9)), np.zeros((0, 4)), noise(0, 4, 1), noise(0, 1, 4)]
)
def test_too_little_data_is_refused(rows):
    with pytest.raises(corrset.CorrsetError):
        corrset.Index(rows)
