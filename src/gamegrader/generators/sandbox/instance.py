"""A fresh copy of the guest. wasmtime is imported here as it is needed, since some platforms lack it."""

import atexit
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from gamegrader.generators.sandbox.cache import ensure_guest

if TYPE_CHECKING:
    from wasmtime.component import Component, Linker

MEMORY_BYTES = 256 * 2**20


class Trapped(Exception):
    """A call ended abnormally, and the instance is of no more use."""

    def __init__(self, cause: str, is_out_of_fuel: bool) -> None:
        self.cause, self.is_out_of_fuel = cause, is_out_of_fuel


class Instance:
    def __init__(self) -> None:
        linker, component = load_guest()
        from wasmtime import Store

        self._store = Store(linker.engine)
        self._store.set_limits(memory_size=MEMORY_BYTES)
        self._store.set_fuel(2**32)
        self._instance = linker.instantiate(self._store, component)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def call(self, name: str, *arguments: str, fuel: int) -> tuple[Any, int]:
        """The result, and the fuel used: about one unit an instruction."""
        from wasmtime import WasmtimeError

        function = self._instance.get_func(self._store, name)
        assert function
        self._store.set_fuel(fuel)
        try:
            result = function(self._store, *arguments)
        except WasmtimeError as error:
            raise Trapped(str(error), not self._store.get_fuel()) from None
        return result, fuel - self._store.get_fuel()


@cache
def load_guest() -> tuple["Linker", "Component"]:
    """Load the guest, building it if need be. The linker is empty, so the guest can call nothing outside."""
    path = ensure_guest()
    from wasmtime.component import Component, Linker

    from gamegrader.generators.sandbox.engine import new_engine

    engine = new_engine()
    # Later than this, wasmtime cannot free them without complaining.
    atexit.register(load_guest.cache_clear)
    return Linker(engine), Component.deserialize_file(engine, str(path))
