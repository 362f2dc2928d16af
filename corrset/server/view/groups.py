"""The state of the Groups tab."""

from dataclasses import fields
from typing import Any

from pydantic import InstanceOf, model_validator

from corrset import limits
from corrset.collection import Collection, Prepared
from corrset.search.query import Query
from corrset.server.view.fields import State, Text, field

SETTINGS = tuple(setting.name for setting in fields(Query))
# A page shows its best set while the proof goes on, so it can wait longer than a script.
PAGE_QUERY = Query(time_limit=60)
# Links made by version 0.1.0 have these names.
FORMER_NAMES = {"pin": "include", "seconds": "time_limit"}
MANY_SERIES = 500


class GroupsState(State):
    """A browser and a link hold each of the query's settings as a field of its own."""

    query: InstanceOf[Query] = PAGE_QUERY
    group: int = field(0, reset_by=("method",), ge=0, lt=limits.GROUPS.maximum)
    aligned: bool = True
    zoom: tuple[float | Text, ...] = field(
        (), linked=False, reset_by=("group", "prepare"), max_length=2
    )

    @model_validator(mode="before")
    @classmethod
    def _gather_query(cls, sent: Any) -> Any:
        if not isinstance(sent, dict):
            return sent
        named = {FORMER_NAMES.get(name, name): value for name, value in sent.items()}
        settings = {name: named[name] for name in SETTINGS if name in named}
        return named | {"query": Query.of(PAGE_QUERY.keywords() | settings)}

    @staticmethod
    def suited_to(collection: Collection) -> dict[str, Any]:
        many = len(collection) >= MANY_SERIES
        return {
            "k": 100 if many else min(max(len(collection) // 5, 3), max(len(collection), 2)),
            "theta": 0.95 if is_aligned(collection) else 0.8 if many else 0.5,
        }


def is_aligned(collection: Collection) -> bool:
    return isinstance(collection, Prepared) and collection.is_aligned
