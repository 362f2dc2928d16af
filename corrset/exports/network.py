"""The Python and the commands that give what the Network tab shows."""

from corrset.errors import CorrsetError
from corrset.exports import changes, code
from corrset.exports.groups import searching
from corrset.readers.clock import time_text
from corrset.server.results import Results
from corrset.server.results.network import fit_options, penalty, sensors, time_range, time_span


def python(results: Results) -> str:
    view, lines, imports = results.view, [], []
    if view.sensors == "set":
        lines = [*searching(results), f"members = {list(sensors(results).ids)!r}"]
        if results.index().collection.is_aligned:
            imports.append("import pandas")
            lines += [
                'axis = pandas.Index(index.collection.preparation.axis, name="time")',
                "data = pandas.DataFrame(found.shapes().T, axis, found.ids)[members]",
            ]
        else:
            lines.append("data = index.collection.select(members)")
    start, end = time_range(results)
    fitting = code.call(
        "corrset.estimate_precision",
        "data",
        between=(start, end) if start or end else None,
        penalty=penalty(results),
        **fit_options(results),
    )
    lines += [f"fit = {fitting}", "print(fit.summary)", "print(fit.edges())"]
    if view.compare:
        lines += changes.lines(results)
    return code.script(results.dataset, lines, imports)


def command(results: Results) -> str:
    view, series, (start, end) = results.view, sensors(results), time_range(results)
    if view.sensors == "set":
        raise CorrsetError("No command fits the current set alone. Export the Python instead.")
    first, last = time_span(series)
    between = (start or time_text(series, first), end or time_text(series, last + 1))
    line = code.command(
        "precision",
        results.dataset,
        between=between if start or end else None,
        penalty=penalty(results),
        **fit_options(results),
    )
    return line + (changes.command(results) if view.compare else "")
