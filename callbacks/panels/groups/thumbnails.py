"""The distinct groups, as thumbnails."""

from typing import Any

from dash import html

from corrset.plots.miniatures import outline
from corrset.search.query import GROUP_COUNT
from corrset.search.results import CorrelatedSet, format_correlation
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel
from ...markup import offer
from .members import class_counts, class_name


@panel("groups", "groups", after="answer")
def fill_groups(asked: Asked) -> None:
    if groups.question(asked.view).include:
        asked.facts["groups"] = 0
        asked.show("groups", _remark("Other groups are shown when nothing is pinned.", 0))
        return
    grouping, index = groups.grouping(asked.results), asked.results.index()
    families = zip(grouping.answers, grouping.families, strict=True)
    cards: list[Any] = [
        _thumbnail(asked, number, index.restore(answer), family)
        for number, (answer, family) in enumerate(families)
    ]
    if not cards:
        cards.append(_remark("No group at this θ.", 0))
    elif len(cards) < GROUP_COUNT:
        left = f"Series in no group: {grouping.ungrouped:,}."
        advice = left if grouping.ungrouped else "Raise θ to split the families into more groups."
        cards.append(_remark(f"No further group at this θ. {advice}", len(cards)))
    asked.facts["groups"] = len(grouping.answers)
    asked.show("groups", cards)


def _thumbnail(asked: Asked, number: int, group: CorrelatedSet, family: int) -> html.Button:
    """Groups come from the exact search, so choosing one also chooses that method."""
    rho = "|ρ|" if group.query.absolute else "ρ"
    about = [*map(class_name, class_counts(group).index[:1]), f"{family:,} alike"]
    parts = [
        html.B(f"{len(group):,} at {rho} ≥ {format_correlation(group.min_correlation)}"),
        html.Img(src=outline(group.shapes(), asked.style), alt=""),
        html.P([html.Span(text) for text in about]),
    ]
    title = f"{group.claim}\n{', '.join(about)}"
    return offer(
        parts, {"group": number, "method": "exact"}, className="choice thumbnail", title=title
    )


def _remark(words: str, cards_before: int) -> html.P:
    return html.P(words, style={"gridColumnStart": cards_before + 1})
