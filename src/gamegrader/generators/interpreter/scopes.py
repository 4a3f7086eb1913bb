"""Which variable a name means. As in Python, that is settled before anything runs."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

Frame = dict[str, Any]
"""The variables of one call or comprehension, and under `PARENT` the frame in which it was defined."""

PARENT = "<parent>"


@dataclass
class Scope:
    parent: "Scope | None"
    names: set[str]
    declared_global: set[str] = field(default_factory=set)
    is_comprehension: bool = False

    @classmethod
    def of(cls, parent: "Scope | None", body: Iterable[ast.AST], parameters: Iterable[str] = ()) -> "Scope":
        bound, shared, declared_global, pending = set(parameters), set(), set(), list(body)
        while pending:
            match node := pending.pop():
                case ast.Name():
                    if not isinstance(node.ctx, ast.Load):
                        bound.add(node.id)
                case ast.FunctionDef():
                    bound.add(node.name)
                    pending += node.args.defaults
                case ast.Lambda():
                    pending += node.args.defaults
                case ast.comprehension():
                    pending += node.iter, *node.ifs
                case ast.Global():
                    declared_global.update(node.names)
                case ast.Nonlocal():
                    shared.update(node.names)
                case _:
                    pending += ast.iter_child_nodes(node)
        return cls(parent, bound - shared - declared_global, declared_global)

    def hops(self, name: str) -> int | None:
        """How many frames up the variable is, or None for a global."""
        scope, hops = self, 0
        while scope.parent and name not in scope.declared_global:
            if name in scope.names:
                return hops
            scope, hops = scope.parent, hops + 1
        return None
