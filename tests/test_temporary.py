import subprocess
import sys
import tempfile
from pathlib import Path

from corrset.temporary import TemporaryFolder

HOLD = "import corrset.temporary as t; kept = t.TemporaryFolder(); print(kept.path); input()"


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
