from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """Other people's real handwriting and sample files, which are read in place and never committed."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED
