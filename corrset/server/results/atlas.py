"""The results of the Atlas tab and of the sheet: the atlas, neighbours, names and lists."""

import pandas as pd

from corrset.atlas.results import Atlas
from corrset.collection import Array
from corrset.search.index import Index
from corrset.search.query import Query
from corrset.server.jobs import Job
from corrset.server.results import Results, groups
from corrset.server.view import View
from corrset.server.view.groups import SETTINGS

NEIGHBOURS_SHOWN = 10
NAMES_OFFERED = 10


def atlas(results: Results) -> Atlas:
    """The atlas of every series. A filter only dims dots, so that the map stays where it is."""
    return results.kept("Making the atlas", Index.atlas, results.index(), results.view.resolution)


def every_series(results: Results) -> pd.DataFrame:
    return atlas(results).to_frame(groups.grouping(results))


def filters(view: View) -> Query:
    """The view's query with only the settings that choose the series."""
    return view.query_ignoring(*(set(SETTINGS) - {"where", "exclude"}))


def searched(results: Results) -> Array:
    """Which series pass the view's filters and exclusions, as a mask."""
    return results.kept("Filtering", _searched, results.index(), filters(results.view))


def similar(results: Results, id_: str) -> pd.DataFrame:
    query = results.view.query_for("similar")
    return results.kept("Finding similar series", _similar, results.index(), id_, query)


def named(results: Results, text: str) -> pd.DataFrame:
    return results.kept("Looking through the names", _named, results.index(), text)


def _searched(index: Index, query: Query, progress: Job) -> Array:
    return index.searched(where=query.where, exclude=query.exclude)


def _similar(index: Index, id_: str, query: Query, progress: Job) -> pd.DataFrame:
    return index.similar(id_, NEIGHBOURS_SHOWN, **query.keywords("similar"))


def _named(index: Index, text: str, progress: Job) -> pd.DataFrame:
    return index.lookup(text, NAMES_OFFERED)
