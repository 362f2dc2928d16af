"""How a panel is filled: the browser sends its view, and hears "done", "not yet" or an error.

No request waits long, and assets/core/panels.js asks again until the work is done. A reply changes
nothing by itself: the browser applies it only if it still describes what the page should show.
"""

import time
from functools import partial
from typing import Any

from dash import Dash, Input, Output, dcc

from corrset.errors import DataChangedError, spelling_options
from corrset.server.jobs import FaultError, Pending, explained
from corrset.server.labels import as_field
from corrset.server.results import Results
from corrset.server.view import View
from corrset.server.workspace import Workspace

from ..asked import Asked
from ..declaring import Panel, declared
from .controls import in_browser

SECONDS_SHOWN_FROM = 2


def register(app: Dash, workspace: Workspace) -> None:
    """Give each panel a callback, and the two stores through which it asks and is answered."""
    for panel in declared(Panel):
        request, reply = f"{panel.name}-request", f"{panel.name}-reply"
        app.layout.children += [dcc.Store(id=request), dcc.Store(id=reply)]
        listen = app.callback(
            Output(reply, "data"), Input(request, "data"), prevent_initial_call=True
        )
        listen(partial(_reply, workspace, panel))
        in_browser(app, f"Panels.receive('{panel.name}', value)", Input(reply, "data"))


def _reply(workspace: Workspace, panel: Panel, sent: Any) -> dict[str, Any]:
    sent = sent if isinstance(sent, dict) else {}
    serial = sent.get("serial")
    reply: dict[str, Any] = {
        "serial": serial if isinstance(serial, int) and abs(serial) < 2**53 else None
    }
    with spelling_options(as_field):
        try:
            view = View.of(sent.get("view"))
            results = Results(workspace, f"{sent.get('page')!s:.60}", view, panel.leads)
        except Exception as error:
            return reply | _failure(error)
        asked = Asked(results, sent.get("detail"))
        reply |= _filled(panel, asked)
    return reply | {
        "needs": sorted(view.used),
        "provisional": results.is_provisional,
        "properties": asked.properties,
        "facts": asked.facts,
        "corrections": asked.corrections,
    }


def _filled(panel: Panel, asked: Asked) -> dict[str, Any]:
    results = asked.results
    try:
        panel.fill(asked)
    except Pending as pending:
        state = "partial" if results.is_provisional and asked.properties else "pending"
        message = _progress(pending, results.workspace.is_compiling)
        return {"state": state, "message": message, "fraction": pending.job.fraction}
    except DataChangedError:
        results.workspace.forget(results.dataset.key)
        asked.properties.clear()
        return {
            "state": "pending",
            "message": "The file has changed. Reading it again…",
            "reread": True,
        }
    except Exception as error:
        return _failure(error)
    return {"state": "done"}


def _failure(error: Exception) -> dict[str, Any]:
    failure = explained(error)
    return {"state": "error", "message": str(failure), "fault": isinstance(failure, FaultError)}


def _progress(pending: Pending, is_compiling: bool) -> str:
    job = pending.job
    seconds = time.monotonic() - job.created
    stage = job.stage[:1].upper() + job.stage[1:]
    if pending.ahead:
        stage = f"Waiting for the server; questions ahead of this one: {pending.ahead}"
    elif is_compiling and job.fraction is None and seconds > SECONDS_SHOWN_FROM:
        stage += "; the first run also compiles for this machine"
    return f"{stage}…" + f" {seconds:.0f} s" * (seconds >= SECONDS_SHOWN_FROM)
