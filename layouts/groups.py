"""The Groups view: the query at the left, and its answer from the overview to one member."""

from dash import dcc, html

from corrset import limits

from .parts import (
    box,
    button,
    card,
    control,
    graph,
    matrix_choice,
    number,
    panel,
    slider,
    status,
    table,
)

METHODS = {
    "exact": "Exact, with proof",
    "greedy-m": "Greedy-M",
    "greedy-l": "Greedy-L",
    "greedy-l+": "Greedy-L+",
}
# The θ slider counts nines: position p stands for θ = 1 − 10⁻ᵖ.
THETA_MARKS = {
    0: "0",
    1: ".9",
    2: ".99",
    3: ".999",
}


def groups_view() -> html.Div:
    return box("view groups", html.Aside([_query(), _frontier(), _hashing()]), _answer())


def _query() -> html.Div:
    return box(
        "card query",
        control("k", "series in the set", number("k"), slider("k", 2, 200, 1)),
        control(
            "θ",
            "least correlation",
            number("theta"),
            slider("theta", 0, 4, 0.05, marks=THETA_MARKS),
        ),
        control(
            "m",
            "hash functions",
            html.Span([button("auto", "choice tag", set={"m": None}), number("m")]),
            slider("m", 1, limits.HASH_COUNT.maximum, 1),
        ),
        box(
            "method",
            dcc.Dropdown(METHODS, "exact", id="method", clearable=False, searchable=False),
            button("|ρ|", title="Count inverse relations too", toggle="absolute"),
        ),
        box("status", role="alert", id="query-error"),
    )


def _frontier() -> html.Div:
    return card(
        "frontier",
        "Best possible ρ for each k",
        graph("frontier"),
        status("frontier"),
        kind="frontier",
    )


def _hashing() -> html.Div:
    return card(
        "hashing", "Greedy-L+ at this m", html.Div(id="hashing"), status("hashing"), kind="hashing"
    )


def _answer() -> html.Main:
    curves = card(
        "answer",
        ["Members and their mean", html.Span(id="pointed", className="aside")],
        graph("curves"),
        tools=html.Span(id="prepared", className="aside"),
    )
    heatmap = card(
        "heatmap",
        "Direct links",
        graph("heatmap"),
        html.P(id="heatmap-note", className="caption"),
        status("heatmap"),
        tools=matrix_choice(),
    )
    members = card(
        "members",
        "Members",
        table("members", "No members"),
        status("members"),
        tools=html.Span(id="classes", className="chips"),
    )
    detail = card(
        "detail",
        html.Span("Member", id="detail-title"),
        graph("detail"),
        status("detail"),
        tools=box(
            "tools",
            button("Pin", title="Keep in every set (I)", action="pin"),
            button("Exclude", title="Leave out of every set (X)", action="exclude"),
        ),
    )
    groups = panel("groups", "strip", html.Div(id="groups"), status("groups"))
    return html.Main(
        [
            box("first-screen", _headline(), box("pair wide-left", curves, heatmap), groups),
            box("pair wide-left second-screen", members, detail),
        ]
    )


def _headline() -> html.Div:
    return box(
        "headline",
        panel("answer", "", html.H1(id="headline")),
        box(
            "subline",
            status("answer"),
            html.Span(id="next-steps", className="chips"),
            panel("chance", "chance", html.Span(id="chance"), status("chance")),
        ),
    )
