"""The Data tab: what is on offer, what was understood, and the options that correct it."""

from dataclasses import Field, fields
from typing import Any

from dash import dcc, html

from corrset.server.labels import label
from corrset.server.view.common import OPTIONS

from ..parts import attributes, box, button, card, graph, panel, status
from ..tab import Tab


def tab() -> Tab:
    drop = button(
        [html.B("Drop files here"), "or click to choose. CSV, Parquet, xlsx, NumPy, FITS, zip…"],
        "drop-zone",
        action="choose",
    )
    datasets = box("card", html.Header(html.H2("Data sets")), html.Div(id="dataset-list"))
    findings = box(
        "pair findings",
        card("data", "What was understood", html.Ul(id="understood"), kind="notes"),
        card("data", "Dropped, merged or filled", html.Ul(id="dropped"), kind="notes"),
    )
    preview = card("data", "The first series", graph("preview"), kind="preview")
    return Tab("data", "Data", [drop, datasets], [_headline(), findings, _form(), preview], [])


def _headline() -> html.Div:
    count = panel("data", "inline", html.Span(id="data-count"))
    onward = panel("data", "chips", html.Span(id="data-onward", className="chips"))
    return box(
        "headline",
        html.H1([html.Span(id="data-name"), count], id="data-headline"),
        box("subline", status("data"), onward, html.Span(id="data-actions", className="chips")),
    )


def _form() -> html.Div:
    catalog = dcc.Dropdown(id="option-catalog", placeholder="automatic")
    reading = [_field("catalog", "the file of periods, classes and the like", catalog)]
    reading += [_option("read", option) for option in fields(OPTIONS["read"])]
    preparing = [_option("prepare", option) for option in fields(OPTIONS["prepare"])]
    apply = button("Apply", "primary", action="apply")
    return box(
        "card",
        html.Header([html.H2("Correct the reading and the preparation"), apply]),
        box(
            "pair form",
            html.Fieldset([html.Legend("Reading"), *reading]),
            html.Fieldset([html.Legend("Preparing"), *preparing]),
        ),
    )


def _option(group: str, option: Field[Any]) -> html.Label:
    """The control for one field of an options dataclass, as the command line has a flag for it."""
    name = f"option-{group}-{option.name}"
    if option.metadata.get("action") == "store_true":
        entry: Any = dcc.Dropdown({"true": "yes"}, id=name, placeholder="no", searchable=False)
    elif choices := option.metadata.get("choices"):
        entry = dcc.Dropdown(list(choices), id=name, placeholder="automatic", searchable=False)
    else:
        entry = dcc.Input(id=name, placeholder=str(option.default or "automatic"))
    return _field(option.name, option.metadata["help"], entry)


def _field(name: str, meaning: str, entry: Any) -> html.Label:
    parts = [html.B(label(name)), entry, html.Small(meaning)]
    return html.Label(parts, className="field", **attributes(data_option=entry.id))
