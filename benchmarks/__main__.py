"""Run the named suites, or all of them: `python -m benchmarks [SUITE...]`."""

import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.measure import SHARED

FOLDER = Path(__file__).parent
SUITES = sorted(path.stem for path in FOLDER.glob("*.py") if "\ndef run()" in path.read_text())

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
suites = parser.parse_args().suites or SUITES
if unknown := set(suites) - set(SUITES):
    parser.error(f"no suite is called {unknown.pop()}; choose from {', '.join(SUITES)}")
if not SHARED.is_dir():
    parser.error("the benchmarks need the real data in ../shared; docs/benchmarks.md lists it")

if len(suites) == 1:
    print(f"\n# {suites[0]}: {os.cpu_count()} cores, Python {platform.python_version()}")
    import_module(f"benchmarks.{suites[0]}").run()
else:
    # A process each, so that no suite inherits another's memory or thread pools.
    for suite in suites:
        subprocess.run([sys.executable, "-m", "benchmarks", suite], check=True)
