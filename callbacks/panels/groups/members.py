"""The table of the set's members."""

import numpy as np
import pandas as pd
from dash import html

from corrset.search.results import CorrelatedSet, format_correlation
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel
from ...tables import digits, fill_table

CLASSES_SHOWN = 4
VERB = {"cellClass": "verb", "sortable": False, "headerName": "", "pinned": "right"}


@panel("members", "groups", after="answer", early=True)
def fill_members(asked: Asked) -> None:
    found = groups.found_so_far(asked.results)
    frame = _tidy(found.to_frame())
    places = len(format_correlation(found.min_correlation).partition(".")[2]) if len(found) else 3
    frame.insert(1, " pin", np.where(frame["id"].isin(found.query.include), "unpin", "pin"))
    frame.insert(2, " exclude", "exclude")
    columns = {
        "min_correlation": {"headerName": "min ρ", **digits(f".{places}f")},
        "mean_correlation": {"headerName": "mean ρ", **digits(f".{places}f")},
        " pin": VERB | {"colId": "include"},
        " exclude": VERB | {"colId": "exclude"},
    }
    fill_table(asked, "members", frame, [[id_] for id_ in found.ids], asked.chosen[:1], columns)
    counts = class_counts(found).head(CLASSES_SHOWN).items()
    asked.show("classes", [html.Span(f"{count:,} × {class_name(name)}") for name, count in counts])


def class_counts(found: CorrelatedSet) -> pd.Series:
    """The members' classes, commonest first."""
    metadata = found.collection.metadata
    if "class" not in metadata:
        return pd.Series()
    return metadata["class"].iloc[found.members].dropna().astype("str").value_counts()


def class_name(name: object) -> str:
    return f"class {name}" if len(str(name)) < 3 else str(name)


def _tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """The telling columns first, and without those that say nothing about this set."""
    silent = {
        "member": True,
        "sign": (frame["sign"] == 1).all(),
        "duplicate_of": frame["duplicate_of"].isna().all(),
    }
    kept = [name for name in frame if not silent.get(name)]
    first = [name for name in ("id", "min_correlation", "lag", "class", "period") if name in kept]
    return frame[list(dict.fromkeys(first + kept))]
