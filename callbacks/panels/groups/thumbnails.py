"""The distinct groups as thumbnails, and the ways to list their families and the rest."""

from typing import Any

from dash import html

from corrset import limits
from corrset.plots.miniatures import outline
from corrset.search.query import GROUP_COUNT
from corrset.search.results import Group, Groups, format_correlation
from corrset.server.results import groups

from ...asked import Asked
from ...cards import kinds_of, shares
from ...declaring import panel
from ...markup import offer


@panel("groups", "groups", after="answer")
def fill_groups(asked: Asked) -> None:
    if groups.question(asked.view).include:
        asked.facts["groups"] = 0
        asked.show("groups", _remark("Other groups are shown when nothing is pinned.", 0))
        asked.show("families", None)
        return
    found = groups.grouping(asked.results)
    cards: list[Any] = [_thumbnail(asked, number, group) for number, group in enumerate(found)]
    if not cards:
        cards.append(_remark("No group at this θ.", 0))
    elif len(cards) < GROUP_COUNT and len(cards) < asked.view.group_count:
        advice = "" if len(found.ungrouped) else " Raise θ to split the families into more groups."
        cards.append(_remark(f"No further group at this θ.{advice}", len(cards)))
    asked.facts["groups"] = len(found)
    asked.show("groups", cards)
    asked.show("families", _lists(found, asked.view.group_count))


def _thumbnail(asked: Asked, number: int, group: Group) -> html.Button:
    """Groups come from the exact search, so choosing one also chooses that method.

    The class and the count below the picture both describe the family.
    """
    rho = "|ρ|" if group.query.absolute else "ρ"
    mix = shares(kinds_of(group.collection, group.family), group.family_size)
    alike = f"{group.family_size:,} alike"
    parts = [
        html.B(f"{len(group):,} at {rho} ≥ {format_correlation(group.min_correlation)}"),
        html.Img(src=outline(group.shapes(), asked.style), alt=""),
        html.P([html.Span(text) for text in (*mix[:1], alike)]),
    ]
    title = f"{group.claim}\n{', '.join([alike, *mix])}"
    return offer(
        parts, {"group": number, "method": "exact"}, className="choice thumbnail", title=title
    )


def _lists(found: Groups, count: int) -> list[html.Button]:
    more = min(count + GROUP_COUNT, limits.GROUPS.maximum)
    may_be_more = len(found) == count < more and len(found.ungrouped) > 1
    offers: list[tuple[object, str, dict[str, Any]]] = [
        (found, "List family", {"sheet": "family"}),
        (len(found.ungrouped), f"{len(found.ungrouped):,} in none", {"sheet": "ungrouped"}),
        (may_be_more, "More groups", {"group_count": more}),
    ]
    return [offer(words, changes) for applies, words, changes in offers if applies]


def _remark(words: str, cards_before: int) -> html.P:
    return html.P(words, style={"gridColumnStart": cards_before + 1})
