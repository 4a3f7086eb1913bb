"""A fresh copy of the guest. wasmtime is imported here as it is needed, since some platforms lack it."""

import atexit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from gamegrader.generators.sandbox.cache import ensure_guest

if TYPE_CHECKING:
    from wasmtime.component import Component, Linker

MEMORY_BYTES = 256 * 2**20

Call = Callable[..., tuple[Any, int]]


class Trapped(Exception):
    """A call ended abnormally, and the instance is of no more use."""

    def __init__(self, cause: str, is_out_of_fuel: bool) -> None:
        self.cause, self.is_out_of_fuel = cause, is_out_of_fuel


@contextmanager
def new_instance() -> Iterator[Call]:
    """A function that calls a fresh guest, and gives the result and the fuel (instructions) used."""
    linker, component = load_guest()
    from wasmtime import Store, WasmtimeError

    with Store(linker.engine) as store:
        store.set_limits(memory_size=MEMORY_BYTES)
        store.set_fuel(2**32)
        instance = linker.instantiate(store, component)

        def call(name: str, *arguments: str, fuel: int) -> tuple[Any, int]:
            function = instance.get_func(store, name)
            assert function
            store.set_fuel(fuel)
            try:
                return function(store, *arguments), fuel - store.get_fuel()
            except WasmtimeError as error:
                raise Trapped(str(error), not store.get_fuel()) from None

        yield call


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
