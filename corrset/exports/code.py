"""The pieces of the Python and the commands that reproduce a view.

Scripts use public names only, and whatever a user named is a quoted literal.
"""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from corrset.errors import as_flag
from corrset.server.datasets import Dataset

EXAMPLE_CALLS = {"stars": "simulated_stars", "plant": "simulated_plant"}


def script(dataset: Dataset, lines: Sequence[str], imports: Sequence[str] = ()) -> str:
    """A script that opens `dataset` as `data`, and goes on with `lines`."""
    imports = [*imports, "import corrset"]
    if dataset.is_example:
        imports.append(f"from corrset.demo.{dataset.key} import {EXAMPLE_CALLS[dataset.key]}")
        opening = f"{EXAMPLE_CALLS[dataset.key]}()"
    else:
        paths = repr(list(dataset.paths))
        opening = call("corrset.read", paths, catalog=dataset.catalog, **dataset.reading)
    return "\n".join([*imports, "", f"data = {opening}", *lines, ""])


def indexing(dataset: Dataset) -> str:
    """The line that makes `index` of `data`."""
    return f"index = {call('corrset.Index', 'data', **dataset.preparing)}"


def call(function: str, /, *written: str, **settings: Any) -> str:
    """A call with the `written` arguments as they are, and the settings that are given."""
    keywords = [f"{name}={value!r}" for name, value in _given(settings).items()]
    return f"{function}({', '.join([*written, *keywords])})"


def command(name: str, dataset: Dataset, *words: str, **settings: Any) -> str:
    """One line for a shell: `corrset name` on `dataset`, with `words` and a flag a setting."""
    # A file's name must not read as a flag, nor may a value, hence ./ and --flag=value.
    paths = [f"./{path}" if path.startswith("-") else path for path in dataset.paths]
    inputs = {"example": dataset.key if dataset.is_example else None, "catalog": dataset.catalog}
    flags = _flags({**inputs, **dataset.reading, **settings})
    return shlex.join(["corrset", name, *paths, *words, *flags]) + "\n"


def _flags(settings: Mapping[str, Any]) -> list[str]:
    """A list repeats its flag, and a tuple gives one flag several values."""
    words = []
    for name, value in _given(settings).items():
        if value is True:
            words.append(as_flag(name))
        elif isinstance(value, tuple):
            words += [as_flag(name), *map(str, value)]
        else:
            words += [
                f"{as_flag(name)}={one}" for one in (value if isinstance(value, list) else [value])
            ]
    return words


def _given(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in settings.items()
        if value is not False and value not in (None, [])
    }
