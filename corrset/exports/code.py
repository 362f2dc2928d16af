"""The Python and the command that give what a view shows. Names are always quoted literals."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from corrset.subset import NETWORK_MEMBERS
from corrset.view import GROUP_COUNT, View
from corrset.workspace import Source

EXAMPLE_CALLS = {"stars": "simulated_stars", "plant": "simulated_plant"}


@dataclass(frozen=True)
class Fitted:
    """What the Network view's sliders stand for: times as text, and a penalty unless BIC's."""

    start: str | None
    split: str
    end: str | None
    first: str
    after_last: str
    penalty: float | None


def python(source: Source, view: View, fitted: Fitted | None = None) -> str:
    """A script for the Groups view or, given `fitted`, for the Network view."""
    imports, lines = ["import corrset"], []
    if source.is_example:
        imports.append(f"from corrset.demo.{source.key} import {EXAMPLE_CALLS[source.key]}")
        lines.append(f"data = {EXAMPLE_CALLS[source.key]}()")
    else:
        reading = _call(
            "corrset.read", repr(list(source.files)), catalog=source.catalog, **source.read
        )
        lines.append(f"data = {reading}")
    if fitted is None or view.sensors == "set":
        lines.append(f"index = {_call('corrset.Index', 'data', **source.prepare)}")
        if _is_later_group(view):
            groups = _call("index.groups", count=GROUP_COUNT, **_query(view))
            lines.append(f"found = {groups}[:{view.group + 1}][-1]")
        else:
            lines.append(f"found = {_call('index.find', **_query(view))}")
    if fitted is None:
        lines += ["print(found.summary)", "print(found.to_frame())"]
    else:
        if view.sensors == "set":
            imports.append("from corrset.subset import as_sensors, spread")
            lines.append(
                f"data = as_sensors(index.collection, spread(found.members, {NETWORK_MEMBERS}))"
            )
        lines += _fitting(view, fitted)
    return "\n".join([*imports, "", *lines, ""])


def command(source: Source, view: View, fitted: Fitted | None = None) -> str:
    """The shell commands for the same."""
    if fitted is None:
        name, count = ("groups", GROUP_COUNT) if _is_later_group(view) else ("find", None)
        return _line(name, source, {**_query(view), "count": count, **source.prepare})
    model = {"remove_daily_cycle": view.remove_daily_cycle}
    between = [fitted.start or fitted.first, fitted.end or fitted.after_last]
    ranged = ["--between", *between] if fitted.start or fitted.end else []
    lines = _line("precision", source, model | {"penalty": fitted.penalty}, ranged)
    if fitted.penalty is not None:
        lines = lines.rstrip() + "  # The same links, refitted exactly, so strengths may differ.\n"
    if view.compare:
        periods = {"start": fitted.start, "split": fitted.split, "end": fitted.end}
        lines += _line("changes", source, {**model, **periods})
    return lines


def _fitting(view: View, fitted: Fitted) -> list[str]:
    model = {"remove_daily_cycle": view.remove_daily_cycle}
    between = (fitted.start, fitted.end) if fitted.start or fitted.end else None
    at = "" if fitted.penalty is None else f".at({fitted.penalty!r})"
    fit = _call("corrset.estimate_precision", "data", between=between, **model)
    lines = [f"fit = {fit}{at}", "print(fit.summary)", "print(fit.edges())"]
    if view.compare:
        periods = {"before": (fitted.start, fitted.split), "after": (fitted.split, fitted.end)}
        changes = _call("corrset.find_changes", "data", **periods, **model)
        lines += [f"changes = {changes}", "print(changes.summary)"]
    return lines


def _is_later_group(view: View) -> bool:
    return view.group > 0 and not view.pin


def _query(view: View) -> dict[str, Any]:
    query = {
        "k": view.k,
        "theta": view.theta,
        "exclude": list(view.exclude),
        "absolute": view.absolute,
    }
    if _is_later_group(view):
        return query
    method = (
        {"time_limit": view.seconds}
        if view.method == "exact"
        else {"method": view.method, "m": view.m}
    )
    return query | {"include": list(view.pin), **method}


def _given(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in settings.items()
        if value is not False and value not in (None, [])
    }


def _call(function: str, /, *written: str, **settings: Any) -> str:
    keywords = [f"{name}={value!r}" for name, value in _given(settings).items()]
    return f"{function}({', '.join([*written, *keywords])})"


def _line(
    name: str, source: Source, settings: Mapping[str, Any], more: list[str] | None = None
) -> str:
    # A file's name must not read as a flag, nor may a value, hence ./ and --flag=value.
    files = [f"./{file}" if file.startswith("-") else file for file in source.files]
    words = ["corrset", name, *files, *(more or [])]
    inputs = {"example": source.key if source.is_example else None, "catalog": source.catalog}
    for option, value in _given({**inputs, **source.read, **settings}).items():
        flag = f"-{option}" if len(option) == 1 else "--" + option.replace("_", "-")
        if value is True:
            words.append(flag)
        else:
            words += [f"{flag}={each}" for each in (value if isinstance(value, list) else [value])]
    return shlex.join(words) + "\n"
