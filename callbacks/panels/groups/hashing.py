"""What Greedy-L+ finds at the current m, beside the set on show."""

from dash import html

from corrset.plots.miniatures import bucket_bars
from corrset.search.results import Answer, CorrelatedSet, format_correlation
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel
from ...markup import duration


@panel("hashing", "groups", after="answer", early=True)
def fill_hashing(asked: Asked) -> None:
    query = asked.view.query
    if query.absolute or query.max_lag:
        words = "It counts neither inverse relations nor lags."
        asked.show("hashing", html.P(words, className="caption"))
        return
    hashing, found = groups.hashing(asked.results), groups.found_so_far(asked.results)
    if query.m is None:
        asked.facts["automaticM"] = hashing.m
    answer, size = hashing.answer, len(hashing.answer.members)
    result = (
        f"{size:,} at ρ ≥ {format_correlation(answer.min_correlation)}" if size else "No set found"
    )
    buckets = (
        f"m = {hashing.m}: {hashing.buckets:,} buckets, largest {hashing.sizes.max(initial=0):,}"
    )
    is_best = found.proven and not groups.shows_later_group(asked.view)
    parts = [
        html.P([html.B(result), html.Span(f" · {duration(answer.seconds)}", className="aside")]),
        html.P(
            _shortfall(answer, found) if is_best else "A quick guess, with no proof.",
            className="caption",
        ),
        html.Img(src=bucket_bars(hashing.sizes, asked.style), alt="The largest buckets"),
        html.P(buckets, className="caption"),
    ]
    asked.show("hashing", parts)


def _shortfall(greedy: Answer, best: CorrelatedSet) -> str:
    if not len(best):
        return "There is none to find."
    if missing := len(best) - len(greedy.members):
        return f"{missing:,} series short of the proven best."
    gap = best.min_correlation - greedy.min_correlation
    return f"{gap:.2g} below the proven best." if gap > 1e-6 else "As good as the proven best."
