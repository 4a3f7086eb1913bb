"""The guest's entry points. All that this module does as it is imported is part of the built snapshot."""

import gc
import io
import json
import marshal
from importlib import import_module
from typing import ClassVar

from . import isolation, modules, watching
from .execution import PROGRAM, Execution


class WitWorld:
    """Each call makes a new one. `load`, `run` and `report` are apart so that the host can meter each."""

    execution: ClassVar[Execution]

    def compile(self, source: str) -> str:
        isolation.cut_off(io.BytesIO())
        try:
            return json.dumps({"code": marshal.dumps(compile(source, PROGRAM, "exec")).hex()})
        except SyntaxError as error:
            return json.dumps({"error": error.msg, "line": error.lineno, "column": error.offset})

    def load(self, request: str) -> None:
        WitWorld.execution = Execution(*json.loads(request))

    def run(self) -> bool:
        return self.execution.run()

    def call(self, request: str) -> bool:
        return self.execution.call(*json.loads(request))

    def profile(self, request: str) -> int:
        function, arguments, lines = json.loads(request)
        execution = self.execution
        return watching.busiest_line(
            lambda: execution.run() and execution.call(function, arguments), PROGRAM, lines
        )

    def report(self) -> str:
        return self.execution.report()


def _fill_holes() -> list[bytes]:
    """A page is copied when a test first writes to it. With no holes in the heap, a test writes to few."""
    filling = [bytes(2**22)]
    for size in (2**12, 2**9, 2**6, 2):
        while id(block := bytes(size)) < id(filling[0]):
            filling.append(block)
    return filling


isolation.stop_clock()
for module in (*modules.OFFERED, *modules.INTERNAL):
    import_module(module)
isolation.fix_seed()
# Otherwise a collection would visit all of the snapshot, at the program's expense.
gc.collect()
gc.freeze()
_FILLING = _fill_holes()
