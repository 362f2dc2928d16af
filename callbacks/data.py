"""Opening a data set, and the Data view that says how it was understood."""

from dataclasses import fields
from typing import Any

from dash import html, set_props

from corrset.collection import Collection, Prepared
from corrset.errors import CorrsetError
from corrset.plots.series import stacked
from corrset.plots.spec import message
from corrset.prepare.options import PrepareOptions
from corrset.readers.options import ReadOptions
from corrset.readers.report import describe
from corrset.view import LOOK, PREPARING, View
from corrset.workspace import Source

from .guard import visitor
from .panels import Asked, Panels, draw, headline, offer, show
from .results import Results

SERIES_PREVIEWED = 4
CATALOGUES_OFFERED = 200
# Above this, a fit of all series takes minutes, so the Network view starts on the current set.
SENSORS_FITTED_UNASKED = 120


def register(panels: Panels) -> None:
    panels.add("open", open_data, None, leads=True)
    panels.add("data", fill_data, "data", *PREPARING, *LOOK, "offered")


def open_data(asked: Asked) -> None:
    """Read and prepare a data set. The page moves to it only once this has succeeded."""
    results = asked.results
    asked.facts["opening"] = asked.view.data
    collection = _usable(results)
    sources = _sources(results)
    set_props("source", {"options": [{"label": each.name, "value": each.key} for each in sources]})
    asked.facts |= {
        "opened": starting_view(asked.view, collection).model_dump(),
        "series": len(collection),
        "offered": [each.key for each in sources],
        **dict.fromkeys(("answer", "settled", "fitted", "automaticM", "detailed")),
    }


def starting_view(view: View, collection: Collection) -> View:
    """`view`, with what it leaves unsaid chosen to suit the data."""
    count = len(collection)
    many = count >= 500
    folded = isinstance(collection, Prepared) and collection.preparation.axis_kind == "phase"
    suited = {
        "k": 100 if many else min(max(count // 5, 3), max(count, 2)),
        "theta": 0.95 if folded else 0.8 if many else 0.5,
        "sensors": "all" if count <= SENSORS_FITTED_UNASKED and not folded else "set",
    }
    return view.but(**{name: suited[name] for name in suited.keys() - view.model_fields_set})


def fill_data(asked: Asked) -> None:
    results, source = asked.results, asked.results.source
    show("source-list", [_entry(each, source) for each in _sources(results)])
    if asked.differs(asked.view.key(PREPARING)):
        _fill_form(asked)
    actions = _own_actions(source) if _is_own(results) else []
    show("data-headline", source.name)
    show("data-actions", actions)
    try:
        collection = _usable(results)
    except CorrsetError:
        show("understood", html.Li("Nothing yet. Correct the options below, then apply them."))
        show("dropped", None)
        draw("preview", message("Nothing to show.", asked.style))
        raise
    show("data-headline", headline(f"{source.name} · {len(collection):,} series"))
    onward = {"groups": "Find groups", "network": "See the network"}
    show(
        "data-actions",
        [offer(text, {"tab": tab}, className="step") for tab, text in onward.items()] + actions,
    )
    show("understood", [html.Li(line) for line in describe(collection)])
    show("dropped", [html.Li(str(note)) for note in collection.notes] or html.Li("Nothing."))
    first = range(min(len(collection), SERIES_PREVIEWED))
    draw("preview", stacked(collection, first, asked.style), asked.view.key(PREPARING))


def _usable(results: Results) -> Collection:
    """The prepared collection or, for sensors that share no grid, the one that a network needs."""
    try:
        return results.index().collection
    except CorrsetError:
        collection = results.collection()
        is_sensors = collection.readings is not None and collection.time_kind != "days"
        if is_sensors and len(collection) > 1 and not results.source.prepare:
            return collection
        raise


def _sources(results: Results) -> list[Source]:
    """What this visitor may list, and another's upload if a link led to it."""
    listed = results.server.workspace.sources(visitor())
    linked = all(each.key != results.source.key for each in listed)
    return [results.source] * linked + listed


def _is_own(results: Results) -> bool:
    own = results.server.workspace.uploads.owned_by(visitor())
    return any(upload.key == results.source.key for upload in own)


def _own_actions(source: Source) -> list[html.Button]:
    texts = {"extend": "Add a catalogue or more files…", "remove": "Remove from the server"}
    return [_action(text, action, source) for action, text in texts.items()]


def _entry(source: Source, current: Source) -> html.Button:
    kind = (
        "built in" if source.is_example else "uploaded" if source.is_upload else "named at start-up"
    )
    pressed = {"aria-pressed": str(source.key == current.key).lower()}
    return _action([source.name, html.Small(kind)], "open", source, **pressed)


def _action(text: Any, action: str, source: Source, **more: Any) -> html.Button:
    more |= {"data-action": action, "data-of": source.key}
    return html.Button(text, **more)


def _fill_form(asked: Asked) -> None:
    source = asked.results.source
    for group, options, given in (
        ("read", ReadOptions, source.read),
        ("prepare", PrepareOptions, source.prepare),
    ):
        for option in fields(options):
            value = given.get(option.name)
            text = "true" if value is True else str(value) if value else None
            set_props({"group": group, "option": option.name}, {"value": text})
    files = [*source.files, *filter(None, [asked.view.catalog])]
    # Among many files of a series each, a catalogue stands out by its suffix or its shallow place.
    likely = sorted(files, key=lambda name: (name.count("/"), name.endswith((".dat", ".fits"))))
    choices = likely[:CATALOGUES_OFFERED] if len(files) > 1 else []
    catalogue = {"options": choices, "value": asked.view.catalog, "disabled": not choices}
    set_props({"group": "view", "option": "catalog"}, catalogue)
