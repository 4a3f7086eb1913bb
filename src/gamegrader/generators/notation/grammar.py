"""Grammars written as text.

A rule gives every way to match, so a text with two meanings is found out and never guessed at. A parser
generator would not do: ours depend on the instance and on spacing, and rule readings out by their values.
"""

import builtins
import re
import sys
from ast import literal_eval
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from operator import call
from textwrap import dedent
from threading import RLock
from types import ModuleType
from typing import Any, ClassVar, NamedTuple

from lark import Lark, Tree

from gamegrader.generators.notation import combinators
from gamegrader.generators.notation.reader import Match, Reader, Rule

_SYNTAX_OF_SYNTAX = r"""
    ?ordered: choice | choice ("/" choice)+ -> preferring
    ?choice: alternative | alternative ("|" alternative)+ -> either
    ?alternative: item* -> sequence | alternative "if" name -> where | alternative "->" name -> built
                | alternative "=>" atom -> constant
    ?item: atom | "&" item -> ahead | "!" item -> unless
    ?atom: name | PHRASES -> phrases | LITERAL -> literal | "(" ordered ")"
         | called "(" ordered ("," ordered)* ")" -> call | atom "?" -> optional | atom "*" -> repeated
         | atom "{" LITERAL "}" -> up_to
    name: /[a-z_][\w.]*/i
    called: CALLED -> name
    CALLED.2: /[a-z_]\w*(?=\()/
    PHRASES: /"[^"]*"/
    LITERAL.2: /'[^']*'|-?\d+|(None|True|False)\b/
    %ignore /\s+|#.*/
"""
_HEAD = re.compile(r"^(\w+)(?:\((.*?)\))?:", re.MULTILINE)
_compiling = RLock()


class Grammar:
    """A subclass's `syntax` adds rules to those that it inherits, or replaces them.

    A name in it is a rule's parameter, a rule, an attribute, a name of the class's module, or the `parent`'s.
    [Writing a problem type](writing-a-type.md) has the rest of the syntax.
    """

    syntax: ClassVar[str] = ""
    parent: ClassVar["type[Grammar] | None"] = None
    modules: ClassVar[tuple[ModuleType, ...]] = ()
    """More modules whose names it may use."""

    def rule(self, name: str) -> Rule:
        with _compiling:
            rule = _compiler(type(self)).find(name)

        def match(reader: Reader, at: int) -> list[Match]:
            outer, reader.grammar = reader.grammar, self
            matches: list[Match] = rule(reader, at)
            reader.grammar = outer
            return matches

        return match

    @cached_property
    def _bound(self) -> dict[object, Any]:
        """What rules have made of this instance. They are compiled once, for the class."""
        return {}


class _Macro(NamedTuple):
    """A rule with parameters."""

    expand: Callable[..., Rule]


class _InstanceValue:
    """Something of the instance that is reading: `get` finds it. Where it is a rule, this is that rule."""

    def __init__(self, get: Callable[[Any], Any]) -> None:
        self.get = get

    def of(self, grammar: Any) -> Any:
        if self not in grammar._bound:
            grammar._bound[self] = self.get(grammar)
        return grammar._bound[self]

    def __call__(self, reader: Reader, at: int) -> Any:
        return (reader.grammar._bound.get(self) or self.of(reader.grammar))(reader, at)


def _called(function: Any, *arguments: Any) -> Any:
    """At once or, if it needs the instance, when that reads."""
    if not any(isinstance(value, _InstanceValue) for value in (function, *arguments)):
        return function(*arguments)
    return _InstanceValue(
        lambda me: call(
            *(
                value.of(me) if isinstance(value, _InstanceValue) else value
                for value in (function, *arguments)
            )
        )
    )


class _Compiler:
    def __init__(self, kind: type[Grammar]) -> None:
        classes = [base for base in kind.__mro__ if "syntax" in vars(base)]
        self.kind, self.known = kind, dict[str, Any]()
        self.bodies = {name: body for base in classes[::-1] for name, body in _bodies(vars(base)["syntax"])}
        self.modules = [*(sys.modules[base.__module__] for base in classes), *kind.modules]

    def find(self, name: str) -> Any:
        if name in self.known:
            return self.known[name]
        if name not in self.bodies:
            return self._outside(*name.split("."))
        parameters, body = self.bodies[name]
        if parameters:
            return _Macro(lambda *given: self.compiled(body, dict(zip(parameters, given, strict=True))))
        self.known[name] = combinators.nested(lambda: self.known[name])
        self.known[name] = combinators.remembered(self.compiled(body, {}))
        return self.known[name]

    def _outside(self, name: str, part: str = "value") -> Any:
        if hasattr(self.kind, name) or name in getattr(self.kind, "__dataclass_fields__", ()):
            return _InstanceValue(
                lambda me: value.rule(part) if isinstance(value := getattr(me, name), Grammar) else value
            )
        for module in self.modules:
            if name in vars(module):
                return value.rule(part) if isinstance(value := vars(module)[name], Grammar) else value
        return _compiler(self.kind.parent).find(name) if self.kind.parent else getattr(builtins, name)

    def compiled(self, node: Any, given: Mapping[str, Any]) -> Any:
        parts: Any = [self.compiled(it, given) if isinstance(it, Tree) else str(it) for it in node.children]
        match node.data, *parts:
            case "name", name:
                return given[name] if name in given else self.find(name)
            case "literal", text:
                return literal_eval(f"r{text}" if text[0] == "'" else text)
            case "phrases", text:
                return _phrases(text)
            case "call", _Macro(expand), *arguments:
                return combinators.remembered(expand(*arguments))
            case "call", function, *arguments:
                return _called(function, *arguments)
            case "constant" | "built" | "where" as kind, rule, action:
                return _called(partial(getattr(combinators, kind), rule), action)
            case "up_to", rule, most:
                return combinators.repeated(rule, int(most))
        return getattr(combinators, node.data)(*parts)


_compiler: Any = cache(_Compiler)


@cache
def _phrases(quoted: str) -> Rule:
    choices = quoted[1:-1].replace(r"\n", "\n").replace(r"\t", "\t").split("|")
    return combinators.meanings({choice: [] for choice in choices})


@cache
def _bodies(syntax: str) -> list[tuple[str, tuple[list[str], Any]]]:
    _, *parts = _HEAD.split(dedent(syntax))
    heads = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return [
        (name, (names.split(", ") if names else [], _parser().parse(body))) for name, names, body in heads
    ]


@cache
def _parser() -> Lark:
    return Lark(_SYNTAX_OF_SYNTAX, start="ordered", parser="lalr")
