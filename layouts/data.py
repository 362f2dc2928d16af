"""The Data view: what is on offer, what was understood, and the options that correct it."""

from dataclasses import Field, fields
from typing import Any

from dash import dcc, html

from corrset.prepare.options import PrepareOptions
from corrset.readers.options import ReadOptions

from .parts import box, button, card, graph, panel, status


def data_view() -> html.Div:
    drop = button(
        [html.B("Drop files here"), "or click to choose. CSV, Parquet, xlsx, NumPy, FITS, zip…"],
        "drop-zone",
        action="choose",
    )
    sources = box("card", html.Header(html.H2("Data sets")), html.Div(id="source-list"))
    headline = box(
        "headline",
        html.H1(id="data-headline"),
        box("subline", status("data"), html.Span(id="data-actions", className="chips")),
    )
    findings = box(
        "pair findings",
        card("data", "What was understood", html.Ul(id="understood"), kind="notes"),
        card("data", "Dropped, merged or filled", html.Ul(id="dropped"), kind="notes"),
    )
    preview = panel(
        "data", "card preview", html.Header(html.H2("The first series")), graph("preview")
    )
    return box(
        "view data", html.Aside([drop, sources]), html.Main([headline, findings, _form(), preview])
    )


def _form() -> html.Div:
    catalog = dcc.Dropdown(id=_id("view", "catalog"), placeholder="automatic", searchable=False)
    reading = [_field("catalogue", "the file of periods, classes and the like", catalog)]
    reading += [_option("read", option) for option in fields(ReadOptions)]
    preparing = [_option("prepare", option) for option in fields(PrepareOptions)]
    apply = html.Button("Apply", id="apply", className="primary")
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
    name = _id(group, option.name)
    if option.metadata.get("action") == "store_true":
        entry: Any = dcc.Dropdown({"true": "yes"}, id=name, placeholder="no", searchable=False)
    elif choices := option.metadata.get("choices"):
        entry = dcc.Dropdown(list(choices), id=name, placeholder="automatic", searchable=False)
    else:
        entry = dcc.Input(id=name, placeholder=str(option.default or "automatic"))
    return _field(option.name.replace("_", " "), option.metadata["help"], entry)


def _field(name: str, meaning: str, entry: Any) -> html.Label:
    return html.Label([html.B(name), entry, html.Small(meaning)], className="field")


def _id(group: str, option: str) -> dict[str, str]:
    return {"group": group, "option": option}
