"""Builds the guest into a cache folder. It is a process of its own, which `cache` starts."""

import os
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile, ZipInfo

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
        for damaged in folder.glob("*.cwasm"):
            damaged.unlink()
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
    (sources / "guest").mkdir(parents=True)
    for module in cache.GUEST.glob("*.py"):
        shutil.copyfile(module, sources / "guest" / module.name)
    (sources / "environment.abi3.so").write_bytes(wat2wasm((cache.GUEST / "environment.wat").read_bytes()))
    with ZipFile(sources / "startup.zip", "w") as archive:
        archive.writestr(ZipInfo("encodings.py"), (cache.GUEST / "startup.py").read_bytes())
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
