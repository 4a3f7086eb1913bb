import gc
import os

import pytest
from hypothesis import settings

from gamegrader.grader.support.garbage_collection import collect_seldom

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


def pytest_collection_finish():
    """As in the service. Otherwise Python keeps searching thousands of collected tests for cycles."""
    collect_seldom()
    gc.freeze()


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests often wait for a browser, a server or a lease."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(config, items):
    """The everyday run leaves out what is slow, the browser and the scaled mode, unless a file is named."""
    if os.environ.get("GAMEGRADER_TEST_EVERYTHING") or config.args_source == config.ArgsSource.ARGS:
        return
    for item in items:
        if item.get_closest_marker("slow") or "browser" in item.fixturenames or "scaled" in item.name:
            item.add_marker(pytest.mark.skip(reason="set GAMEGRADER_TEST_EVERYTHING=1, or name the file"))
