"""Estimate the network of direct links between sensors."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import TimeRange
from corrset.compute import one_blas_thread
from corrset.notes import Note
from corrset.progress import Progress, silent
from corrset.readers.memory import as_collection
from corrset.sde.fit.fitting import NOT_CONVERGED, Fitting
from corrset.sde.options import ModelOptions, SparsityOptions
from corrset.sde.results import Network, PrecisionFit
from corrset.sde.sensors.screening import screen, set_aside_notes
from corrset.sde.sensors.series import range_setting, range_with_readings, sensors_of


@one_blas_thread()
def estimate_precision(
    data: Any,
    *,
    between: TimeRange | None = None,
    penalty: float | None = None,
    q: float = 1.0,
    dense: bool = False,
    progress: Progress = silent,
    **model_options: bool,
) -> PrecisionFit:
    """Fit a sparse precision matrix to sensors that may each be read at their own times.

    `data` is a Collection, a long or wide DataFrame, or a 2-D array with one sensor a row.
    `between=(start, end)` keeps the readings from start up to end; None leaves an end open.
    BIC chooses the `penalty` unless it is given, `q` is the penalty's power, and `dense` keeps
    every link. `model_options` are `brownian`, `remove_daily_cycle`, `keep_outliers` and
    `keep_prices`; see `ModelOptions`.
    """
    options, sparsity = ModelOptions(**model_options), SparsityOptions(dense, penalty, q)
    collection = as_collection(data)
    sensors, notes = sensors_of(collection, options)
    ends = range_with_readings(collection, sensors, between, "between")
    screened = screen(collection, [sensor.during(*ends) for sensor in sensors], options)
    fitting = Fitting(screened.sensors, options.brownian, progress)
    if dense:
        point, chosen = fitting.pilot, Network(0.0, fitting.pilot.precision)
        path = [chosen]
    else:
        selection = fitting.sparse(q)
        if penalty is not None:
            selection = fitting.at_penalty(selection, penalty)
        point, path, chosen = selection.point, selection.path, selection.chosen

    notes += set_aside_notes(screened.set_aside) + screened.notes + fitting.notes()
    if not point.converged:
        notes.append(NOT_CONVERGED)
    if not chosen.links:
        notes.append(
            Note("No links found: as far as these readings tell, the sensors are unrelated")
        )
    names = pd.Index([sensor.name for sensor in screened.sensors], name="sensor")
    units, least_bic = (
        fitting.units.of_precision(point.model.reversion),
        min(network.bic for network in path),
    )
    networks = tuple(Network(n.penalty, n.precision * units, n.bic - least_bic) for n in path)
    return PrecisionFit(
        network=networks[path.index(chosen)],
        networks=networks,
        debiased=pd.DataFrame(point.debiased() * units, names, names),
        standard_errors=pd.DataFrame(np.sqrt(fitting.variances(point)) * units, names, names),
        debiased_partial=pd.DataFrame(point.debiased_partial_correlation(), names, names),
        partial_errors=pd.DataFrame(np.sqrt(fitting.partial_variances(point)), names, names),
        noise=pd.Series(np.sqrt(point.model.noise) * fitting.units.steps, names, name="noise"),
        reversion=point.model.reversion / fitting.units.time,
        readings=int(fitting.counts.sum()),
        converged=point.converged,
        set_aside=screened.set_aside,
        notes=tuple(notes),
        settings={"between": range_setting(collection, ends)} | asdict(options) | asdict(sparsity),
    )
