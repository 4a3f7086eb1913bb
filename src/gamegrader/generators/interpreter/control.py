"""The statements that decide what runs next. One that returns gives its value in a tuple of one."""

import ast
from collections.abc import Callable
from typing import Any

from gamegrader.generators.interpreter.assignment import target
from gamegrader.generators.interpreter.functions import MODULES
from gamegrader.generators.interpreter.scopes import Frame
from gamegrader.generators.interpreter.translation import Code, Translation
from gamegrader.generators.interpreter.values import iterate

BREAK, CONTINUE = object(), object()


def nothing(_: Frame) -> None:
    return None


def expression(to: Translation, node: ast.Expr) -> Code:
    value = to.code(node.value)

    def run(frame: Frame) -> None:
        value(frame)

    return run


def branch(to: Translation, node: ast.If) -> Code:
    test, body = to.code(node.test), to.block(node.body)
    otherwise = to.block(node.orelse) if node.orelse else nothing
    return lambda frame: body(frame) if test(frame) else otherwise(frame)


def while_loop(to: Translation, node: ast.While) -> Code:
    price_before, test = to.price, to.code(node.test)
    body, otherwise = _loop_body(to, node, to.price - price_before), to.block(node.orelse)

    def run(frame: Frame) -> Any:
        while test(frame):
            if (stop := body(frame)) is not None and stop is not CONTINUE:
                return None if stop is BREAK else stop
        return otherwise(frame)

    return run


def for_loop(to: Translation, node: ast.For) -> Code:
    meter, values = to.meter, to.code(node.iter)
    price_before, store = to.price, target(to, node.target)
    body, otherwise = _loop_body(to, node, to.price - price_before), to.block(node.orelse)

    def run(frame: Frame) -> Any:
        for value in iterate(meter, values(frame)):
            store(frame, value)
            if (stop := body(frame)) is not None and stop is not CONTINUE:
                return None if stop is BREAK else stop
        return otherwise(frame)

    return run


def _loop_body(to: Translation, node: ast.While | ast.For, price_of_heading: int) -> Code:
    was_in_loop, to.in_loop = to.in_loop, True
    body = to.block(node.body, price_of_heading)
    to.in_loop = was_in_loop
    return body


def jump(to: Translation, node: ast.Break | ast.Continue) -> Code:
    if not to.in_loop:
        raise to.refusal(node, "This is not inside a loop.")
    stop = BREAK if isinstance(node, ast.Break) else CONTINUE
    return lambda _: stop


def returning(to: Translation, node: ast.Return) -> Code:
    if to.scope is to.module:
        raise to.refusal(node, "This is not inside a function.")
    value = to.code(node.value) if node.value else nothing
    return lambda frame: (value(frame),)


def assertion(to: Translation, node: ast.Assert) -> Code:
    test = to.code(node.test)

    def run(frame: Frame) -> None:
        if not test(frame):
            raise AssertionError("the assertion is false")

    return run


def sharing(to: Translation, node: ast.Nonlocal) -> Code:
    for name in node.names:
        if not to.scope.hops(name):
            raise to.refusal(node, f"“{name[:40]}” is not a variable of an enclosing function.")
    return nothing


def importing(to: Translation, node: ast.Import | ast.ImportFrom) -> Code:
    allowed = MODULES.get(node.module or "", ()) if isinstance(node, ast.ImportFrom) else MODULES
    if any(alias.asname or alias.name not in allowed for alias in node.names):
        raise to.refusal(node, "This cannot be imported. The functions allowed need no import.")
    return nothing


RULES: dict[type[ast.AST], Callable[[Translation, Any], Code]] = {
    ast.Expr: expression,
    ast.If: branch,
    ast.While: while_loop,
    ast.For: for_loop,
    ast.Break: jump,
    ast.Continue: jump,
    ast.Return: returning,
    ast.Assert: assertion,
    ast.Pass: lambda *_: nothing,
    ast.Global: lambda *_: nothing,
    ast.Nonlocal: sharing,
    ast.Import: importing,
    ast.ImportFrom: importing,
}
