import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from corrset.cli.main import main
from tests.search.samples import noise, planted

RUN = "import sys; from corrset.cli.main import main; sys.exit(main(sys.argv[1:], print))"


@pytest.fixture
def corrset(tmp_path, capsys, monkeypatch):
    rows = planted(0)
    rows[20] = 1
    np.save(tmp_path / "rows.npy", rows)
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(line.split(), print), *capsys.readouterr())


def test_find_prints_json_that_reproduces_itself(corrset):
    status, out, err = corrset("find rows.npy -k 9 --exclude 3 --json")
    result = json.loads(out)
    assert status == 0
    assert result["members"] == [0, 1, 2, 4, 5, 6, 7, 8, 9]
    assert result["ids"] == [str(member) for member in result["members"]]
    assert result["proven"]
    assert result["min_correlation"] == pytest.approx(
        np.corrcoef(planted(0)[result["members"]]).min()
    )
    assert {"k": 9, "theta": 0.8, "exclude": ["3"], "files": ["rows.npy"]}.items() <= result[
        "settings"
    ].items()
    assert "left out as constant: 1 (20)" in err


def test_find_says_when_nothing_reaches_theta(corrset):
    assert corrset("find rows.npy --theta 0.999")[1].startswith("No pair reaches θ = 0.999")
    result = json.loads(corrset("find rows.npy --theta 0.999 --json")[1])
    assert (result["ids"], result["min_correlation"]) == ([], None)


def test_find_with_a_greedy_method_and_the_chance_level(corrset):
    out = corrset("find rows.npy -k 10 --method Greedy-M --chance")[1]
    assert "greedy-m, not proven" in out
    assert "Beyond chance" in out


def test_frontier_and_groups(corrset):
    frontier = json.loads(corrset("frontier rows.npy --k-max 12 --json")[1])
    assert frontier["k"] == list(range(2, 13))
    assert frontier["natural_sizes"] == [10]
    assert "Natural sizes: 10" in corrset("frontier rows.npy --k-max 12")[1]
    groups = json.loads(corrset("groups rows.npy -k 5 --theta 0.8 --json")[1])
    assert [group["family_size"] for group in groups["groups"]] == [10]
    assert "Series in no group: 289" in corrset("groups rows.npy -k 5 --theta 0.8")[1]


@pytest.mark.parametrize(
    "line", ["rows.npy -k 1", "rows.npy --theta 2", "rows.npy -m 0", "gone.npy"]
)
def test_bad_input_exits_with_one_message(corrset, line):
    status, out, err = corrset(f"find {line}")
    assert (status, out) == (2, "")
    assert len(err.splitlines()) == 1


def test_help_imports_no_numerical_library():
    code = "import sys, app; from corrset.cli.main import build_parser; build_parser(print)"
    check = "; assert not {'numpy', 'pandas', 'dash'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code + check], check=True)


def test_ctrl_c_stops_a_long_proof(tmp_path):
    np.save(tmp_path / "noise.npy", noise(0, 1500, 40))
    arguments = ["find", tmp_path / "noise.npy", "--theta", "-1", "--time-limit", "3000"]
    interruptible = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    command = [sys.executable, "-c", interruptible + RUN, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(line.startswith("So far") for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_an_ascii_terminal_gets_its_answer(tmp_path):
    np.savez(tmp_path / "rows.npz", X=planted(0, 3, size=2), id=["Küche", "Bad", "Flur"])
    command = [sys.executable, "-c", RUN, "find", tmp_path / "rows.npz"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"K\\xfcche" in subprocess.check_output(command, env=ascii_only)
    result = json.loads(subprocess.check_output([*command, "--json"], env=ascii_only))
    assert result["ids"] == ["Küche", "Bad"]
