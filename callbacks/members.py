"""The set from nearer by: its table, its heatmap, and the chosen member."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from corrset.errors import CorrsetError
from corrset.plots.network import heatmap
from corrset.plots.series import stacked, star
from corrset.plots.spec import message
from corrset.search.results import CorrelatedSet, format_correlation
from corrset.view import LOOK

from .jobs import FaultError
from .panels import Asked, Panels, draw, show
from .tables import digits, fill_table

CLASSES_SHOWN = 4


def register(panels: Panels) -> None:
    following = ("answer", "member", "partner")
    panels.add("heatmap", fill_heatmap, "groups", *following, *LOOK, "matrix", only="answer")
    panels.add("members", fill_members, "groups", *following, "pin", only="answer")
    panels.add("detail", fill_detail, "groups", *following, *LOOK, only="answer")


def fill_heatmap(asked: Asked) -> None:
    found = asked.results.found_so_far()
    try:
        if not len(found):
            raise CorrsetError("No set to fit.")
        fit = asked.results.set_fit(found)
    except FaultError:
        raise
    except CorrsetError as error:
        # No fit is an ordinary outcome here, and the last set's heatmap must not stand for it.
        draw("heatmap", message("No precision matrix for this set.", asked.style))
        show("heatmap-note", str(error) if len(found) else None)
        return
    draw("heatmap", heatmap(fit, asked.style, asked.view.matrix, asked.chosen))
    fitted = len(fit.sensors) + len(fit.set_aside)
    which = (
        f"Precision matrix of {fitted} of the {len(found):,} members"
        if fitted < len(found)
        else "Precision matrix of the members"
    )
    aside = f"; {len(fit.set_aside)} redundant" * bool(fit.set_aside)
    links = fit.network.links
    show(
        "heatmap-note",
        f"{which}{aside}. " + "No links found." * (not links),
    )


def fill_members(asked: Asked) -> None:
    found = asked.results.found_so_far()
    frame = _tidy(found.to_frame())
    places = len(format_correlation(found.min_correlation)) - 2 if len(found) else 3
    verb = {"cellClass": "verb", "sortable": False, "headerName": "", "flex": 0, "pinned": "right"}
    frame.insert(1, " pin", np.where(frame["id"].isin(asked.view.pin), "unpin", "pin"))
    frame.insert(2, " exclude", "exclude")
    columns = {
        "min_correlation": {"headerName": "min ρ", **digits(f".{places}f")},
        "mean_correlation": {"headerName": "mean ρ", **digits(f".{places}f")},
        " pin": verb | {"colId": "pin", "width": 54, "minWidth": 54},
        " exclude": verb | {"colId": "exclude", "width": 70, "minWidth": 70},
    }
    fill_table("members", frame, [[id_] for id_ in found.ids], asked.chosen[:1], columns)
    counts = class_counts(found).head(CLASSES_SHOWN).items()
    show("classes", [html.Span(f"{count:,} × {class_name(name)}") for name, count in counts])
    preparation = found.collection.preparation
    show("prepared", preparation.description if preparation else None)
    asked.facts["members"] = found.ids


def fill_detail(asked: Asked) -> None:
    found = asked.results.found_so_far()
    collection = found.collection
    ids = [id_ for id_ in asked.chosen if id_ in collection.ids] or found.ids[:1]
    asked.facts["detailed"] = ids[0] if ids else None
    if not ids:
        show("detail-title", "Member")
        draw("detail", message("No member to show.", asked.style))
        return
    positions = collection.ids.get_indexer(ids).tolist()
    facts = collection.metadata.iloc[positions[0]] if len(collection.metadata) else pd.Series()
    folded = collection.readings is not None and pd.notna(facts.get("epoch"))
    if len(ids) == 1 and folded:
        figure = star(collection, positions[0], asked.style)
    else:
        figure = stacked(collection, positions, asked.style)
    draw("detail", figure, "/".join(map(str, ids)))
    show(
        "detail-title", " and ".join(map(str, ids)) if len(ids) > 1 else _title(str(ids[0]), facts)
    )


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
    first = [name for name in ("id", "class", "period", "min_correlation") if name in kept]
    return frame[list(dict.fromkeys(first + kept))]


def _title(id_: str, facts: pd.Series) -> list[Any]:
    known = [class_name(facts["class"])] if pd.notna(facts.get("class")) else []
    if isinstance(period := facts.get("period"), float | np.floating) and np.isfinite(period):
        known.append(f"period {period:.7g} d")
    return [id_, html.Span("".join(f" · {fact}" for fact in known), className="aside")]
