"""The pieces that every view is built from.

Buttons need no callbacks: `data-set` holds the change that a click makes to the view, and
`data-action` names an action in assets/actions.js.
"""

import json
from collections.abc import Mapping
from typing import Any

import dash_ag_grid
from dash import dcc, html
from dash.development.base_component import Component

GRAPH_CONFIG: Any = {
    "displayModeBar": False,
    "doubleClick": "autosize",
    "showSendToCloud": False,
    "showTips": False,
}
BLANK = {"visible": False}
CLEAR = "rgba(0,0,0,0)"


def attributes(**named: Any) -> dict[str, Any]:
    """HTML attributes whose names have hyphens, written with underscores."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def box(kind: str, *children: Any, **properties: Any) -> html.Div:
    return html.Div(list(children), className=kind, **properties)


def panel(name: str, kind: str, *children: Any) -> html.Div:
    """A part of the page that callbacks fill, and that is marked while stale or failed."""
    return box(kind, *children, **attributes(data_panel=name))


def status(name: str) -> html.Div:
    """Where the progress or the error of one panel appears."""
    return html.Div(className="status", role="status", **attributes(data_status=name))


def card(name: str, title: Any, *children: Any, tools: Any = None, kind: str = "") -> html.Div:
    heading = html.Header([html.H2(title), tools])
    return panel(name, f"card {kind}", heading, *children)


def button(text: Any, kind: str = "", title: str | None = None, **data: Any) -> html.Button:
    """`set={...}` changes the view, `toggle="field"` flips a field, `action="name"` acts."""
    named = {
        f"data_{name}": value if isinstance(value, str) else json.dumps(value)
        for name, value in data.items()
    }
    return html.Button(text, className=kind, title=title, type="button", **attributes(**named))


def choice(field: str, labels: Mapping[str, str], kind: str = "segments") -> html.Div:
    """One button for each value of a field of the view; the current one is shown pressed."""
    buttons = (button(text, "choice", set={field: value}) for value, text in labels.items())
    return box(kind, *buttons, role="group", **attributes(aria_label=field))


def control(symbol: str, meaning: str, value: Any, *children: Any) -> html.Div:
    """A slider under its name, with its value at the right."""
    name = html.Span([html.B(symbol), html.Span(meaning)], className="name")
    named = attributes(aria_label=f"{symbol}, {meaning}")
    return box("control", box("control-head", name, value), *children, role="group", **named)


def slider(name: str, low: float, high: float, step: float, **more: Any) -> dcc.Slider:
    settings: dict[str, Any] = {"marks": None, "updatemode": "drag", "value": low} | more
    return dcc.Slider(low, high, step, id=name, allow_direct_input=False, **settings)


def number(name: str) -> dcc.Input:
    # Text, because a number box sends None for anything half typed and hides the reason.
    return dcc.Input(id=f"{name}-box", className="number", debounce=True, autoComplete="off")


def graph(name: str) -> Component:
    layout = {"xaxis": BLANK, "yaxis": BLANK, "paper_bgcolor": CLEAR, "plot_bgcolor": CLEAR}
    figure = {"data": [], "layout": layout}
    return box(
        "plot",
        dcc.Graph(
            id=name,
            figure=figure,
            config=GRAPH_CONFIG,
            responsive=True,
            clear_on_unhover=name == "curves",
        ),
    )


def table(name: str, empty: str) -> Component:
    grid = dash_ag_grid.AgGrid(
        id=name,
        rowData=[],
        getRowId="params.data.key",
        defaultColDef={"flex": 1, "minWidth": 84, "cellDataType": False},
        dashGridOptions={
            "animateRows": False,
            "rowSelection": {"mode": "singleRow", "checkboxes": False},
            "localeText": {"noRowsToShow": empty},
            "suppressContentVisibilityAuto": True,
            "suppressDragLeaveHidesColumns": True,
        },
        style={"height": "100%"},
    )
    return box("table", grid)


def matrix_choice() -> html.Div:
    labels = {"partial": "Partial ρ", "precision": "Precision", "correlation": "ρ"}
    return choice("matrix", labels)
