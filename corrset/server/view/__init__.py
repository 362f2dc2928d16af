"""Everything that decides what the dashboard shows. A link is a View written out."""

from typing import Any, Self

import orjson
from pydantic import PrivateAttr, ValidationError

from corrset.collection import Collection
from corrset.errors import CorrsetError
from corrset.search.query import Query
from corrset.server.view.atlas import AtlasState
from corrset.server.view.changes import ChangesState
from corrset.server.view.common import DataChoice, Look, Selection, refusal
from corrset.server.view.fields import State
from corrset.server.view.groups import FORMER_NAMES, PAGE_QUERY, SETTINGS, GroupsState
from corrset.server.view.network import NetworkState
from corrset.server.view.stars import StarsState


class View(
    Look,
    DataChoice,
    Selection,
    GroupsState,
    StarsState,
    AtlasState,
    NetworkState,
    ChangesState,
):
    """Whatever a browser sends becomes one of these, or one clear error.

    A view records which of its fields are read. That is how a panel's dependencies are known: it
    is drawn again when a field that it read has changed, and no list of them is kept by hand.
    """

    _used: set[str] = PrivateAttr(default_factory=set)
    _stated: frozenset[str] = frozenset()

    @classmethod
    def of(cls, sent: Any) -> Self:
        if not isinstance(sent, dict):
            raise CorrsetError("The page sent no view. Reload it.")
        try:
            view = cls.model_validate(sent)
        except ValidationError as failure:
            raise refusal("".join(map(str, failure.errors()[0]["loc"][:1])), failure) from failure
        try:
            orjson.dumps(view.plain())
        except (TypeError, ValueError) as error:
            # What cannot be sent back to the browser must not be accepted from it.
            raise CorrsetError("The view holds too large a number, or broken text.") from error
        view._stated = frozenset(sent)
        return view

    def __getattribute__(self, name: str) -> Any:
        if name in type(self).__pydantic_fields__:
            self._used.update(SETTINGS if name == "query" else [name])
        return super().__getattribute__(name)

    @property
    def used(self) -> frozenset[str]:
        """The names of the fields that have been read so far."""
        return frozenset(self._used)

    @property
    def stated(self) -> frozenset[str]:
        """The names of the fields that the browser sent, as against those left to defaults."""
        return self._stated

    def query_ignoring(self, *ignored: str) -> Query:
        """The query with some settings at their defaults, so that it does not depend on them."""
        self._used.update(set(SETTINGS) - set(ignored))
        query: Query = vars(self)["query"]
        return query.but(**{name: getattr(PAGE_QUERY, name) for name in ignored})

    def query_for(self, question: str) -> Query:
        """The query with only the settings that `question`, such as "frontier", depends on."""
        taken = {setting.name for setting in Query.settings_of(question)}
        return self.query_ignoring(*(name for name in SETTINGS if name not in taken))

    def plain(self) -> dict[str, Any]:
        """Every field as the browser holds it. This does not count as reading them."""
        query: Query = vars(self)["query"]
        settings = {name: getattr(Query(), name) for name in SETTINGS} | query.keywords()
        return self.model_dump(mode="json", exclude={"query"}) | settings

    @classmethod
    def starting_values(cls, collection: Collection) -> dict[str, Any]:
        """What every part of the page suggests for this data."""
        parts = [part for part in cls.__bases__ if issubclass(part, State)]
        return {name: value for part in parts for name, value in part.suited_to(collection).items()}

    @classmethod
    def described(cls) -> dict[str, Any]:
        """What assets/core/view.js needs to know about the fields."""
        special = {name: about.json_schema_extra for name, about in cls.model_fields.items()}
        return {"defaults": cls().plain(), "fields": special, "formerNames": FORMER_NAMES}
