import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest

from corrset.cli.main import main
from corrset.temporary import TemporaryFolder

HOLD = "import corrset.temporary as t; kept = t.TemporaryFolder(); print(kept.path); input()"
DIE_AT = """
import os, sys, corrset.cli.main, corrset.readers.files.sources
{} = lambda *_: os._exit(9)
corrset.cli.main.main(sys.argv[1:], None)
"""


def test_a_killed_processes_folder_is_removed_and_a_living_ones_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (unrelated := tmp_path / "corrset-results").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", HOLD], **pipes) as holder:
        theirs = Path(holder.stdout.readline().strip())
        with TemporaryFolder() as ours, TemporaryFolder():
            assert theirs.exists()
            assert Path(ours).exists()
        holder.kill()
    assert theirs.exists()
    TemporaryFolder().cleanup()
    assert list(tmp_path.iterdir()) == [unrelated]


@pytest.mark.parametrize("moment", ["corrset.readers.files.sources.Unpacker.cleanup", "os.fsync"])
def test_the_next_prepare_removes_what_a_killed_one_left(moment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (system := tmp_path / "system").mkdir()
    monkeypatch.setenv("TMPDIR", str(system))
    monkeypatch.setattr(tempfile, "tempdir", str(system))
    with zipfile.ZipFile("rows.zip", "w") as archive, archive.open("rows.npy", "w") as file:
        np.save(file, np.random.default_rng(0).standard_normal((9, 20)))
    before = set(tmp_path.rglob("*"))
    command = ["prepare", "rows.zip", "-o", "out.parquet"]
    assert subprocess.call([sys.executable, "-c", DIE_AT.format(moment), *command]) == 9
    assert any(path.stat().st_size for path in set(tmp_path.rglob("*")) - before if path.is_file())
    assert main(command, None) == 0
    assert set(tmp_path.rglob("*")) - before == {tmp_path / "out.parquet"}


def test_another_machines_folder_on_a_shared_disk_is_left(tmp_path):
    (theirs := tmp_path / ".corrset-theirs").mkdir()
    (theirs / ".in-use-on-elsewhere").touch()
    TemporaryFolder(tmp_path).cleanup()
    assert list(tmp_path.iterdir()) == [theirs]
