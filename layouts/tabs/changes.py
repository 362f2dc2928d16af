"""The comparison of before and after, which is part of the Network tab."""

from dash import html

from ..parts import box, button, card, control, graph, headline, slider, status, when
from ..tab import picture_row


def controls() -> html.Div:
    split = slider("split", 0, 1, 0.001, updatemode="mouseup", included=False)
    time = html.P(id="split-text", className="caption")
    return box(
        "card query",
        button("Compare before and after", toggle="compare"),
        when("compare", control("Split", "the time at", None, split, time)),
    )


def results() -> html.Div:
    timeline = card(
        "timeline",
        "Change over time",
        graph("timeline"),
        html.P(id="timeline-note", className="caption"),
        status("timeline"),
        tools=html.Span("Click to split there", className="aside"),
    )
    scores = card("changes", "Which sensors changed", graph("scores"))
    words = headline(
        "changes", "changes-headline", html.Span(id="changed-links", className="chips")
    )
    return when("compare", box("changes", words, box("pair wide-left", timeline, scores)))


def exports() -> html.Div:
    return when(
        "compare", picture_row("Timeline", "timeline"), picture_row("Change scores", "scores")
    )
