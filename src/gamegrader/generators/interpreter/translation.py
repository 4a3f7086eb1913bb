"""The state of turning one syntax tree into closures, which run several times faster than walking it."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from gamegrader.generators.interpreter.meter import Meter
from gamegrader.generators.interpreter.scopes import PARENT, Frame, Scope
from gamegrader.generators.interpreter.source import place
from gamegrader.generators.notation.typed import Unreadable

Code = Callable[[Frame], Any]
"""An expression gives its value. A statement gives None to go on, or else why it stopped."""

MAX_NESTING = 50


@dataclass
class Translation:
    source: str
    rules: Mapping[type[ast.AST], Callable[["Translation", Any], Code]]
    meter: Meter
    globals: Frame
    module: Scope
    scope: Scope
    price: int = 0
    """The steps for one pass through what has been translated, leaving out the blocks inside it."""
    frames: int = 0
    """How many closures are running, in the present function, when this node runs."""
    nesting: int = 0
    in_loop: bool = False

    def code(self, node: ast.AST) -> Code:
        if type(node) not in self.rules:
            raise self.refusal(node, "This syntax is not allowed here.")
        if self.nesting >= MAX_NESTING:
            raise self.refusal(node, "The code is nested too deeply.")
        self.price, self.frames, self.nesting = self.price + 1, self.frames + 1, self.nesting + 1
        code = self.rules[type(node)](self, node)
        self.frames, self.nesting = self.frames - 1, self.nesting - 1
        return code

    def block(self, body: Sequence[ast.stmt], price: int = 1) -> Code:
        """A block pays for all its statements as it starts."""
        meter, outer_price, self.price = self.meter, self.price, price
        self.frames += 1
        statements = [(node.lineno, self.code(node)) for node in body]
        self.frames -= 1
        price, self.price = self.price, outer_price

        def run(frame: Frame) -> Any:
            meter.spend(price)
            for line, statement in statements:
                try:
                    if (stop := statement(frame)) is not None:
                        return stop
                except Exception:
                    meter.line = meter.line or line
                    raise
            return None

        return run

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer = self.scope, self.frames, self.in_loop
        self.scope, self.frames, self.in_loop = scope, self.frames + 2 if scope.is_comprehension else 0, False
        yield
        self.scope, self.frames, self.in_loop = outer

    def defines(self, name: str) -> bool:
        return self.scope.hops(name) is not None or name in self.module.names

    def holder(self, node: ast.AST, name: str) -> Callable[[Frame], Frame] | None:
        """How to find the frame that holds a variable, or None if it is the present one."""
        if not self.defines(name):
            raise self.refusal(node, f"“{name[:40]}” is not defined here, nor one of the functions allowed.")
        hops, module_frame = self.scope.hops(name), self.globals
        if hops is None:
            return lambda _: module_frame

        def climb(frame: Frame) -> Frame:
            for _ in range(hops):
                frame = frame[PARENT]
            return frame

        return None if hops == 0 else (lambda frame: frame[PARENT]) if hops == 1 else climb

    def refusal(self, node: ast.AST, reason: str) -> Unreadable:
        return Unreadable(reason, place(self.source, node))
