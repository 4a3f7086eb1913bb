"""Giving values to variables and to the items of collections."""

import ast
from collections.abc import Callable
from itertools import islice
from typing import Any

from gamegrader.generators.interpreter.access import delete_item, get_item, set_item
from gamegrader.generators.interpreter.arithmetic import augmented
from gamegrader.generators.interpreter.expressions import OPERATORS, index_of
from gamegrader.generators.interpreter.scopes import Frame
from gamegrader.generators.interpreter.translation import Code, Translation
from gamegrader.generators.interpreter.values import iterate, listed

Store = Callable[[Frame, Any], None]


def target(to: Translation, node: ast.expr) -> Store:
    to.price += 1
    match node:
        case ast.Name():
            return variable(to, node, node.id)
        case ast.Subscript():
            meter, collection, index = to.meter, to.code(node.value), index_of(to, node)
            return lambda frame, value: set_item(meter, collection(frame), index(frame), value)
        case ast.Tuple() | ast.List():
            return _unpacking(to, node)
    raise to.refusal(node, "This cannot be assigned to.")


def variable(to: Translation, node: ast.AST, name: str) -> Store:
    holder = to.holder(node, name)

    def store(frame: Frame, value: Any) -> None:
        (holder(frame) if holder else frame)[name] = value

    return store


def _unpacking(to: Translation, node: ast.Tuple | ast.List) -> Store:
    stars = [index for index, one in enumerate(node.elts) if isinstance(one, ast.Starred)]
    if len(stars) > 1:
        raise to.refusal(node.elts[stars[1]], "Only one target may have a *.")
    stores = [target(to, one.value if isinstance(one, ast.Starred) else one) for one in node.elts]
    meter, count = to.meter, len(stores)

    def unpack(frame: Frame, value: Any) -> None:
        if stars:
            values = listed(meter, value)
            if (spare := len(values) - count + 1) >= 0:
                rest = slice(stars[0], stars[0] + spare)
                values[rest] = [values[rest]]
        else:
            values = [
                *(value[: count + 1] if type(value) is tuple else islice(iterate(meter, value), count + 1))
            ]
        if len(values) != count:
            raise ValueError(f"{'too many' if len(values) > count else 'not enough'} values to unpack")
        for index, store in enumerate(stores):
            store(frame, values[index])

    return unpack


def assignment(to: Translation, node: ast.Assign) -> Code:
    value, stores = to.code(node.value), [target(to, one) for one in node.targets]

    def assign(frame: Frame) -> None:
        assigned = value(frame)
        for store in stores:
            store(frame, assigned)

    return assign


def annotated_assignment(to: Translation, node: ast.AnnAssign) -> Code:
    return assignment(to, ast.Assign([node.target], node.value)) if node.value else lambda _: None


def augmented_assignment(to: Translation, node: ast.AugAssign) -> Code:
    if type(node.op) not in OPERATORS:
        raise to.refusal(node, "The operator @ is not allowed.")
    meter, apply, value = to.meter, OPERATORS[type(node.op)], to.code(node.value)
    if not isinstance(node.target, ast.Subscript):
        store, load = target(to, node.target), to.code(node.target)
        return lambda frame: store(frame, augmented(meter, apply, load(frame), value(frame)))
    collection, index = to.code(node.target.value), index_of(to, node.target)

    def update(frame: Frame) -> None:
        whole, at = collection(frame), index(frame)
        set_item(meter, whole, at, augmented(meter, apply, get_item(meter, whole, at), value(frame)))

    return update


def walrus(to: Translation, node: ast.NamedExpr) -> Code:
    if to.scope.is_comprehension and node.target.id in to.scope.names:
        raise to.refusal(node, "A comprehension's own variable cannot be assigned with :=.")
    value, store = to.code(node.value), target(to, node.target)

    def assign(frame: Frame) -> Any:
        store(frame, assigned := value(frame))
        return assigned

    return assign


def deletion(to: Translation, node: ast.Delete) -> Code:
    meter, items = to.meter, []
    for one in node.targets:
        if not isinstance(one, ast.Subscript):
            raise to.refusal(one, "Only an item, such as a[i], may be deleted.")
        items.append((to.code(one.value), index_of(to, one)))

    def delete(frame: Frame) -> None:
        for collection, index in items:
            delete_item(meter, collection(frame), index(frame))

    return delete


RULES: dict[type[ast.AST], Callable[[Translation, Any], Code]] = {
    ast.Assign: assignment,
    ast.AnnAssign: annotated_assignment,
    ast.AugAssign: augmented_assignment,
    ast.NamedExpr: walrus,
    ast.Delete: deletion,
}
