"""The whole page: the bar, the notices, and the tabs."""

from dash import dcc, html

from corrset.plots.theme import css_variables

from .bar import bar
from .parts import attributes, box, button, panel, status
from .sheet import name_box, sheet
from .tabs import atlas, data, groups, network

TABS = (groups.tab, atlas.tab, network.tab, data.tab)


def document() -> str:
    """The HTML around the page, in Dash's template syntax."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>{{%metas%}}<title>{{%title%}}</title>
<link rel="icon" href="assets/logo.svg"><style>{css_variables()}</style>{{%css%}}</head>
<body>{{%app_entry%}}<footer>{{%config%}}{{%scripts%}}{{%renderer%}}</footer></body>
</html>"""


def page() -> html.Div:
    tabs = [tab() for tab in TABS]
    keys = [html.H2("Keyboard"), html.Table(id="keys"), button("Close", action="keys")]
    return box(
        "page",
        bar(tabs),
        _notices(),
        *(tab.layout() for tab in tabs),
        sheet(),
        name_box(),
        button("", "cue", action="reveal"),
        html.Dialog(keys, id="shortcuts"),
        box("drop-veil", html.P("Drop files or a folder to open them")),
        dcc.Download(id="download"),
        id="page",
    )


def _notices() -> html.Div:
    def notice(name: str, *buttons: html.Button) -> html.Div:
        closing = [button(text, text.lower(), action="dismiss") for text in ("Cancel", "Dismiss")]
        return panel(name, "notice", status(name), *buttons, *closing)

    adjust = button("Adjust how it is read", "adjust", set={"tab": "data"})
    notices = [notice("open", adjust), notice("export"), notice("page")]
    return box("notices", *notices, **attributes(aria_live="polite"))
