"""Builds the guest into a cache folder. It is a process of its own, which `cache` starts."""

import os
import shutil
import sys
from pathlib import Path

import componentize_py
from filelock import FileLock
from wasmtime import wat2wasm
from wasmtime.component import Component

from gamegrader.generators.sandbox import cache
from gamegrader.generators.sandbox.engine import new_engine


def build(folder: Path) -> None:
    """One process builds while the others wait. The guest appears whole, or not at all."""
    with FileLock(folder / "lock"):
        if cache.intact_guest(folder):
            return
        scratch = folder / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        # componentize-py unpacks Python into a temporary folder, which a killed build would leave behind.
        os.environ["TMPDIR"] = str(scratch)
        compiled = Component.from_file(new_engine(compiles=True), _componentize(scratch)).serialize()
        (written := scratch / "compiled").write_bytes(compiled)
        written.replace(folder / cache.name_for(written))
        shutil.rmtree(scratch)


def _componentize(scratch: Path) -> Path:
    sources, output = scratch / "sources", scratch / "guest.wasm"
    shutil.copytree(cache.GUEST, sources / "guest", ignore=shutil.ignore_patterns("__pycache__"))
    (sources / "hash_seed.abi3.so").write_bytes(wat2wasm((cache.GUEST / "hash_seed.wat").read_bytes()))
    componentize_py.componentize(
        wit_path=[cache.GUEST / "world.wit"],
        worlds=[],
        features=[],
        all_features=False,
        world_module=None,
        python_path=[str(sources)],
        module_worlds=[],
        app_name="guest.main",
        output_path=output,
        stub_wasi=True,
        import_interface_names=[],
        export_interface_names=[],
        full_names=False,
        intersect_world=None,
    )
    return output


if __name__ == "__main__":
    build(Path(sys.argv[1]))
