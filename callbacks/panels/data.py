"""The Data tab: what is on offer, how it was understood, and the options that correct that."""

from dataclasses import fields
from typing import Any

from dash import html

from corrset.plots.series import stacked
from corrset.readers.report import describe
from corrset.server.datasets import Dataset
from corrset.server.results import Results
from corrset.server.view.common import OPTIONS

from ..asked import Asked
from ..declaring import panel
from ..markup import action, headline, listed, offer
from ..serving.guard import visitor
from .opening import on_offer, usable

SERIES_PREVIEWED = 4
ONWARD = {"groups": "Find groups", "network": "See the network"}


@panel("datasets", "data", leads=True)
def fill_datasets(asked: Asked) -> None:
    """The parts that need nothing to be read, and so also work for a file that cannot be."""
    results, dataset = asked.results, asked.results.dataset
    asked.show("dataset-list", [_entry(each, dataset) for each in on_offer(results)])
    asked.show("data-name", dataset.name)
    texts = {"extend": "Add a catalogue or more files…", "remove": "Remove from the server"}
    actions = [action(text, name, dataset.key) for name, text in texts.items()]
    asked.show("data-actions", actions if _is_own(results) else None)
    _fill_form(asked)


@panel("data", "data", leads=True)
def fill_data(asked: Asked) -> None:
    collection = usable(asked.results)
    asked.show("data-count", headline("", [f"{len(collection):,} series"]))
    steps = [offer(text, {"tab": tab}, className="step") for tab, text in ONWARD.items()]
    asked.show("data-onward", steps)
    asked.show("understood", listed(describe(collection)))
    asked.show("dropped", listed(collection.notes or ["Nothing."]))
    first = range(min(len(collection), SERIES_PREVIEWED))
    asked.draw("preview", stacked(collection, first, asked.style))


def _is_own(results: Results) -> bool:
    own = results.workspace.uploads.owned_by(visitor())
    return any(upload.key == results.dataset.key for upload in own)


def _entry(dataset: Dataset, current: Dataset) -> html.Button:
    if dataset.has_failed:
        kind = html.Small("uploaded, but could not be read", className="bad")
    elif dataset.is_upload:
        kind = html.Small("uploaded")
    else:
        kind = html.Small("built in" if dataset.is_example else "named at start-up")
    pressed: dict[str, Any] = {"aria-pressed": str(dataset.key == current.key).lower()}
    return action([dataset.name, kind], "open", dataset.key, **pressed)


def _fill_form(asked: Asked) -> None:
    dataset = asked.results.dataset
    for group, given in (("read", dataset.reading), ("prepare", dataset.preparing)):
        for option in fields(OPTIONS[group]):
            asked.set(f"option-{group}-{option.name}", value=_as_text(given.get(option.name)))
    # Among many files of one series each, a catalogue stands out by its folder or its suffix.
    likely = sorted(
        dataset.files, key=lambda name: (name.count("/"), name.endswith((".dat", ".fits")))
    )
    choices = likely if len(likely) > 1 else []
    asked.set("option-catalog", options=choices, value=asked.view.catalog, disabled=not choices)


def _as_text(value: Any) -> str | None:
    if value is None or value is False:
        return None
    return "true" if value is True else str(value)
