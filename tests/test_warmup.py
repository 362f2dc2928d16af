import subprocess
import sys
from importlib import import_module
from pathlib import Path

from numba.core.dispatcher import Dispatcher

from corrset.warmup import compile_all

ROOT = Path(__file__).resolve().parents[1]


def cold_kernels():
    paths = [path for path in ROOT.glob("corrset/**/*.py") if b"\n@kernel" in path.read_bytes()]
    modules = [import_module(".".join(p.relative_to(ROOT).with_suffix("").parts)) for p in paths]
    members = [member for module in modules for member in vars(module).values()]
    kernels = [member for member in members if isinstance(member, Dispatcher)]
    # A kernel that is loaded from the disk brings along those that it calls.
    called = {name for kernel in kernels for name in kernel.py_func.__code__.co_names}
    return {kernel.__name__ for kernel in kernels if not kernel.signatures} - called


def test_warming_up_reaches_every_kernel_that_the_server_uses():
    # In a process of its own, because other tests warm kernels too.
    cold = subprocess.check_output([sys.executable, __file__], text=True).split()
    # This one watches large arrays that a Python caller holds.
    assert cold == ["_checksum"]


if __name__ == "__main__":
    compile_all()
    print(*cold_kernels())
