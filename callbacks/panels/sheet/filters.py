"""What each metadata column offers to filter by. filters.js builds the controls from it."""

from typing import Any

import pandas as pd

from corrset.errors import CorrsetError
from corrset.search.index import Index
from corrset.search.query import Query
from corrset.server.jobs import Job
from corrset.server.results import atlas
from corrset.where import Filter, Polygon, Range, Values

from ...asked import Asked
from ...cards import MOST_KINDS
from ...declaring import panel
from ...markup import offer

# Numbers with this few values are codes, which are picked from like any other labels.
MOST_CODES = 8
LONGEST_CHIP = 60


@panel("filters", None, leads=True)
def fill_filters(asked: Asked) -> None:
    index = asked.results.index()
    asked.facts["columns"] = asked.results.kept("Describing", _described, index)
    asked.facts["filters"] = {
        each.column: _entered(each)
        for each in atlas.filters(asked.view).where
        if isinstance(each, Range | Values)
    }
    try:
        passing = int(atlas.searched(asked.results).sum())
    except CorrsetError:  # The headline says why.
        passing = 0
    asked.show("passing", f" {passing:,} of {len(index):,} series pass")


def filter_chips(query: Query) -> list[Any]:
    """A chip for each filter, which a click takes back."""
    return [
        offer(
            f"{'lasso' if isinstance(each, Polygon) else each.words[:LONGEST_CHIP]} ×",
            {"where": [str(other) for other in query.where if other != each]},
            title=each.words,
        )
        for each in query.where
    ]


def _described(index: Index, progress: Job) -> list[dict[str, Any]]:
    """Only the series that can be searched are counted, as they are in a claim."""
    usable = index.searched()
    columns = ((str(n), cells[usable].dropna()) for n, cells in index.collection.metadata.items())
    return [{"name": name, **_choices(cells)} for name, cells in columns if len(cells)]


def _choices(cells: pd.Series) -> dict[str, Any]:
    """A range for numbers, the values and their counts for a few labels, or else an example."""
    is_numbers = cells.dtype.kind in "iuf"
    if cells.nunique() <= (MOST_CODES if is_numbers else MOST_KINDS):
        return {"counts": list(cells.astype("str").value_counts().items())}
    if is_numbers:
        return {"range": [f"{end:.6g}" for end in (cells.min(), cells.max())]}
    return {"example": str(cells.iloc[0])}


def _entered(chosen: Filter) -> dict[str, Any]:
    text = str(chosen).removeprefix(f"{chosen.columns[0]}=")
    if isinstance(chosen, Values):
        return {"values": chosen.values, "texts": [text]}
    return {"texts": text.split("..")}
