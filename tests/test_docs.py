"""The manual is run: its Python, its commands on the examples, its links and its tables."""

import re
import shlex
from pathlib import Path

import pytest

from corrset import limits
from corrset.cli.main import build_parser, main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("corrset ")]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") or commands(page)],
    ids=lambda p: p.name,
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A command runs if its input is an example or a file that the page made; any must parse."""
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})
    for command in commands(page):
        asked = build_parser(print).parse_args(command)
        has_input = all(Path(name).exists() for name in [*asked.files, asked.catalog or "."])
        if has_input and command[0] != "serve" and "--dask" not in command:
            assert main(command, print) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [p.name for p in PAGES[1:] if f"(docs/{p.name})" not in PAGES[0].read_text()] == []


def test_the_table_of_limits_is_the_code():
    rows = re.findall(
        r"^\| ([\d,]+) \| (.+?) \|", (ROOT / "docs/limits.md").read_text(), re.MULTILINE
    )
    table = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert sorted(rows) == sorted((f"{limit.maximum:,}", limit.counts) for limit in table)
