"""The headline and the curves: the one panel that follows k and θ while they are dragged."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dash import set_props

from corrset import limits
from corrset.errors import CorrsetError
from corrset.plots.curves import curves
from corrset.search.results import CorrelatedSet, format_correlation
from corrset.view import LOOK, PREPARING, SEARCHING, View

from .jobs import Pending
from .panels import Asked, Panels, drawing, headline, offer, show

DRAWING = (*PREPARING, *LOOK, "member", "partner", "zoom")
CHIPS_SHOWN = 4
QUICK_SECONDS = 1.0


def register(panels: Panels) -> None:
    panels.add("answer", fill, "groups", *SEARCHING, *DRAWING, leads=True)
    panels.add("ahead", look_ahead, "groups", *SEARCHING, *DRAWING, only="settled")


def fill(asked: Asked) -> None:
    # The other panels wait for these: for any set, or for the search to end.
    asked.facts |= {"answer": None, "settled": None}
    try:
        found = asked.results.found()
    except Pending as pending:
        if isinstance(so_far := pending.job.partial, CorrelatedSet):
            asked.partial = True
            pending.job.stage = so_far.answer.stage or "proving"
            _set_all(_properties(asked, so_far))
        raise
    except CorrsetError:
        show("next-steps", _constraints(asked.view))
        raise
    _set_all(_properties(asked, found))


def look_ahead(asked: Asked) -> None:
    """Send the answers for the k on either side, so that a step of the slider asks for nothing."""
    view, ahead = asked.view, []
    if not view.group and asked.results.found().seconds < QUICK_SECONDS:
        for k in {max(view.k - 1, 2), min(view.k + 1, limits.SET_SIZE.maximum)}:
            beside = Asked(replace(asked.results, view=view.but(k=k), wanted_for=view), None, None)
            with suppress(Pending, CorrsetError):
                properties = _properties(beside, beside.results.found())
                reply = {"state": "done", "facts": beside.facts, "drawn": beside.drawn}
                ahead.append({"view": {"k": k}, "properties": properties, "reply": reply})
    asked.facts["ahead"] = ahead


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _properties(asked: Asked, found: CorrelatedSet) -> dict[str, dict[str, Any]]:
    """The properties of the components that show `found`, by component."""
    view = asked.view
    words, _, verdict = found.summary.rpartition(" · ") if len(found) else (found.summary, "", "")
    badge = ("good" if found.proven else "caution", verdict) if verdict else None
    if view.group and not view.pin:
        words += " · once earlier groups are set aside"
    steps = [] if asked.partial else _next_steps(view, found)
    properties: dict[str, dict[str, Any]] = {
        "headline": {"children": headline(words, badge, duration(found.seconds))},
        "next-steps": {"children": steps + _constraints(view)},
    }
    members = f"{view.key(PREPARING)}/{hash((found.answer.members, found.answer.signs))}"
    asked.facts |= {"answer": members, "settled": not asked.partial}
    if asked.differs(f"{members}/{view.key(DRAWING)}"):
        figure = curves(found, asked.style, asked.chosen, view.zoom)
        properties["curves"] = drawing(figure, view.key(PREPARING))
    return properties


def _set_all(properties: dict[str, dict[str, Any]]) -> None:
    for component, values in properties.items():
        set_props(component, values)


def _next_steps(view: View, found: CorrelatedSet) -> list[Any]:
    steps = []
    best_pair = found.answer.best_pair
    if not len(found) and best_pair is not None and math.isfinite(best_pair):
        # As far below the best pair again as that is below 1, so that a set has room to form.
        theta = max(
            1 - float(f"{2 * (1 - best_pair):.1g}"), math.floor(best_pair * 20 - 1) / 20, -1
        )
        theta = float(format_correlation(min(theta, best_pair - 1e-6)))
        steps.append(offer(f"Lower θ to {theta:g}", {"theta": max(theta, -1)}, className="step"))
    elif len(found) < min(view.k, len(found.collection)) and view.theta > -1:
        steps.append(offer(f"Show the best {view.k:,} below θ", {"theta": -1}, className="step"))
    if not found.proven and view.method != "exact":
        steps.append(offer("Prove the best set", {"method": "exact"}, className="step"))
    elif not found.proven and not view.group and view.seconds < limits.QUERY_SECONDS.maximum:
        longer = min(view.seconds * 10, limits.QUERY_SECONDS.maximum)
        steps.append(
            offer(f"Search for up to {longer:,.0f} s", {"seconds": longer}, className="step")
        )
    return steps


def _constraints(view: View) -> list[Any]:
    """A chip for each pinned or excluded series, which a click takes back."""
    chips = []
    for name, word, ids in (("pin", "pinned", view.pin), ("exclude", "excluded", view.exclude)):
        if len(ids) > CHIPS_SHOWN:
            chips.append(offer(f"{len(ids):,} {word} ×", {name: []}))
        else:
            chips += [offer(f"{id_} {word} ×", {name: [i for i in ids if i != id_]}) for id_ in ids]
    return chips
