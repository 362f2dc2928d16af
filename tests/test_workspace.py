import numpy as np
import pytest

from corrset import CorrsetError, LimitError, limits
from corrset.view import View
from corrset.workspace import Workspace
from tests.callbacks.client import families, wide_table


def upload(workspace, tmp_path):
    (path := tmp_path / "file").write_bytes(b"abc")
    begun = workspace.uploads.begin("owner", 3, 1)
    with path.open("rb") as stream:
        workspace.uploads.add(begun.key, "owner", "a.csv", stream)
    workspace.uploads.seal(begun.key, "owner")
    return begun


def test_the_least_recently_used_goes_first_when_the_budget_is_spent():
    with Workspace(budget=2500) as workspace:
        for key in "ab":
            workspace.set(key, np.zeros(1000, np.uint8))
        workspace.get("a")
        workspace.set("c", np.zeros(1000, np.uint8))
        assert [workspace.get(key) is None for key in "abc"] == [False, True, False]


def test_memory_mapped_rows_cost_nothing(tmp_path):
    np.save(tmp_path / "rows.npy", families())
    with Workspace(budget=100) as workspace:
        workspace.set("small", np.zeros(1))
        workspace.set("mapped", np.asarray(np.load(tmp_path / "rows.npy", mmap_mode="r")))
        assert workspace.get("small") is not None


def test_idle_uploads_are_removed_with_what_was_built_from_them(tmp_path):
    with Workspace() as workspace:
        old, new = upload(workspace, tmp_path), upload(workspace, tmp_path)
        workspace.set(f"{old.key}/index", "built")
        old.used -= limits.UPLOAD_IDLE_HOURS.maximum * 3600 + 1
        workspace.remove_idle_uploads()
        assert (old.folder.exists(), new.folder.exists()) == (False, True)
        assert workspace.get(f"{old.key}/index") is None
    assert not new.folder.exists()


def test_a_full_server_refuses_an_upload_and_keeps_the_others():
    with Workspace() as workspace:
        size = limits.UPLOAD_BYTES.maximum
        kept = [
            workspace.uploads.begin("owner", size, 1)
            for _ in range(limits.STORED_UPLOAD_BYTES.maximum // size)
        ]
        with pytest.raises(LimitError, match=limits.STORED_UPLOAD_BYTES.counts):
            workspace.uploads.begin("owner", size, 1)
        assert all(each.folder.exists() for each in kept)


def test_files_that_belong_together_open_as_one_and_are_offered_singly_too(tmp_path):
    files = [str(tmp_path / f"{name}.csv") for name in "ab"]
    for file, names in zip(files, ("pq", "rs"), strict=True):
        wide_table(list(names)).to_csv(file, index=False)
    with Workspace(files) as workspace:
        assert [each.name for each in workspace.sources("")][:3] == [
            "a.csv + b.csv",
            "a.csv",
            "b.csv",
        ]
        assert len(workspace.read(View(data=workspace.first))) == 4


def test_files_of_different_kinds_are_offered_one_by_one(tmp_path):
    np.save(tmp_path / "rows.npy", families())
    wide_table(list("pq")).to_csv(tmp_path / "plant.csv", index=False)
    with Workspace([str(tmp_path / "rows.npy"), str(tmp_path / "plant.csv")]) as workspace:
        assert [each.name for each in workspace.sources("")][:2] == ["rows.npy", "plant.csv"]
        assert workspace.source(View(data=workspace.first)).name == "rows.npy"


def test_a_missing_file_stops_the_start(tmp_path):
    np.save(tmp_path / "rows.npy", families())
    with pytest.raises(CorrsetError, match="missing"):
        Workspace([str(tmp_path / "rows.npy"), str(tmp_path / "missing.csv")])
