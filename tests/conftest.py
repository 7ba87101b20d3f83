import os
from pathlib import Path

import pytest
from django.utils import translation
from hypothesis import settings

from tests.support.tools import lacking

os.environ.setdefault("OMP_NUM_THREADS", "1")  # tests run side by side
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Other people's real handwriting and sample files, which are read in place and never committed."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture(autouse=True)
def english():
    """A request in Arabic leaves its thread in Arabic."""
    translation.deactivate()


@pytest.fixture
def world(db):
    from tests.support.world import World

    return World()


@pytest.fixture(scope="session")
def torch():
    try:
        import onnx  # noqa: F401
        import sklearn  # noqa: F401
        import torch
    except ImportError:
        lacking("the train extra")
    return torch
