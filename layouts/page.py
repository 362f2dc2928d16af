"""The whole page: the bar, the three views, and the stores through which panels are filled."""

from dash import dcc, html

from corrset.plots.theme import css_variables

from .bar import bar, shortcuts
from .data import data_view
from .groups import groups_view
from .network import network_view
from .parts import attributes, box, button, panel, status

PANELS = (
    *("open", "export", "data"),
    *("answer", "ahead", "members", "detail", "heatmap", "hashing", "frontier", "chance", "groups"),
    *("network", "pair", "changes", "timeline"),
)


def document() -> str:
    """The HTML around the page, in Dash's template syntax."""
    return f"""<!DOCTYPE html>
<html lang="en" data-tab="groups">
<head>{{%metas%}}<title>{{%title%}}</title>
<link rel="icon" href="assets/logo.svg"><style>{css_variables()}</style>{{%css%}}</head>
<body>{{%app_entry%}}<footer>{{%config%}}{{%scripts%}}{{%renderer%}}</footer></body>
</html>"""


def page() -> html.Div:
    stores = [dcc.Store(id=f"{name}-{end}") for name in PANELS for end in ("request", "reply")]
    return box(
        "page",
        bar(),
        _notices(),
        groups_view(),
        network_view(),
        data_view(),
        shortcuts(),
        box("drop-veil", html.P("Drop files or a folder to open them")),
        dcc.Download(id="download"),
        *stores,
        id="page",
    )


def _notices() -> html.Div:
    dismiss = button("Dismiss", "quiet", action="dismiss")
    return box(
        "notices",
        panel(
            "open",
            "notice",
            status("open"),
            button("Adjust how it is read", "adjust", set={"tab": "data"}),
            dismiss,
        ),
        panel("export", "notice", status("export"), dismiss),
        panel("page", "notice", status("page"), dismiss),
        **attributes(aria_live="polite"),
    )
