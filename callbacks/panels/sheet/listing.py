"""A list of series: a group's family, those in no group, or those that pass the filters."""

import numpy as np
import pandas as pd

from corrset.exports.tables import csv_text
from corrset.search.results.metadata import with_metadata
from corrset.server.results import atlas, groups

from ...asked import Asked
from ...declaring import export, panel
from ...tables import digits, fill_table

ROWS_SHOWN = 2_000


@panel("listing", None)
def fill_listing(asked: Asked) -> None:
    title, everyone = _listed(asked)
    shown = everyone.head(ROWS_SHOWN)
    columns = {
        "id": {"colId": "series", "cellClass": "verb"},
        "correlation": {"headerName": "ρ with mean", **digits(".4f")},
    }
    fill_table(asked, "listing", shown, [[id_] for id_ in shown["id"]], (), columns)
    asked.show("listing-title", f"{title}: {len(everyone):,}")
    cut = f"These are the first {ROWS_SHOWN:,}. The CSV has them all."
    asked.show("listing-caption", cut * (len(everyone) > ROWS_SHOWN))


@export(None, "list.csv")
def listed(asked: Asked) -> str:
    return csv_text(_listed(asked)[1])


def _listed(asked: Asked) -> tuple[str, pd.DataFrame]:
    results, view = asked.results, asked.view
    if view.sheet == "filtered":
        collection = results.index().collection
        positions = np.flatnonzero(atlas.searched(results))
        ids = pd.DataFrame({"id": collection.ids[positions]}, positions)
        return "Series that pass the filters", with_metadata(ids, collection)
    found = groups.grouping(results)
    families = found.families()
    if view.sheet == "family":
        number = min(view.group + 1, len(found))
        title, chosen = f"The family of group {number}", families["group"] == number
    else:
        title, chosen = "Series in no group", families["group"].isna()
    rows = families[chosen].drop(columns=["group", "is_member"])
    # A family starts with its best fits, and the ungrouped with those that fit nothing.
    return title, rows.sort_values("correlation", key=abs, ascending=view.sheet != "family")
