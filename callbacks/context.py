"""What surrounds the answer: Greedy-L+, the frontier, the other groups, and chance."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from dash import html

from corrset.errors import CorrsetError
from corrset.plots.frontier import frontier
from corrset.plots.miniatures import bucket_bars, outline
from corrset.search.results import Answer, CorrelatedSet, format_correlation
from corrset.view import CONSTRAINING, GROUP_COUNT, LOOK, PREPARING, SEARCHING

from .answer import duration
from .jobs import Pending
from .members import class_counts, class_name
from .panels import Asked, Panels, draw, offer, show


def register(panels: Panels) -> None:
    query = (*CONSTRAINING, "k", "theta", "seconds")
    panels.add("hashing", fill_hashing, "groups", *SEARCHING, "settled", "theme", only="answer")
    panels.add("frontier", fill_frontier, "groups", *query, *LOOK, "chance", only="settled")
    panels.add("groups", fill_groups, "groups", *query, *LOOK, only="settled")
    panels.add("chance", fill_chance, "groups", *PREPARING, "absolute", "answer", only="settled")


def fill_hashing(asked: Asked) -> None:
    if asked.view.absolute:
        show("hashing", html.P("It does not count inverse relations.", className="caption"))
        return
    hashing, found = asked.results.hashing(), asked.results.found_so_far()
    if asked.view.m is None:
        asked.facts["automaticM"] = hashing.m
    answer = hashing.answer
    size = len(answer.members)
    result = (
        f"{size:,} at ρ ≥ {format_correlation(answer.min_correlation)}" if size else "No set found"
    )
    largest = hashing.sizes.max(initial=0)
    show(
        "hashing",
        [
            html.P(
                [html.B(result), html.Span(f" · {duration(answer.seconds)}", className="aside")]
            ),
            html.P(_shortfall(answer, found, asked.view.group), className="caption"),
            html.Img(src=bucket_bars(hashing.sizes, asked.style), alt="The largest buckets"),
            html.P(
                f"m = {hashing.m}: {hashing.buckets:,} buckets, largest {largest:,}",
                className="caption",
            ),
        ],
    )


def fill_frontier(asked: Asked) -> None:
    results, view = asked.results, asked.view
    curve, chance = results.frontier(), None
    # The chance panel asks for that level, and this one is drawn again when it arrives.
    with suppress(Pending, CorrsetError):
        chance = replace(results, patience=0).chance(results.found())
    draw("frontier", frontier(curve, asked.style, view.k, view.theta, chance))


def fill_groups(asked: Asked) -> None:
    if asked.view.pin:
        asked.facts["groups"] = 0
        show("groups", _remark("Other groups are shown when nothing is pinned.", 0))
        return
    grouping, index = asked.results.grouping(), asked.results.index()
    cards: list[Any] = []
    for number, (answer, family) in enumerate(
        zip(grouping.answers, grouping.families, strict=True)
    ):
        group = index.restore(answer)
        words = f"{len(group):,} at ρ ≥ {format_correlation(group.min_correlation)}"
        about = [*map(class_name, class_counts(group).index[:1]), f"{family:,} alike"]
        parts = [
            html.B(words),
            html.Img(src=outline(group.shapes(), asked.style), alt=""),
            html.P([html.Span(text) for text in about]),
        ]
        cards.append(
            offer(parts, {"group": number}, className="choice thumbnail", title=", ".join(about))
        )
    if len(cards) < GROUP_COUNT:
        left = f"Series in no group: {grouping.ungrouped:,}."
        advice = left if grouping.ungrouped else "Raise θ to split the families into more groups."
        cards.append(
            _remark(
                f"No further group at this θ. {advice}" if cards else "No group at this θ.",
                len(cards),
            )
        )
    asked.facts["groups"] = len(grouping.answers)
    show("groups", cards)


def fill_chance(asked: Asked) -> None:
    found = asked.results.found()
    chance = asked.results.chance(found)
    if chance is None:
        show("chance", "Too much data to test against chance." if len(found) else None)
        return
    asked.facts["chance"] = [chance.k, chance.level]

    tone, word = ("good", "Beyond") if chance.beyond_chance else ("caution", "Within")
    reach = f": {chance.k:,} unrelated series reach up to {format_correlation(chance.level)}"
    show(
        "chance",
        html.Span([html.B(f"{word} chance", className=tone), reach], title=chance.preserved),
    )


def _shortfall(greedy: Answer, found: CorrelatedSet, group: int) -> str:
    """How Greedy-L+ compares with the proven best, when that is what is on show."""
    if group or not found.proven:
        return "A quick guess, with no proof."
    if not len(found):
        return "There is none to find."
    if missing := len(found) - len(greedy.members):
        return f"{missing:,} series short of the proven best."
    gap = found.min_correlation - greedy.min_correlation
    return f"{gap:.2g} below the proven best." if gap > 1e-6 else "As good as the proven best."


def _remark(words: str, cards_before: int) -> html.P:
    return html.P(words, style={"gridColumnStart": cards_before + 1})
