"""Frames and arrays are read by their own columns and dimensions, with the options of files."""

import inspect
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from corrset import CorrsetError, read
from corrset.readers.options import ReadOptions
from tests.readers import naive

TIMES = pd.date_range("2024-01-01", periods=200, freq="h", name="time")
WIDE = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)), TIMES, list("abcd"))
CLEAN = WIDE.to_dict("list")


def test_every_option_is_a_documented_keyword():
    keywords = list(inspect.signature(read).parameters)[2:]
    assert keywords == [option.name for option in fields(ReadOptions)]
    described = [line.partition(" : ")[0] for line in inspect.getdoc(read).splitlines()]
    assert set(keywords) <= {name for line in described for name in line.split(", ")}


def test_a_frames_guesses_can_be_overridden():
    assert list(read(WIDE, value=["b", "d"]).ids) == ["b", "d"]
    assert len(read(WIDE.to_numpy(), layout="wide")) == 4


def test_a_catalogue_goes_by_position():
    catalog = pd.DataFrame({"id": list("dcba"), "class": list("xxyy")})
    for data in (WIDE, read(WIDE)):
        assert read(data, catalog).metadata["class"].tolist() == list("yyxx")


def test_polars_frames():
    polars = pytest.importorskip("polars")
    wide = polars.from_pandas(WIDE.reset_index())
    long = wide.unpivot(index="time", variable_name="sensor")
    for frame in (wide, wide.drop("time"), long, long.lazy()):
        assert naive.values(read(frame)) == CLEAN
    assert naive.values(read(wide["a"])) == {"a": CLEAN["a"]}
    catalog = polars.DataFrame({"id": ["a"], "class": ["x"]})
    assert read(wide, catalog).metadata["class"][0] == "x"


def test_xarray_objects():
    pytest.importorskip("xarray")
    dataset = WIDE.to_xarray()
    array = dataset.to_dataarray("sensor")
    numbered = array.drop_vars("time").rename(time="x")
    for data in (dataset, array, array.T, numbered, numbered.T):
        assert naive.values(read(data)) == CLEAN
    assert naive.field(read(array), "times")["a"] == naive.seconds(*TIMES)


def test_dimensions_that_do_not_say_which_is_the_time():
    xarray = pytest.importorskip("xarray")
    array = xarray.DataArray(WIDE.to_numpy(), dims=["u", "v"])
    with pytest.raises(CorrsetError, match="dimension of time"):
        read(array)
    assert list(naive.values(read(array, time="u")).values()) == list(CLEAN.values())
