"""Choose the similarity that a query asks for."""

from corrset.collection import Prepared
from corrset.search.query import Query
from corrset.search.similarity.plain import Similarity


def similarity_of(query: Query, collection: Prepared) -> Similarity:
    return Similarity(query.absolute)
