"""The card of the chosen member, on the Groups tab."""

from dash import html

from ..parts import box, button, card, graph, status, when


def detail_card() -> html.Div:
    tools = box(
        "tools",
        when("dataset.stars", button("Check period", action="checkPeriod")),
        button("Pin", title="Keep in every set (I)", action="pin"),
        button("Exclude", title="Leave out of every set (X)", action="exclude"),
    )
    title = html.Span("Member", id="detail-title")
    return card("detail", title, graph("detail"), status("detail"), tools=tools, kind="chosen")
