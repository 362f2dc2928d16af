"""The wheel, installed away from the checkout, beside the dependencies that are here already."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
import requests

from tests.browser.driver import serving

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("assets", "callbacks", "corrset", "layouts")
FILES = ("app.py", "pyproject.toml", "README.md", "requirements.txt")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in FILES:
        shutil.copy(ROOT / file, source)
    build = ["wheel", "--quiet", "--no-deps", "--no-build-isolation", "--no-index", "."]
    subprocess.run([sys.executable, "-m", "pip", *build], cwd=source, check=True)
    return next(source.glob("*.whl"))


@pytest.fixture(scope="module")
def program(wheel, tmp_path_factory):
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    install = ["--python", home / "bin/python", "install", "--quiet", "--no-deps", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # A path file brings in the dependencies, but not the editable install among them.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin/corrset"


def test_the_wheel_holds_every_source_file_under_two_names(wheel):
    sources = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.*")]
    names = [p.relative_to(ROOT).as_posix() for p in sources if "__pycache__" not in p.parts]
    expected = {n if n.startswith("corrset/") else f"corrset_app/{n}" for n in [*names, "app.py"]}
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name
    } == expected


def test_the_installed_commands_run(program, tmp_path):
    def output(line):
        return json.loads(subprocess.check_output([program, *line.split()], cwd=tmp_path))

    assert output("find --example stars -k 20 --json")["proven"]
    assert output("precision --example plant --json")["converged"]


def test_the_installed_dashboard_serves_its_assets(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serving(program=[program, "serve"]) as link:
        page = requests.get(link, timeout=60).text
    assert all(file.relative_to(ROOT).as_posix() in page for file in ROOT.glob("assets/*/*"))
