"""The folders that a job keeps beside its output, and when each is removed."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corrset.readers.prepared import FORMAT_VERSION
from corrset.temporary import TemporaryFolder


@contextmanager
def job_folders(output: Path, inputs: list[Path], settings: object) -> Iterator[tuple[Path, Path]]:
    """A folder for finished parts, which outlives a stopped job, and one for scratch files.

    The first is named after the inputs and the settings, so that only the very same job resumes.
    """
    output = output.absolute()
    states = [(path, path.stat()) for path in inputs if path.exists()]
    files = [(str(path.resolve()), state.st_size, state.st_mtime_ns) for path, state in states]
    of_output = f"{output.name}.parts-"
    of_inputs = of_output + _digest([FORMAT_VERSION, files])
    parts = output.with_name(of_inputs + _digest(settings))
    parts.mkdir(exist_ok=True)
    try:
        with TemporaryFolder(output.parent) as scratch:
            # The workers may run as other users of the same group.
            shutil.copymode(parts, scratch)
            yield parts, Path(scratch)
        shutil.rmtree(parts, ignore_errors=True)
        # The output now stands for these inputs, so parts of earlier ones will never be resumed.
        for other in output.parent.iterdir():
            is_parts = re.fullmatch(re.escape(of_output) + "[0-9a-f]{12,}", other.name)
            if is_parts and not (other.name.startswith(of_inputs) and any(other.iterdir())):
                shutil.rmtree(other, ignore_errors=True)
    finally:
        # This fails, as it should, if the folder holds a finished part.
        with suppress(OSError):
            parts.rmdir()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
