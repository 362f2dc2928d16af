"""How a panel is filled: the browser sends its view, and hears "done", "not yet" or an error.

No request waits long. assets/panels.js asks again until the work is done.
"""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from dash import Dash, Input, Output, State, html, set_props

from corrset.plots.spec import Spec, packed
from corrset.plots.theme import Style
from corrset.view import View

from .jobs import FaultError, Pending, explained
from .results import Results
from .server import Server

# These may ask about a data set that is still opening, while the page shows another.
ON_THEIR_OWN = ("open", "data")


@dataclass
class Asked:
    """One request. `facts` go back to the browser, which returns `drawn` with its next request."""

    results: Results
    detail: Any
    drawn: Any
    facts: dict[str, Any] = field(default_factory=dict)
    partial: bool = False

    @property
    def view(self) -> View:
        return self.results.view

    @property
    def style(self) -> Style:
        return Style(self.view.theme, self.view.present, self.view.wide)

    @property
    def chosen(self) -> tuple[str | None, str | None]:
        return self.view.member, self.view.partner

    def differs(self, signature: str) -> bool:
        """Whether the browser shows something other than `signature`, which it is about to."""
        drawn, self.drawn = self.drawn, signature
        return bool(drawn != signature)


Filler = Callable[[Asked], None]


class Panels:
    """Registers panels with the app, and describes them to the browser."""

    def __init__(self, app: Dash, server: Server) -> None:
        self._app, self._server = app, server
        self.described: dict[str, dict[str, Any]] = {}

    def add(
        self,
        name: str,
        fill: Filler,
        tab: str | None,
        *needs: str,
        leads: bool = False,
        only: str | None = None,
    ) -> None:
        """Call `fill` while `tab` shows, whenever a field or a fact in `needs` changes.

        A panel that `leads` follows a slider live. One with `only` waits until that field or
        fact is set.
        """
        self.described[name] = {"tab": tab, "needs": needs, "leads": leads, "only": only}
        reply, request = f"{name}-reply", f"{name}-request"

        def answer(sent: Any) -> dict[str, Any]:
            return self._reply(name, fill, sent if isinstance(sent, dict) else {})

        self._app.callback(
            Output(reply, "data"), Input(request, "data"), prevent_initial_call=True
        )(answer)
        in_browser(self._app, f"Panels.receive('{name}', value)", Input(reply, "data"))

    def _reply(self, name: str, fill: Filler, sent: dict[str, Any]) -> dict[str, Any]:
        asked = None
        try:
            page = f"{sent.get('page')!s:.40}/{name * (name in ON_THEIR_OWN)}"
            results = Results.for_page(self._server, page, View.of(sent.get("view")))
            asked = Asked(results, sent.get("detail"), _echo(sent.get("drawn")))
            fill(asked)
            reply: dict[str, Any] = {"state": "done"}
        except Pending as pending:
            reply = self._progress(pending, asked is not None and asked.partial)
        except Exception as error:
            failure = explained(error)
            reply = {
                "state": "error",
                "message": str(failure),
                "fault": isinstance(failure, FaultError),
            }
        if asked is not None:
            reply |= {
                "facts": asked.facts,
                "drawn": None if reply["state"] == "error" else asked.drawn,
            }
        return reply | {"serial": _echo(sent.get("serial"))}

    def _progress(self, pending: Pending, partial: bool) -> dict[str, Any]:
        job = pending.job
        seconds = time.monotonic() - job.started
        stage = job.stage[:1].upper() + job.stage[1:]
        if self._server.compiling and job.fraction is None and seconds > 2:
            stage += "; the first run also compiles for this machine"
        return {
            "state": "partial" if partial else "pending",
            "message": f"{stage}…" + f" {seconds:.0f} s" * (seconds >= 2),
            "fraction": job.fraction,
        }


def _echo(sent: Any) -> str | None:
    """What the browser wants back, if it is the plain text that the page sends."""
    return sent if isinstance(sent, str) and sent.isascii() else None


def in_browser(app: Dash, statement: str, *triggers: Input | State, at_start: bool = False) -> None:
    """Run a JavaScript `statement` on each new `value` of the first of `triggers`."""
    script = f"function (value) {{ {statement}; }}"
    app.clientside_callback(script, *triggers, prevent_initial_call=not at_start)  # type: ignore[no-untyped-call]


def show(component: str, content: Any) -> None:
    set_props(component, {"children": content})


def draw(graph: str, figure: Spec, revision: str | None = None) -> None:
    set_props(graph, drawing(figure, revision))


def drawing(figure: Spec, revision: str | None) -> dict[str, Any]:
    """A graph's properties. Zoom survives for as long as `revision` stays the same."""
    if revision is not None:
        figure["layout"]["uirevision"] = revision
    return {"figure": packed(figure)}


def offer(text: Any, changes: dict[str, Any], **properties: Any) -> html.Button:
    """A button that makes `changes` to the view."""
    data: dict[str, Any] = {"data-set": json.dumps(changes)}
    return html.Button(text, **data, **properties)


def headline(summary: str, verdict: tuple[str, str] | None = None, aside: str = "") -> list[Any]:
    """A summary's first clause in large type and the rest in small, then a (tone, words) badge."""
    first, *rest = summary.split(" · ")
    small: list[Any] = [f" · {clause}" for clause in rest]
    if verdict:
        small += [" ", html.Span(verdict[1], className=f"verdict {verdict[0]}")]
    return [first, " ", html.Small([*small, f" {aside}"])]
