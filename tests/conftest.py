import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The threading layer of slim containers and macOS, which aborts on concurrent parallel kernels.
os.environ["NUMBA_THREADING_LAYER"] = "workqueue"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout, which may not be redistributed."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data in ../shared, which is not part of the project")
    return folder
