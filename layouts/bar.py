"""The bar along the top: the data set, the tabs, and ways to take results away."""

from dash import dcc, html

from .parts import box, button, choice, when
from .sheet import name_button
from .tab import Tab


def bar(tabs: list[Tab]) -> html.Header:
    datasets = dcc.Dropdown(id="dataset", clearable=False, searchable=False, placeholder="Opening…")
    return html.Header(
        [
            box("brand", html.Img(src="assets/logo.svg", alt=""), html.Span("corrset")),
            box("datasets", datasets, button("Open…", action="choose")),
            choice("tab", {tab.name: tab.title for tab in tabs}, "tabs"),
            box(
                "tools",
                name_button(),
                button("?", "quiet round", "Keyboard shortcuts", action="keys"),
                button("", "quiet round theme", "Light or dark (T)", action="theme"),
                button("Present", title="Large type and thick lines (P)", toggle="present"),
                _export_menu(tabs),
                button("Copy link", "primary", action="link"),
            ),
        ],
        className="bar",
    )


def _export_menu(tabs: list[Tab]) -> html.Details:
    nothing = box("caption", "The other tabs have results to export.")
    rows = (when({"tab": tab.name}, *(tab.exports or [nothing])) for tab in tabs)
    return html.Details(
        [html.Summary("Export"), box("menu", *rows)], id="export", className="popup"
    )
