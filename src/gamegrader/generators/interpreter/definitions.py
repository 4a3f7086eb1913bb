"""What has variables of its own: functions, lambdas and comprehensions."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gamegrader.generators.interpreter.assignment import target, variable
from gamegrader.generators.interpreter.meter import Meter
from gamegrader.generators.interpreter.scopes import PARENT, Frame, Scope
from gamegrader.generators.interpreter.translation import Code, Translation
from gamegrader.generators.interpreter.values import Function, Lazy, iterate

MAX_CLAUSES = 8


def definition(to: Translation, node: ast.FunctionDef) -> Code:
    if node.decorator_list:
        raise to.refusal(node.decorator_list[0], "Decorators are not allowed.")
    create, store = _function(to, node, node.name, node.body), variable(to, node, node.name)
    return lambda frame: store(frame, create(frame))


def anonymous(to: Translation, node: ast.Lambda) -> Code:
    return _function(to, node, "<lambda>", [ast.copy_location(ast.Return(node.body), node)])


def _function(to: Translation, node: ast.FunctionDef | ast.Lambda, title: str, body: list[ast.stmt]) -> Code:
    names, rest = [one.arg for one in node.args.args], node.args.vararg and node.args.vararg.arg
    parameters = [*names, rest] if rest else names
    if (
        node.args.posonlyargs
        or node.args.kwonlyargs
        or node.args.kwarg
        or len(set(parameters)) < len(parameters)
    ):
        raise to.refusal(node, "Parameters must be different names, with defaults or a last *name.")
    defaults = list(
        zip(names[len(names) - len(node.args.defaults) :], map(to.code, node.args.defaults), strict=True)
    )
    with to.inside(Scope.of(to.scope, body, parameters)):
        run = to.block(body, price=5 + len(names))

    def create(outer: Frame) -> Function:
        start = {PARENT: outer} | {name: default(outer) for name, default in defaults}

        def call(_: Meter, /, *arguments: Any, **named: Any) -> Any:
            frame = start.copy()
            frame.update(zip(names, arguments, strict=False))
            if named or len(arguments) != len(names):
                _check_arguments(title, names, len(arguments), named, start, bool(rest))
                frame.update(named)
            if rest:
                frame[rest] = arguments[len(names) :]
            returned = run(frame)
            return returned and returned[0]

        return Function(title, call)

    return create


def _check_arguments(
    title: str, names: Sequence[str], count: int, named: Frame, defaults: Frame, takes_more: bool
) -> None:
    if count > len(names) and not takes_more:
        raise TypeError(f"{title}() takes {len(names)} arguments but {count} were given")
    if unexpected := named.keys() - names[count:]:
        raise TypeError(f"{title}() got an unexpected or repeated argument '{min(unexpected)}'")
    if missing := [name for name in names[count:] if name not in named and name not in defaults]:
        raise TypeError(f"{title}() is missing the argument '{missing[0]}'")


def comprehension(
    to: Translation, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
) -> Code:
    clauses, meter = node.generators, to.meter
    if len(clauses) > MAX_CLAUSES or any(clause.is_async for clause in clauses):
        raise to.refusal(node, f"A comprehension may have up to {MAX_CLAUSES} plain “for” clauses.")
    first, price_before = to.code(clauses[0].iter), to.price
    scope = Scope(
        to.scope, Scope.of(None, [clause.target for clause in clauses]).names, is_comprehension=True
    )
    with to.inside(scope):
        to.frames += len(clauses) - 1
        loops = [(target(to, clause.target), [to.code(test) for test in clause.ifs]) for clause in clauses]
        inner = [to.code(clause.iter) for clause in clauses[1:]]
        element = to.code(ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt)
    price = to.price - price_before

    def elements(frame: Frame, source: Iterator[Any], level: int) -> Iterator[Any]:
        store, tests = loops[level]
        for value in source:
            meter.spend(price)
            store(frame, value)
            for test in tests:
                if not test(frame):
                    break
            else:
                if level == len(inner):
                    yield element(frame)
                else:
                    yield from elements(frame, iterate(meter, inner[level](frame)), level + 1)

    collectors: dict[type, Callable[[Iterator[Any]], Any]] = {
        ast.ListComp: list,
        ast.SetComp: lambda made: set(map(meter.admit, made)),
        ast.DictComp: lambda made: {meter.admit(key): value for key, value in made},
        ast.GeneratorExp: lambda made: Lazy(meter, made),
    }
    collect = collectors[type(node)]
    to.price += 5
    return lambda frame: collect(elements({PARENT: frame}, iterate(meter, first(frame)), 0))


RULES: dict[type[ast.AST], Callable[[Translation, Any], Code]] = {
    ast.FunctionDef: definition,
    ast.Lambda: anonymous,
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), comprehension),
}
