"""Everything that the page and its server do, put together."""

from dash import Dash
from flask_caching import Cache

from corrset.workspace import Workspace

from . import answer, context, controls, data, exports, guard, health, members, network, uploads
from .panels import Panels
from .server import Server

# SimpleCache empties itself at its threshold unless entries have a time-out to go by.
CACHE = {"CACHE_TYPE": "SimpleCache", "CACHE_THRESHOLD": 2000, "CACHE_DEFAULT_TIMEOUT": 24 * 3600}


def register(app: Dash, workspace: Workspace, token: str | None) -> None:
    server = Server(workspace, Cache(app.server, config=CACHE))
    panels = Panels(app, server)
    for part in (data, answer, members, context, network, exports):
        part.register(panels)
    controls.register(app, panels)
    uploads.register(app, workspace)
    health.register(app, server)
    guard.register(app, token)
