"""What is taken away reproduces the view, and names stay text in all of it."""

import io
import json
import shlex

import pandas as pd
import pytest

from app import create_app
from corrset.cli.main import main
from corrset.exports.tables import csv_text
from corrset.server.workspace import Workspace
from tests.callbacks.client import HOSTILE, Client, wait_until_ready, wide_table


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    path = tmp_path_factory.mktemp("named") / "it's a $table.csv"
    wide_table(HOSTILE, length=1500).to_csv(path, index=False)
    with Workspace([str(path)]) as workspace:
        yield Client(wait_until_ready(create_app(workspace)).server.test_client())


def run_python(script):
    exec(script, names := {})
    return names


def run_commands(script, capsys):
    capsys.readouterr()
    for line in script.splitlines():
        assert main([*shlex.split(line, comments=True)[1:], "--json"], pytest.fail) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    "view",
    [
        {"k": 4, "include": HOSTILE[3:5], "exclude": HOSTILE[:3]},
        {"k": 3, "theta": -1, "method": "greedy-l+", "m": 2, "prepare": {"compare": "levels"}},
        {"k": 3, "theta": 0, "absolute": True, "prepare": {"remove_common_mode": "true"}},
    ],
)
def test_the_python_and_the_command_find_the_same_members(named, capsys, view):
    members = named.members(**view)
    assert len(members) == view["k"]
    assert run_python(named.export("view.py", **view))["found"].ids == members
    assert run_commands(named.export("view.sh", **view), capsys)[0]["ids"] == members


def test_a_later_group_is_reproduced(client, capsys):
    view = {"k": 10, "theta": 0.9, "group": 1}
    members = client.members(**view)
    assert not set(members) & set(client.members(k=10, theta=0.9))
    assert run_python(client.export("view.py", **view))["found"].ids == members
    assert run_commands(client.export("view.sh", **view), capsys)[0]["groups"][1]["ids"] == members


@pytest.mark.parametrize("tab", ["groups", "network"])
def test_the_report_holds_names_as_text(named, tab):
    report = named.export("report.html", tab=tab, k=8, theta=0, include=HOSTILE[:2])
    assert "&lt;img src=x onerror=alert(1)&gt;" in report
    assert not any(name in report for name in HOSTILE[:2])


def test_the_members_csv_keeps_ids_and_runs_no_formula(named):
    text = named.export("members.csv", k=8, theta=0)
    ids = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)["id"].tolist()
    assert ids == [f"'{name}" if name[0] in "=-" else name for name in HOSTILE]


def test_headers_and_metadata_are_inert_too_and_numbers_stay_numbers():
    frame = pd.DataFrame(
        {
            "@sum": [" =1+1", "a;=1", "-12"],
            "kind": pd.Categorical(["+x", "y", "y"]),
            "n": [-1.5, 2, 3],
        }
    )
    assert csv_text(frame).splitlines() == [
        '"\'@sum","kind","n"',
        '"\' =1+1","\'+x",-1.5',
        '"a;\'=1","y",2.0',
        '"-12","y",3.0',
    ]
