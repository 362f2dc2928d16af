"""A collection as plain Python, and a slow twin of sorting and merging readings."""

from collections import defaultdict
from statistics import fmean

import pandas as pd


def values(collection):
    if collection.rows is not None:
        return dict(zip(collection.ids, collection.rows.tolist(), strict=True))
    return field(collection, "values")


def field(collection, name):
    readings = collection.readings
    column = getattr(readings, name)
    return {id_: list(column[readings.span(n)]) for n, id_ in enumerate(collection.ids)}


def seconds(*moments):
    return [pd.Timestamp(moment).timestamp() for moment in moments]


def notes(collection):
    return "\n".join(map(str, collection.notes))


def merged(readings):
    """For (id, time, band, value) readings: each id's (time, band, mean value), in order."""
    found = defaultdict(lambda: defaultdict(list))
    for id_, time, band, value in readings:
        found[id_][time, band].append(value)
    return {
        id_: sorted((*stamp, fmean(same)) for stamp, same in stamps.items())
        for id_, stamps in found.items()
    }
