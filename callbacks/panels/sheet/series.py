"""The names that match what is typed, and one series with its nearest neighbours."""

import pandas as pd
from dash import html

from corrset.collection import Prepared
from corrset.errors import CorrsetError
from corrset.search.results import format_correlation
from corrset.search.similarity.lag_units import lag_unit
from corrset.server.results import atlas

from ...asked import Asked
from ...cards import curve, kinds_of, opening
from ...declaring import panel
from ...mirroring import mirror
from ..groups.detail import fill_detail

LONGEST_NAME = 1000


@panel("names", None, leads=True, on_request=True)
def fill_names(asked: Asked) -> None:
    text, collection = str(asked.detail or "")[:LONGEST_NAME], asked.results.index().collection
    matches = atlas.named(asked.results, text)
    kinds = kinds_of(collection, matches.index.to_numpy())
    rows = []
    for position, id_, name in matches.itertuples():
        about = " · ".join(filter(None, [id_ * (id_ != name), kinds.get(position)]))
        parts = [curve(collection, position, asked.style), html.B(name), html.Span(about)]
        rows.append(opening(parts, id_, "series-row"))
    hint = f"Ids here look like {collection.ids[0]}."
    nothing = html.P("No name holds that. " * bool(text.strip()) + hint, className="caption")
    asked.show("names", rows or nothing)
    asked.facts["named"] = matches["id"].tolist()


@panel("series", None)
def fill_series(asked: Asked) -> None:
    _opened(asked)
    mirror(fill_detail, asked, "sheet", "detail", "detail-title")


@panel("similar", None)
def fill_similar(asked: Asked) -> None:
    collection, found = (
        asked.results.index().collection,
        atlas.similar(asked.results, _opened(asked)),
    )
    kinds = kinds_of(collection, found.index.to_numpy())
    lags = _lags(collection, found["lag"]) if asked.view.query_for("similar").max_lag else {}
    rows = []
    for position, neighbour in found.iterrows():
        about = " · ".join(filter(None, [kinds.get(position), lags.get(position)]))
        parts = [
            curve(collection, position, asked.style),
            html.B(neighbour["id"]),
            html.Span(about),
            html.Span(f"ρ {format_correlation(neighbour['correlation'])}"),
        ]
        rows.append(opening(parts, neighbour["id"], "series-row"))
    query = atlas.filters(asked.view)
    asked.show("among", " that pass the filters" * bool(query.where))
    asked.facts["passes"] = bool(
        atlas.searched(asked.results)[collection.ids.get_loc(asked.view.member)]
    )
    asked.show("similar", rows or html.P("The filters leave no other series.", className="caption"))


def _lags(collection: Prepared, lags: pd.Series) -> dict[int, str]:
    size, unit = lag_unit(collection, float(lags.abs().to_numpy().max(initial=0)))
    return {position: f"lag {lag / size:+.3g} {unit}" for position, lag in lags.items()}


def _opened(asked: Asked) -> str:
    if (id_ := asked.view.member) is None:
        raise CorrsetError("No series is chosen. Press / to find one.")
    asked.results.index().collection.positions_of(id_)
    return id_
