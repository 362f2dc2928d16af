"""Getting ready in the background, saying when that is done, and tidying up from then on."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from dash import Dash

from corrset.errors import CorrsetError
from corrset.view import View
from corrset.warmup import compile_all

from .data import starting_view
from .guard import HEALTH_PATH
from .jobs import Pending
from .results import Result, Results
from .server import Server

TIDY_SECONDS = 600


def register(app: Dash, server: Server) -> None:
    ready = threading.Event()

    def health() -> tuple[str, int]:
        return ("ready", 200) if ready.is_set() else ("starting", 503)

    def tend() -> None:
        opening = threading.Thread(target=_open_first, args=[server], daemon=True)
        opening.start()
        server.compiling = True
        compile_all()
        server.compiling = False
        opening.join()
        ready.set()
        while True:
            time.sleep(TIDY_SECONDS)
            server.workspace.remove_idle_uploads()

    app.server.add_url_rule(HEALTH_PATH, view_func=health)
    threading.Thread(target=tend, daemon=True).start()


def _open_first(server: Server) -> None:
    """Work out what the first visitor will see: a set, though not yet its proof."""
    try:
        index = _awaited(server, View(), Results.index)
        _awaited(server, starting_view(View(), index.collection), Results.found_so_far)
    except CorrsetError as error:
        logging.getLogger("corrset").warning("%s", error)


def _awaited(server: Server, view: View, step: Callable[[Results], Result]) -> Result:
    while True:
        with suppress(Pending):
            return step(Results.for_page(server, "start-up", view))
