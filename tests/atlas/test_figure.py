import numpy as np
import pytest

import corrset
from corrset.plots import atlas as plots
from tests.atlas.samples import PHASES, indexed, three_kinds


@pytest.fixture(scope="module")
def atlas():
    rows, kinds = three_kinds(300)
    rows[0], rows[1] = 0, np.sin(14 * np.pi * PHASES)
    rng = np.random.default_rng(0)
    facts = {"mass": rng.lognormal(0, 2, 300), "ra": rng.uniform(0, 360, 300), "empty": np.nan}
    return indexed(rows, kind=np.array(["<b>a", "b", None])[kinds], **facts).atlas()


def drawn(figure):
    return sorted(position for trace in figure.data for position in trace.customdata)


@pytest.mark.parametrize("colour", ["atlas.cluster", "atlas.oddness", "kind", "mass", "empty"])
def test_each_series_with_both_values_is_one_dot(atlas, colour):
    assert drawn(atlas.plot(colour=colour)) == list(range(1, 300))
    figure = atlas.plot("ra", "mass", colour)
    assert drawn(figure) == list(range(300))
    assert (figure.layout.xaxis.type, figure.layout.yaxis.type) == ("linear", "log")
    assert not any("<" in trace.name for trace in figure.data)


def test_a_sample_is_stated_and_holds_the_oddest(atlas, monkeypatch):
    monkeypatch.setattr(plots, "MOST_DOTS", 60)
    figure = atlas.plot()
    assert f"a sample of {len(drawn(figure))} of 299 series" in figure.layout.title.text
    assert 1 in drawn(figure)


def test_an_axis_must_hold_numbers(atlas):
    with pytest.raises(corrset.CorrsetError, match="cannot be an axis"):
        atlas.plot("kind")
