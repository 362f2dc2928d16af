import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from corrset.cli.main import main
from tests.atlas.samples import three_kinds

ROWS, KINDS = three_kinds(90)


@pytest.fixture
def corrset(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("rows.npy", np.vstack([ROWS, np.ones(ROWS.shape[1])]))
    catalog = {"id": range(90), "kind": KINDS, "name": [f"=star{n}" for n in range(90)]}
    pd.DataFrame(catalog).to_csv("catalog.csv", index=False)

    def run(line):
        status = main([*line.split(), "rows.npy", "--catalog", "catalog.csv"], print)
        return status, *capsys.readouterr()

    return run


def test_similar_lists_the_neighbours_that_pass_the_filter(corrset):
    found = json.loads(corrset("similar --to 0 --count 3 --where kind=1 --json")[1])["similar"]
    correlations = np.where(KINDS == 1, np.corrcoef(ROWS)[0], -1)
    assert [int(row["id"]) for row in found] == np.argsort(-correlations)[:3].tolist()
    assert corrset("similar --to =star0 --count 1")[1].split()[:2] == ["id", "correlation"]
    assert corrset("similar --to nobody")[0] == 2


def test_atlas_saves_a_row_for_every_series_and_replaces_no_file_unasked(corrset):
    status, out, _ = corrset("atlas -o all.csv -k 5 --theta 0.8")
    assert (status, out.splitlines()[0]) == (0, "90 of 91 series in 3 clusters, by shape")
    saved = pd.read_csv("all.csv")
    assert len(saved) == 91
    assert len(saved[["kind", "cluster", "group"]].dropna().drop_duplicates()) == 3
    assert (saved["name"][0], saved["left_out"][90]) == ("'=star0", "Series left out as constant")
    before = Path("all.csv").read_text()
    assert "exists" in corrset("groups -o all.csv")[2]
    assert Path("all.csv").read_text() == before
    assert corrset("groups -o all.csv --overwrite")[0] == 0
    assert list(pd.read_csv("all.csv"))[:3] == ["id", "group", "correlation"]
    assert "no folder" in corrset("atlas -o nowhere/all.csv")[2]


def test_a_cluster_that_atlas_prints_is_a_filter_for_find(corrset):
    series = json.loads(corrset("atlas --json")[1])["series"]
    assert (series[90]["x"], series[90]["cluster"]) == (None, None)
    found = json.loads(corrset("find -k 90 --theta -1 --where atlas.cluster=2 --json")[1])
    assert found["ids"] == [row["id"] for row in series if row["cluster"] == 2]


def test_groups_lists_each_family(corrset):
    groups = json.loads(corrset("groups -k 5 --theta 0.8 --json")[1])["groups"]
    families = sorted(list(map(int, group["family"])) for group in groups)
    assert families == sorted(np.flatnonzero(kind == KINDS).tolist() for kind in range(3))
