"""Everything that the page and its server do, put together."""

from dash import Dash
from flask_caching import Cache

from corrset.server.workspace import Workspace

from .serving import controls, gateway, guard, health, uploads

# SimpleCache empties itself at its threshold unless entries have a time-out to go by.
CACHE = {"CACHE_TYPE": "SimpleCache", "CACHE_THRESHOLD": 2000, "CACHE_DEFAULT_TIMEOUT": 24 * 3600}


def register(app: Dash, workspace: Workspace, token: str | None) -> None:
    # The backend itself, because jobs use it from threads that belong to no Flask app.
    workspace.answers = Cache(app.server, config=CACHE).cache
    controls.register(app)
    gateway.register(app, workspace)
    uploads.register(app, workspace)
    health.register(app, workspace)
    guard.register(app, token)
