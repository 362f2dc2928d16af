"""The Python and the command that give the set on show."""

from corrset.exports import code
from corrset.server.results import Results
from corrset.server.results.groups import group_query, question, shows_later_group


def python(results: Results) -> str:
    printing = ["print(found.summary)", "print(found.to_frame())"]
    return code.script(results.dataset, [*searching(results), *printing])


def searching(results: Results) -> list[str]:
    """The lines that make `index` of `data`, and find the set as `found`."""
    view = results.view
    if shows_later_group(view):
        groups = code.call(
            "index.groups", **group_query(view).keywords("groups"), count=view.group + 1
        )
        search = f"{groups}[-1]"
    else:
        search = code.call("index.find", **question(view).keywords())
    return [code.indexing(results.dataset), f"found = {search}"]


def command(results: Results) -> str:
    view, dataset = results.view, results.dataset
    if shows_later_group(view):
        flags = group_query(view).flags("groups")
        return code.command("groups", dataset, *flags, count=view.group + 1, **dataset.preparing)
    return code.command("find", dataset, *question(view).flags(), **dataset.preparing)
