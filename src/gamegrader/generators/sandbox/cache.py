"""Where the compiled guest is kept, so that a machine builds it once."""

import atexit
import logging
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zlib
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from gamegrader.solvers import OverBudget

log = logging.getLogger(__name__)

GUEST = Path(__file__).with_name("guest")


class NoSandbox(OverBudget):
    """This machine cannot run code, which says nothing about an answer."""


def ensure_guest() -> Path:
    return cached_guest() or _build()


def cached_guest() -> Path | None:
    return next(filter(None, map(intact_guest, _folders())), None)


def intact_guest(folder: Path) -> Path | None:
    """The guest in this folder, if its checksum is right: damaged machine code must never be loaded."""
    with suppress(OSError):
        return next((path for path in sorted(folder.glob("*.cwasm")) if path.name == name_for(path)), None)
    return None


def name_for(compiled: Path) -> str:
    """The name that a compiled guest has, which is its checksum."""
    checksum = 0
    with compiled.open("rb") as file:
        for block in iter(partial(file.read, 2**20), b""):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}.cwasm"


def _build() -> Path:
    folder = next(filter(_can_write, _folders()), None) or _private_folder()
    log.warning("Building the sandbox for code questions. This takes about half a minute, once.")
    command = [sys.executable, "-P", "-m", f"{__package__}.building", str(folder)]
    # In a session of its own it outlives a worker that is ended for its time, so the next try finds it built.
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True)
    if built := intact_guest(folder):
        return built
    log.error("The sandbox could not be built: %s", done.stderr[-2_000:].decode(errors="replace"))
    raise NoSandbox("the sandbox that runs code could not be built; the log has the cause")


def _folders() -> list[Path]:
    roots = (
        os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"),  # noqa: PTH111
        os.path.expanduser(os.environ.get("GAMEGRADER_HOME") or "~/.gamegrader"),  # noqa: PTH111
    )
    return [Path(root, "gamegrader-sandbox", _recipe()) for root in roots]


@cache
def _recipe() -> str:
    """A digest of all that goes into a build, so that an upgrade never finds a stale one."""
    try:
        tools = [version("wasmtime"), version("componentize-py"), sys.platform, platform.machine()]
    except PackageNotFoundError as error:
        raise NoSandbox(f"code cannot be run on this machine, where {error.name} is not installed") from None
    sources = [*sorted(GUEST.glob("*.*")), GUEST.with_name("engine.py"), GUEST.with_name("building.py")]
    return sha256(b"".join([repr(tools).encode(), *map(Path.read_bytes, sources)])).hexdigest()[:16]


def _can_write(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


@cache
def _private_folder() -> Path:
    """A temporary folder for this process alone: in a shared one, another user could plant machine code."""
    log.warning("Every process will build its own sandbox. Set XDG_CACHE_HOME to a folder that it can write.")
    folder = tempfile.mkdtemp(prefix="gamegrader-sandbox-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
