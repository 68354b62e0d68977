import os
from pathlib import Path

import pytest


def real_data(relative):
    """A path in the folder of real test data, which is not part of the project."""
    root = os.environ.get("EVALSITE_TEST_DATA")
    if not root or not (Path(root) / relative).exists():
        pytest.skip("real test data is absent: set EVALSITE_TEST_DATA")
    return Path(root) / relative
