"""What a panel's function is given: the view and its results, and ways to change the page."""

from dataclasses import dataclass, field
from typing import Any

from corrset.plots.spec import Spec, packed
from corrset.plots.theme import Style
from corrset.server.results import Results
from corrset.server.view import View


@dataclass
class Asked:
    """One request of one panel, and the reply as far as it has been put together.

    `detail` is what the browser passed to `Panels.request`. `facts` go to the browser's scripts
    as `View.facts`, and `corrections` are changes to the view itself.
    """

    results: Results
    detail: Any = None
    properties: dict[str, dict[str, Any]] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    corrections: dict[str, Any] = field(default_factory=dict)

    @property
    def view(self) -> View:
        return self.results.view

    @property
    def style(self) -> Style:
        return Style(self.view.theme, self.view.present, self.view.wide)

    @property
    def chosen(self) -> tuple[str | None, str | None]:
        return self.view.member, self.view.partner

    def set(self, component: str, **properties: Any) -> None:
        self.properties.setdefault(component, {}).update(properties)

    def show(self, component: str, content: Any) -> None:
        self.set(component, children=content)

    def draw(self, graph: str, figure: Spec, *subject: object) -> None:
        """Show a figure. Its zoom lasts while the data and the `subject` stay the same."""
        figure["layout"]["uirevision"] = repr((self.results.dataset.index_key, subject))
        self.set(graph, figure=packed(figure))
