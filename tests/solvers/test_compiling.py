import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gamegrader

KERNELS = """
from gamegrader.solvers.compiling import compiled, kernel
from sample.step import step

@kernel
def entry(number):
    return step(number)
"""
STEP = """
from gamegrader.solvers.compiling import count, kernel

@kernel
def step(number):
    return count(number) + {}
"""
RUN = """
from sample.entry import compiled, entry
fast = compiled(entry)
print(fast(7), "loaded" if fast.stats.cache_hits else "compiled")
"""


def run(code, folder, **settings):
    usual = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    path = os.pathsep.join([str(folder), str(Path(gamegrader.__file__).parent.parent)])
    settings = usual | {"PYTHONPATH": path} | {name: str(value) for name, value in settings.items()}
    return subprocess.run(
        [sys.executable, "-c", code], env=settings, capture_output=True, text=True, check=True
    )


@pytest.fixture
def installed(tmp_path):
    """A file in the place of `__pycache__` makes the package unwritable, even for root."""
    pytest.importorskip("numba")
    package = tmp_path / "site/sample"
    package.mkdir(parents=True)
    files = {"__init__.py": "", "__pycache__": "", "entry.py": KERNELS, "step.py": STEP.format(1)}
    for name, text in files.items():
        (package / name).write_text(text)
    return package


def test_kernels_of_a_read_only_package_are_cached_until_any_of_them_changes(installed, tmp_path):
    def result():
        return run(RUN, installed.parent, XDG_CACHE_HOME=tmp_path / "cache").stdout

    assert [result(), result()] == ["4 compiled\n", "4 loaded\n"]
    (installed / "step.py").write_text(STEP.format(2))
    assert result() == "5 compiled\n"


def test_without_a_home_the_cache_is_beside_the_data_and_without_that_there_is_a_warning(installed, tmp_path):
    nowhere = installed / "__pycache__"
    run(RUN, installed.parent, XDG_CACHE_HOME=nowhere, GAMEGRADER_HOME=tmp_path / "data")
    assert list((tmp_path / "data").rglob("*.nbc"))
    shutil.rmtree(tmp_path / "data")
    done = run(RUN, installed.parent, XDG_CACHE_HOME=nowhere)
    assert done.stdout == "4 compiled\n" and "Set NUMBA_CACHE_DIR" in done.stderr


def test_only_a_search_loads_numba(tmp_path):
    code = """
import sys
from gamegrader.generators.marking import mark, read
from gamegrader.generators.registry import generate, problem_type
nim = problem_type("nim.winning-moves")
mark(generate(nim, nim.Options(), "1"), "moves", {"moves": "none"})
board = problem_type("hex.winning-moves")(size=7)
board.statement(), read(board, "moves", "a1")
print({"numba", "numpy"} & set(sys.modules))
"""
    assert run(code, tmp_path).stdout == "set()\n"
