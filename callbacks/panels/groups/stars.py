"""Light curves: what kinds a collection holds, and the check and correction of one period."""

from typing import Any

import numpy as np
from dash import html

from corrset.collection import Prepared
from corrset.exports.tables import csv_text
from corrset.plots.spec import message
from corrset.plots.stars import period_check
from corrset.prepare.options import PrepareOptions, periods_as_text
from corrset.prepare.stars.metadata import period_catalog, stored_name
from corrset.prepare.stars.results import PeriodCheck
from corrset.server.results import groups, stars

from ...asked import Asked
from ...declaring import export, panel
from ...markup import action, offer
from .detail import detailed_ids

# Each kind of star: its label, its comparison, and the axis that this gives.
KINDS = {"periodic": ("Periodic", "shape", "phase"), "outburst": ("Outbursts", "outburst", "peak")}


@panel("kinds", "groups", when="dataset.stars")
def fill_kinds(asked: Asked) -> None:
    collection = asked.results.index().collection
    kinds = collection.metadata.get(stored_name(collection.metadata, "variability"))
    counts = {} if kinds is None else kinds.value_counts().to_dict()
    chips: list[Any] = []
    for kind, (label, comparison, axis) in KINDS.items():
        count = counts.get(kind, 0)
        if count > 1 and collection.preparation.axis_kind != axis:
            chips.append(action(f"{label}: {count:,} · compare these", "compareBy", comparison))
        elif count:
            chips.append(html.Span(f"{label}: {count:,}"))
    if "neither" in counts:
        chips.append(html.Span(f"Neither: {counts['neither']:,}"))
    asked.show("kinds", chips if len(counts) > 1 else None)


@panel("period", "groups", after="answer", early=True, when="check_period")
def fill_period(asked: Asked) -> None:
    corrected = PrepareOptions.of(dict(asked.results.dataset.preparing)).corrected
    # These come first, because taking back a correction is also the way out of an error.
    asked.show("corrections", [_taking_back(id_, corrected) for id_ in corrected])
    asked.show("period-steps", None)
    member = asked.view.member
    ids = [member] if member else detailed_ids(asked, groups.found_so_far(asked.results))
    if not ids:
        asked.show("period-summary", None)
        asked.draw("period", message("Type a star's id.", asked.style))
        return
    check, collection = stars.period_check(asked.results, ids[0]), asked.results.index().collection
    asked.show("period-summary", f" · {check.summary}")
    asked.draw("period", period_check(check, asked.style), check.id, check.period)
    asked.show("period-steps", _keeping(check, corrected) + _next_in_doubt(collection, check.id))


@export("groups", "periods.csv")
def periods(asked: Asked) -> str:
    return csv_text(period_catalog(asked.results.index().collection))


def _keeping(check: PeriodCheck, corrected: dict[str, float]) -> list[html.Button]:
    if np.isnan(check.period) or check.period == check.chosen:
        return []
    periods = periods_as_text(corrected | {check.id: check.period})
    changes = {"prepare.periods": periods, "member": check.id}
    return [offer(f"Keep {check.period:.7g} d", changes, className="step")]


def _taking_back(id_: str, corrected: dict[str, float]) -> html.Button:
    others = periods_as_text({name: days for name, days in corrected.items() if name != id_})
    return offer(
        f"{id_} corrected to {corrected[id_]:.7g} d ×", {"prepare.periods": others or None}
    )


def _next_in_doubt(collection: Prepared, id_: str) -> list[html.Button]:
    """Buttons that go through the found periods, from the least sure to the surest."""
    if "period_confidence" not in collection.metadata:
        return []
    confidences = collection.metadata["period_confidence"].set_axis(collection.ids).dropna()
    order = confidences.sort_values(kind="stable").index
    if order.empty:
        return []
    steps = [offer("Least sure star", {"member": order[0]})]
    if id_ in order[:-1]:
        steps.append(offer("Next", {"member": order[order.get_loc(id_) + 1]}))
    return steps
