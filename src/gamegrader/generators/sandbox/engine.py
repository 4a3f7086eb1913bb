"""The WebAssembly engine. Compiled code loads only into an engine with the settings that compiled it."""

import platform
import sys

from wasmtime import Config, Engine

# It comes out of the calling thread's stack, which is small on Windows. wasmtime allows 2 MB at most.
STACK_BYTES = 2**20 if sys.platform == "win32" else 2**21

_PROCESSORS = {"AMD64": "x86_64", "arm64": "aarch64"}
_SYSTEMS = {"linux": "unknown-linux-gnu", "darwin": "apple-darwin", "win32": "pc-windows-msvc"}


def new_engine(compiles: bool = False) -> Engine:
    config = Config()
    config.consume_fuel = True
    config.max_wasm_stack = STACK_BYTES
    # Its pool of threads would not survive a fork.
    config.parallel_compilation = compiles
    if compiles:
        # A named target uses none of this processor's extras, so an image or a shared home works on any.
        config.target = f"{_PROCESSORS.get(platform.machine(), platform.machine())}-{_SYSTEMS[sys.platform]}"
    return Engine(config)
