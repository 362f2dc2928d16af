"""Whether the set on show is beyond what chance would give."""

from dash import html

from corrset.search.results import format_correlation
from corrset.server.results import groups

from ...asked import Asked
from ...declaring import panel


@panel("chance", "groups", after="answer")
def fill_chance(asked: Asked) -> None:
    found, chance = groups.found(asked.results), groups.chance(asked.results)
    if chance is None:
        asked.show("chance", "Too much data to test against chance." if len(found) else None)
        return
    if chance.beyond_chance is None:
        asked.show("chance", chance.summary)
        return
    tone, word = ("good", "Beyond") if chance.beyond_chance else ("caution", "Within")
    reach = f": {chance.k:,} unrelated series reach up to {format_correlation(chance.level)}"
    tested = f"{chance.summary}. The surrogates keep {chance.preserved}."
    verdict = html.B(f"{word} chance", className=tone)
    asked.show("chance", html.Span([verdict, reach], title=tested))
