"""The chosen series as it was read, or else the set's first member."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from corrset.plots.series import stacked
from corrset.plots.spec import message
from corrset.plots.stars import star
from corrset.prepare.stars.metadata import has_light_curves
from corrset.search.results import CorrelatedSet
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel
from .members import class_name


@panel("detail", "groups", after="answer", early=True)
def fill_detail(asked: Asked) -> None:
    found = groups.found_so_far(asked.results)
    collection, ids = found.collection, detailed_ids(asked, found)
    asked.facts["detailed"] = ids[0] if ids else None
    if not ids:
        asked.show("detail-title", "Member")
        asked.draw("detail", message("No member to show.", asked.style))
        return
    positions = collection.positions_of(ids).tolist()
    facts = collection.metadata.iloc[positions[0]] if len(collection.metadata) else pd.Series()
    has_shape = collection.is_aligned and np.isfinite(collection.rows[positions[0], 0])
    if len(ids) == 1 and has_shape and has_light_curves(collection):
        figure = star(collection, positions[0], asked.style)
    else:
        figure = stacked(collection, positions, asked.style)
    asked.draw("detail", figure, ids)
    title = " and ".join(ids) if len(ids) > 1 else _title(ids[0], facts, ids[0] in found.ids)
    asked.show("detail-title", title)


def detailed_ids(asked: Asked, found: CorrelatedSet) -> list[str]:
    """The one or two series that are looked at closely."""
    chosen = [str(id_) for id_ in asked.chosen if id_ in found.collection.ids]
    return list(dict.fromkeys(chosen)) or found.ids[:1]


def _title(id_: str, facts: pd.Series, is_member: bool) -> list[Any]:
    known = [] if is_member else ["not in this set"]
    if pd.notna(facts.get("class")):
        known.append(class_name(facts["class"]))
    if isinstance(period := facts.get("period"), float | np.floating) and np.isfinite(period):
        known.append(f"period {period:.7g} d")
    return [id_, html.Span("".join(f" · {fact}" for fact in known), className="aside")]
