"""Show what one panel draws in a second place on the page."""

from .asked import Asked
from .declaring import Panel


def mirror(panel: Panel, asked: Asked, prefix: str, *components: str) -> None:
    """Fill `panel`, and give what it has for `components` to those whose ids add `prefix`."""
    try:
        panel.fill(asked)
    finally:
        filled = asked.properties
        asked.properties = {f"{prefix}-{id_}": filled[id_] for id_ in components if id_ in filled}
