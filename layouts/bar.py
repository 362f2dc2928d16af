"""The bar along the top: the data set, the views, and ways to take results away."""

from dash import dcc, html

from .parts import attributes, box, button, choice

TABLES = {"groups": ("members", "Members"), "network": ("edges", "Links")}
FIGURES = {
    "groups": {
        "curves": "Curves",
        "heatmap": "Heatmap",
        "frontier": "Frontier",
        "detail": "Member",
    },
    "network": {"graph": "Graph", "matrix": "Heatmap", "pair": "Two series"},
    "compare": {"timeline": "Timeline", "scores": "Change scores"},
}
KEYS = {
    "← →": "k down or up; with Shift, by ten",
    "[ ]": "θ down or up; also ↓ ↑ when presenting",
    "N  B": "Next or previous member",
    "I  X": "Pin or exclude the chosen member",
    "G": "Next group",
    "1  2  3": "Groups, Network, Data",
    "P": "Present; Esc leaves",
    "T": "Light or dark",
    "?": "These keys",
}


def bar() -> html.Header:
    data_sets = dcc.Dropdown(id="source", clearable=False, searchable=False, placeholder="Opening…")
    return html.Header(
        [
            box("brand", html.Img(src="assets/logo.svg", alt=""), "corrset"),
            box("sources", data_sets, button("Open…", action="choose")),
            choice("tab", {"groups": "Groups", "network": "Network", "data": "Data"}, "tabs"),
            box(
                "tools",
                button("?", "quiet round", "Keyboard shortcuts", action="keys"),
                button("", "quiet round theme", "Light or dark (T)", action="theme"),
                button("Present", title="Large type and thick lines (P)", toggle="present"),
                _export_menu(),
                button("Copy link", "primary", action="link"),
            ),
        ],
        className="bar",
    )


def shortcuts() -> html.Dialog:
    rows = [html.Tr([html.Td(html.Kbd(keys)), html.Td(does)]) for keys, does in KEYS.items()]
    return html.Dialog(
        [html.H2("Keyboard"), html.Table(html.Tbody(rows)), button("Close", action="keys")],
        id="shortcuts",
    )


def _export_menu() -> html.Details:
    def row(only: str, text: str, *buttons: html.Button) -> html.Div:
        return box("menu-row", html.Span(text), *buttons, **attributes(data_only=only))

    def pictures(name: str) -> list[html.Button]:
        return [
            button(kind.upper(), action="picture", of=name, format=kind) for kind in ("svg", "png")
        ]

    rows = [
        row(tab, text, button("CSV", action="export", of=of)) for tab, (of, text) in TABLES.items()
    ]
    for only, figures in FIGURES.items():
        rows += [row(only, text, *pictures(name)) for name, text in figures.items()]
    rows += [
        row("", "Report", button("HTML", action="export", of="report")),
        row(
            "",
            "Reproduce",
            button("Python", action="export", of="python"),
            button("Command", action="export", of="command"),
        ),
    ]
    return html.Details([html.Summary("Export"), box("menu", *rows)], id="export")
