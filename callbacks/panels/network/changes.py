"""The comparison of before and after: what changed, the readings that show it, and the timeline."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from corrset.exports.report import Report
from corrset.exports.tables import csv_text
from corrset.plots.changes import evidence, scores, timeline
from corrset.plots.spec import Spec
from corrset.readers.clock import format_times, parse_range, time_text
from corrset.server.results import changes, network

from ...asked import Asked
from ...declaring import export, panel
from ...markup import headline, listed, offer

MOST_FINDINGS = 200
NOTHING_FOUND = "No level, spread, link or reporting differs by more than this system usually does."


@panel("split", "network", when="compare")
def fill_split(asked: Asked) -> None:
    """Apart from the comparison, so that the control is right even when that fails."""
    sensors, split = network.sensors(asked.results), changes.split(asked.results)
    first, last = network.time_span(sensors)
    share = np.clip((split - first) / ((last - first) or 1), 0, 1)
    asked.facts["splitShown"] = {"share": round(float(share), 3), "time": time_text(sensors, split)}


@panel("changes", "network", when="compare")
def fill_changes(asked: Asked) -> None:
    compared = changes.changes(asked.results)
    count, _, names = compared.summary.partition(" changed: ")
    asked.show("changes-headline", headline(f"{count} changed", [names]) if names else count)
    asked.draw("scores", scores(compared, asked.style), compared.settings)
    rows = compared.findings.head(MOST_FINDINGS).itertuples()
    asked.show("findings", [_listed_finding(row) for row in rows] or html.Li(NOTHING_FOUND))
    asked.show("changes-notes", listed(compared.notes or ["Nothing was left out or adjusted."]))


@panel("evidence", "network", when="compare", after="changes")
def fill_evidence(asked: Asked) -> None:
    names = _sensors_shown(asked)
    asked.draw("evidence", _evidence(asked, names), names)
    asked.show("evidence-title", " and ".join(names))


@panel("timeline", "network", when="compare")
def fill_timeline(asked: Asked) -> None:
    windows = changes.timeline(asked.results)
    asked.draw("timeline", timeline(windows, asked.style, _split(asked)))
    asked.show("timeline-note", f"{windows.summary}.")


@export("network", "changes.csv")
def findings(asked: Asked) -> str:
    return csv_text(changes.changes(asked.results).findings)


def add_to_report(asked: Asked, page: Report) -> None:
    compared, windows = changes.changes(asked.results), changes.timeline(asked.results)
    page.headlines.append(compared.summary)
    page.figures["Which sensors changed"] = scores(compared, asked.style)
    page.figures["Change over time"] = timeline(windows, asked.style, _split(asked))
    page.figures["Readings before and after"] = _evidence(asked, _sensors_shown(asked))
    if compared.alarm:
        page.tables["What changed"] = compared.findings[["kind", "description", "score"]]
    page.notes += compared.notes


def _listed_finding(finding: Any) -> html.Li:
    ends = {"member": finding.sensor, "partner": None if pd.isna(finding.other) else finding.other}
    choosing = offer(finding.description, ends, className="choice")
    splitting = offer("Split here", {"split_at": str(finding.began)}, className="split-here")
    return html.Li([choosing, splitting])


def _sensors_shown(asked: Asked) -> list[str]:
    """The chosen sensors, or else those of the strongest finding, or else the highest score's."""
    compared = changes.changes(asked.results)
    chosen = [name for name in asked.chosen if name in compared.scores.index]
    strongest = compared.findings[["sensor", "other"]].head(1).stack().dropna()
    return [str(name) for name in chosen or list(strongest) or compared.scores.index[:1]]


def _evidence(asked: Asked, names: list[str]) -> Spec:
    sensors, compared = network.sensors(asked.results), changes.changes(asked.results)
    between = parse_range(sensors, network.time_range(asked.results))
    return evidence(sensors, names, compared, between, _split(asked), asked.style)


def _split(asked: Asked) -> Any:
    return format_times(network.sensors(asked.results), changes.split(asked.results)).item()
