"""The comparison of before and after, and the timeline."""

import numpy as np

from corrset.exports.report import Report
from corrset.plots.changes import scores, timeline
from corrset.readers.clock import format_times, parse_time
from corrset.server.results import changes, network

from ...asked import Asked
from ...declaring import panel
from ...markup import headline, offer

LINKS_NAMED = 3


@panel("changes", "network", when="compare")
def fill_changes(asked: Asked) -> None:
    asked.show("split-text", changes.split_time(asked.results))
    compared = changes.changes(asked.results)
    asked.show("changes-headline", headline(compared.summary))
    asked.draw("scores", scores(compared, asked.style), asked.view.split)
    links = compared.links[compared.links["changed"]].head(LINKS_NAMED)
    chips = [
        offer(
            f"{link.sensor} – {link.other}: {link.before:.2f} → {link.after:.2f}",
            {"member": link.sensor, "partner": link.other},
        )
        for link in links.itertuples()
    ]
    asked.show("changed-links", chips or "No single link changed clearly.")


@panel("timeline", "network", when="compare")
def fill_timeline(asked: Asked) -> None:
    sensors, windows = network.sensors(asked.results), changes.timeline(asked.results)
    split = format_times(sensors, [network.moment(sensors, asked.view.split)])
    figure = timeline(
        windows, asked.style, str(split[0]) if sensors.time_kind == "datetime" else split[0]
    )
    # The first window to raise an alarm holds the change, so a click splits at its middle.
    first, last = network.time_span(sensors)
    starts, ends = (
        np.array([parse_time(sensors, time) for time in times])
        for times in (windows.starts, windows.scores.index)
    )
    shares = np.clip(((starts + ends) / 2 - first) / (last - first), 0, 1)
    figure["layout"]["meta"] = {"splits": shares.round(3).tolist()}
    asked.draw("timeline", figure)
    note = f"Each window against the first quarter of the time. {windows.summary}."
    asked.show("timeline-note", note)


def add_to_report(asked: Asked, page: Report) -> None:
    compared = changes.changes(asked.results)
    page.headlines.append(compared.summary)
    page.figures["Which sensors changed"] = scores(compared, asked.style)
    page.figures["Change over time"] = timeline(changes.timeline(asked.results), asked.style)
