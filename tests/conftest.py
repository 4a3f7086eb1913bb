import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_real_installation():
    """Whatever the developer's shell names, no test may touch it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("GAMEGRADER_") and not name.startswith("GAMEGRADER_TEST_"):
                patch.delenv(name)
        yield
