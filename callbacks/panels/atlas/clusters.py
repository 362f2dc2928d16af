"""Each cluster's mean shape, size and mix of classes, and the gallery of the oddest series."""

from typing import Any

import numpy as np
from dash import html

from corrset.atlas.columns import cluster_column
from corrset.atlas.results import Atlas
from corrset.plots.atlas import cluster_colour
from corrset.plots.miniatures import outline
from corrset.server.results import atlas
from corrset.where import Values

from ...asked import Asked
from ...cards import curve, kinds_of, opening, shares
from ...declaring import panel
from ...markup import action, listed

CLUSTERS_SHOWN = 60
ODDEST_SHOWN = 24
KINDS_NAMED = 2


@panel("clusters", "atlas", after="map")
def fill_clusters(asked: Asked) -> None:
    mapped = atlas.atlas(asked.results)
    clusters, shapes = mapped.clusters(), mapped.mean_shapes()
    kinds = kinds_of(mapped.collection, mapped.chart.positions)
    numbers = mapped.column("cluster")[kinds.index]
    sizes = np.bincount(mapped.labels)
    mixes = {number: shares(each, sizes[number]) for number, each in kinds.groupby(numbers)}
    rows: list[Any] = [
        _cluster(asked, mapped, cluster, shapes[cluster.Index], mixes.get(cluster.cluster, []))
        for cluster in clusters.head(CLUSTERS_SHOWN).itertuples()
    ]
    if (hidden := len(clusters) - CLUSTERS_SHOWN) > 0:
        words = f"Smaller clusters: {hidden:,}. The export of every series has them all."
        rows.append(html.P(words, className="caption"))
    if notes := mapped.notes:
        rows.append(html.Div([html.B("Not on the map"), html.Ul(listed(notes))], className="notes"))
    asked.show("clusters", rows)


@panel("oddest", "atlas", after="map")
def fill_oddest(asked: Asked) -> None:
    mapped = atlas.atlas(asked.results)
    collection, oddest = mapped.collection, mapped.oddest(ODDEST_SHOWN)["id"]
    cards = [
        opening([curve(collection, position, asked.style), html.Span(id_)], id_, "thumbnail")
        for position, id_ in oddest.items()
    ]
    asked.show("oddest", cards)


def _cluster(asked: Asked, mapped: Atlas, cluster: Any, shape: Any, mix: list[str]) -> html.Button:
    """A click makes the cluster a filter, and a second click takes that back."""
    own = Values(cluster_column(mapped.resolution), (str(cluster.cluster),))
    badge = html.I(cluster.cluster, style={"background": cluster_colour(cluster.cluster)})
    alike = f"mean ρ {cluster.mean_correlation:.2f}" * bool(np.isfinite(cluster.mean_correlation))
    about = [html.P([badge, html.B(f"{cluster.size:,}"), html.Span(alike)])]
    about += [html.P(share) for share in mix[:KINDS_NAMED]]
    return action(
        [html.Img(src=outline(shape[None], asked.style), alt=""), html.Div(about)],
        "pick",
        str(own),
        className="cluster",
        title=", ".join([f"Cluster {cluster.cluster}: {cluster.size:,} series", *mix]),
        **{"aria-pressed": str(own in atlas.filters(asked.view).where).lower()},
    )
