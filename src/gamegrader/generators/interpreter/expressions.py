"""Turns each expression into a closure that evaluates it. What has no case here is outside the subset."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from gamegrader.generators.interpreter.access import COMPARISONS, get_item
from gamegrader.generators.interpreter.arithmetic import Operator, binary, number
from gamegrader.generators.interpreter.functions import BUILTINS, MODULES, formatted, represented, text
from gamegrader.generators.interpreter.meter import MAX_BITS, MAX_STACK, Meter, too_deep
from gamegrader.generators.interpreter.methods import METHOD_NAMES, method
from gamegrader.generators.interpreter.scopes import Frame
from gamegrader.generators.interpreter.translation import Code, Translation
from gamegrader.generators.interpreter.values import as_function, listed

OPERATORS: dict[type[ast.operator], Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
_UNARY: dict[type[ast.unaryop], Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}
_INDEXED = frozenset([list, str, tuple])
_SMALL = 2**30
_FRAMES_TO_CALL = 1


def constant(to: Translation, node: ast.Constant) -> Code:
    value: Any = node.value
    if type(value) is float:
        value = number(to.meter, value)
    elif not (value is None or isinstance(value, int | str)):
        raise to.refusal(node, "This kind of value is not allowed.")
    elif isinstance(value, int) and value.bit_length() > MAX_BITS:
        raise to.refusal(node, "A number may have 1,000 digits at most.")
    return lambda _: value


def name(to: Translation, node: ast.Name) -> Code:
    variable, holder = node.id, to.holder(node, node.id)

    def load(frame: Frame) -> Any:
        try:
            return (holder(frame) if holder else frame)[variable]
        except KeyError:
            raise NameError(f"'{variable}' is used before it has a value") from None

    return load


def attribute(to: Translation, node: ast.Attribute) -> Code:
    member, owner = node.attr, node.value
    if isinstance(owner, ast.Name) and owner.id in MODULES and not to.defines(owner.id):
        if member not in MODULES[owner.id]:
            raise to.refusal(node, f"“{owner.id}.{member[:40]}” is not allowed.")
        return lambda _: BUILTINS[member]
    if member not in METHOD_NAMES:
        raise to.refusal(node, f"“.{member[:40]}” is not one of the methods allowed.")
    receiver = to.code(owner)
    to.price += 5
    return lambda frame: method(receiver(frame), member)


def binary_operation(to: Translation, node: ast.BinOp) -> Code:
    if type(node.op) not in OPERATORS:
        raise to.refusal(node, "The operator @ is not allowed.")
    meter, apply, left, right = to.meter, OPERATORS[type(node.op)], to.code(node.left), to.code(node.right)
    small = 0 if isinstance(node.op, ast.Div | ast.Pow | ast.LShift) else _SMALL

    def operate(frame: Frame) -> Any:
        a, b = left(frame), right(frame)
        if type(a) is int and type(b) is int and -small < a < small and -small < b < small:
            return apply(a, b)
        return binary(meter, apply, a, b)

    return operate


def unary_operation(to: Translation, node: ast.UnaryOp) -> Code:
    apply, operand = _UNARY[type(node.op)], to.code(node.operand)
    return lambda frame: apply(operand(frame))


def boolean_operation(to: Translation, node: ast.BoolOp) -> Code:
    operands, stops_if_false = [to.code(value) for value in node.values], isinstance(node.op, ast.And)

    def operate(frame: Frame) -> Any:
        for operand in operands:
            value = operand(frame)
            if (not value) is stops_if_false:
                break
        return value

    return operate


def comparison(to: Translation, node: ast.Compare) -> Code:
    meter, first = to.meter, to.code(node.left)
    links = [
        (COMPARISONS[type(op)], to.code(to_right))
        for op, to_right in zip(node.ops, node.comparators, strict=True)
    ]

    def compare(frame: Frame) -> bool:
        left = first(frame)
        for holds, operand in links:
            right = operand(frame)
            if not holds(meter, left, right):
                return False
            left = right
        return True

    return compare


def conditional(to: Translation, node: ast.IfExp) -> Code:
    test, body, otherwise = to.code(node.test), to.code(node.body), to.code(node.orelse)
    return lambda frame: body(frame) if test(frame) else otherwise(frame)


def subscript(to: Translation, node: ast.Subscript) -> Code:
    meter, collection, index = to.meter, to.code(node.value), index_of(to, node)

    def load(frame: Frame) -> Any:
        whole, at = collection(frame), index(frame)
        if type(at) is int and type(whole) in _INDEXED:
            return whole[at]
        return get_item(meter, whole, at)

    return load


def index_of(to: Translation, node: ast.Subscript) -> Code:
    """A slice is allowed only here, so no program holds one as a value."""
    if not isinstance(cut := node.slice, ast.Slice):
        return to.code(cut)
    lower, upper, step = (to.code(one or ast.Constant(None)) for one in (cut.lower, cut.upper, cut.step))
    return lambda frame: slice(lower(frame), upper(frame), step(frame))


def display(to: Translation, node: ast.List | ast.Tuple | ast.Set) -> Code:
    meter, elements = to.meter, _elements(to, node.elts)
    if isinstance(node, ast.Set):
        return lambda frame: set(map(meter.admit, elements(frame)))
    return elements if isinstance(node, ast.List) else lambda frame: tuple(elements(frame))


def dictionary(to: Translation, node: ast.Dict) -> Code:
    meter = to.meter
    entries = [
        (key and to.code(key), to.code(value)) for key, value in zip(node.keys, node.values, strict=True)
    ]

    def build(frame: Frame) -> dict[Any, Any]:
        built: dict[Any, Any] = {}
        for key, value in entries:
            more = {meter.admit(key(frame)): value(frame)} if key else {**value(frame)}
            meter.weigh(more.keys())
            built |= more
        return built

    return build


def function_call(to: Translation, node: ast.Call) -> Code:
    meter, function, positional = to.meter, to.code(node.func), _elements(to, node.args)
    keywords = {keyword.arg: to.code(keyword.value) for keyword in node.keywords if keyword.arg}
    if len(keywords) < len(node.keywords):
        raise to.refusal(node.keywords[-1], "Name each keyword argument once, without **.")
    frames = to.frames + _FRAMES_TO_CALL
    to.price += 4

    def evaluate(frame: Frame) -> Any:
        called, arguments = function(frame), positional(frame)
        named = {keyword: value(frame) for keyword, value in keywords.items()} if keywords else {}
        meter.stack += frames
        try:
            if meter.stack > MAX_STACK:
                raise too_deep()
            return as_function(called).call(meter, *arguments, **named)
        finally:
            meter.stack -= frames

    return evaluate


def f_string(to: Translation, node: ast.JoinedStr) -> Code:
    meter, pieces = to.meter, _elements(to, node.values)

    def build(frame: Frame) -> str:
        meter.weigh(texts := pieces(frame))
        return "".join(texts)

    return build


def f_string_field(to: Translation, node: ast.FormattedValue) -> Code:
    conversions: dict[int, Callable[[Meter, Any], Any]] = {
        -1: lambda _, one: one,
        ord("s"): text,
        ord("r"): represented,
    }
    if node.conversion not in conversions:
        raise to.refusal(node, "The conversion !a is not allowed.")
    meter, convert = to.meter, conversions[node.conversion]
    value, form = to.code(node.value), to.code(node.format_spec or ast.Constant(""))
    return lambda frame: formatted(meter, convert(meter, value(frame)), form(frame))


def _elements(to: Translation, nodes: Sequence[ast.expr]) -> Callable[[Frame], list[Any]]:
    meter = to.meter
    to.frames += 1
    parts = [
        (True, to.code(one.value)) if isinstance(one, ast.Starred) else (False, to.code(one)) for one in nodes
    ]
    to.frames -= 1

    def build(frame: Frame) -> list[Any]:
        elements: list[Any] = []
        for is_starred, part in parts:
            if is_starred:
                elements += listed(meter, part(frame))
            else:
                elements.append(part(frame))
        return elements

    match parts:  # The commonest lengths, without the loop.
        case [(False, only)]:
            return lambda frame: [only(frame)]
        case [(False, first), (False, second)]:
            return lambda frame: [first(frame), second(frame)]
    return build


RULES: dict[type[ast.AST], Callable[[Translation, Any], Code]] = {
    ast.Constant: constant,
    ast.Name: name,
    ast.Attribute: attribute,
    ast.BinOp: binary_operation,
    ast.UnaryOp: unary_operation,
    ast.BoolOp: boolean_operation,
    ast.Compare: comparison,
    ast.IfExp: conditional,
    ast.Subscript: subscript,
    ast.List: display,
    ast.Tuple: display,
    ast.Set: display,
    ast.Dict: dictionary,
    ast.Call: function_call,
    ast.JoinedStr: f_string,
    ast.FormattedValue: f_string_field,
}
