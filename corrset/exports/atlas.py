"""The Python and the commands that give the atlas on show, and the set that is ringed on it."""

from corrset.exports import code, groups
from corrset.server.results import Results


def python(results: Results) -> str:
    lines = [
        *groups.searching(results),
        f"atlas = {code.call('index.atlas', resolution=results.view.resolution)}",
        "print(found.summary)",
        "print(atlas.clusters())",
        "print(atlas.to_frame())",
    ]
    return code.script(results.dataset, lines)


def command(results: Results) -> str:
    dataset, resolution = results.dataset, results.view.resolution
    mapping = code.command("atlas", dataset, resolution=resolution, **dataset.preparing)
    return mapping + groups.command(results)
