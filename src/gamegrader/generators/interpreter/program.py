"""A program that is known to be in the subset, and what comes of running it on one input."""

import ast
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from typing import Any

from gamegrader.generators.interpreter import assignment, control, definitions, expressions
from gamegrader.generators.interpreter.functions import BUILTINS
from gamegrader.generators.interpreter.meter import Meter, too_deep
from gamegrader.generators.interpreter.scopes import Scope
from gamegrader.generators.interpreter.source import parse
from gamegrader.generators.interpreter.translation import Code, Translation
from gamegrader.generators.interpreter.values import show
from gamegrader.generators.notation.typed import Unreadable
from gamegrader.solvers import OverBudget

_RULES = expressions.RULES | assignment.RULES | definitions.RULES | control.RULES
_ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    NameError,
    RuntimeError,
    StopIteration,
    TypeError,
    ValueError,
)
_PYTHON_NAMES = {"Fraction": "float", "Function": "function", "Lazy": "iterator"}


@dataclass(frozen=True)
class Returned:
    value: Any
    shown: str
    steps: int


@dataclass(frozen=True)
class Raised:
    error: str
    message: str
    line: str


@dataclass(frozen=True)
class Stopped:
    """The run was given up, which says nothing about whether the program is right."""

    reason: str


Result = Returned | Raised | Stopped


class Program:
    """Building one runs nothing, and raises `Unreadable` if the source is outside the subset."""

    def __init__(self, source: str) -> None:
        tree = parse(source)
        module = Scope.of(None, tree.body, BUILTINS)
        if "global" in source:
            module.names.update(*(node.names for node in ast.walk(tree) if isinstance(node, ast.Global)))
        self._to = Translation(source, _RULES, Meter(), {}, module, module)
        self._define = self._to.block(tree.body)
        self._prepared: dict[str, Code] = {}
        self._running = Lock()

    def prepare(self, expression: str) -> Code:
        """Check that an expression, such as a call of one of the functions, is in the subset."""
        if expression not in self._prepared:
            match _parse_once(expression).body:
                case [ast.Expr(value)]:
                    self._prepared[expression] = replace(self._to, source=expression).code(value)
                case _:
                    raise Unreadable("This is not one expression.")
        return self._prepared[expression]

    def run(self, expression: str, steps: int) -> Result:
        """Evaluate an expression. Every run starts afresh, so that one cannot affect the next."""
        evaluate, meter, variables = self.prepare(expression), self._to.meter, self._to.globals
        with self._running:
            meter.reset(steps)
            variables.update(BUILTINS)
            try:
                return self._result(evaluate)
            except OverBudget as reason:
                return Stopped(str(reason))
            finally:
                variables.clear()
                meter.reset(0)

    def _result(self, evaluate: Code) -> Result:
        meter, variables = self._to.meter, self._to.globals
        try:
            self._define(variables)
            meter.weigh(value := evaluate(variables))
        except RecursionError:
            # The meter only estimates our frames, and cannot know how many the caller has used.
            raise too_deep() from None
        except _ERRORS as error:
            message = show(error.args[0]) if isinstance(error, KeyError) else str(error)
            message = re.sub(r"\w+", lambda name: _PYTHON_NAMES.get(name[0], name[0]), message)
            line = self._to.source.split("\n")[meter.line - 1].strip() if meter.line else ""
            return Raised(type(error).__name__, message, line)
        return Returned(value, show(value), meter.steps - meter.left)


_parse_once = lru_cache(maxsize=256)(parse)
load = lru_cache(maxsize=32)(Program)
"""An answer is read before it is marked, and a key is read with every answer."""
