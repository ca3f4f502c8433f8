import os
from pathlib import Path

import pytest

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets that docs/data.md describes."""
    folder = Path(os.environ.get("GAIT_PD_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public data sets: set GAIT_PD_DATA")
    return folder
