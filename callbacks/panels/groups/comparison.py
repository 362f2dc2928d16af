"""Chips for how the series are compared: what is in force, and what would show more."""

from dash import html

from corrset.collection import Prepared
from corrset.prepare.series.drivers import remedy_for_driver
from corrset.progress import Progress
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel
from ...markup import offer

IN_FORCE = {
    "ranks": "Ranks",
    "remove_daily_cycle": "Daily cycle removed",
    "remove_common_mode": "Common movement removed",
    "keep_outliers": "Outliers kept",
}
OFFERS = {
    "remove_daily_cycle": ("Remove the daily cycle", "Most of these series follow the day."),
    "remove_common_mode": ("Remove the common movement", "Most of these series move together."),
}


@panel("comparing", "groups", leads=True)
def fill_comparing(asked: Asked) -> None:
    """It needs no result, since taking an option back is also the way out of an error."""
    chosen = asked.view.prepare
    texts = {name: text for name, text in IN_FORCE.items() if chosen.get(name)}
    if between := chosen.get("between"):
        start, end = between.partition("..")[::2] if isinstance(between, str) else between
        texts["between"] = f"{start or 'The start'} to {end or 'the end'}"
    chips = [offer(f"{text} ×", {f"prepare.{name}": None}) for name, text in texts.items()]
    asked.show("comparing", chips)


@panel("remedies", "groups", after="answer")
def fill_remedies(asked: Asked) -> None:
    prepared, offers = asked.results.index().collection, []
    for remedy in asked.results.kept("Looking for a common driver", _remedies, prepared):
        if not asked.view.prepare.get(remedy):
            text, reason = OFFERS[remedy]
            offers.append(offer(text, {f"prepare.{remedy}": True}, className="step", title=reason))
    asked.show("remedies", offers + _keeping_outliers(asked, prepared))


def _remedies(prepared: Prepared, progress: Progress) -> list[str]:
    remedy = remedy_for_driver(prepared)
    return [remedy] if remedy else []


def _keeping_outliers(asked: Asked, prepared: Prepared) -> list[html.Button]:
    """Within a time range every series counts, since the spike may be what was asked about."""
    listed, axis = prepared.preparation.set_aside, prepared.preparation.axis
    if listed.empty or asked.view.prepare.get("keep_outliers"):
        return []
    counted = listed["time"].between(axis[0], axis[-1])
    if not asked.view.prepare.get("between"):
        counted &= listed["id"].isin(groups.found(asked.results).ids)
    if not counted.any():
        return []
    reason = "Spikes, jumps, resets and missing-value codes were set aside. Crosses mark them."
    text = f"Keep {counted.sum():,} set aside"
    return [offer(text, {"prepare.keep_outliers": True}, title=reason)]
