"""A whole Python program as an answer."""

import ast
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from textwrap import dedent

from gamegrader.generators.code.repairs import read_repaired, same_place
from gamegrader.generators.code.syntax import check_imports, check_program, parse
from gamegrader.generators.notation import Notation, Unreadable
from gamegrader.generators.notation.base import MAX_ANSWER_LENGTH, Reading, too_long


@dataclass(frozen=True)
class Program(Notation[str]):
    """A program, which is readable if it compiles and is more than the starter code."""

    starter: str = ""
    thoughtless: str = ""
    """A program that someone might send without thinking, for the conformance test."""

    multiline = True

    @property
    def form(self) -> str:
        return "the whole program, in Python"

    def reading(self, raw: str) -> Reading:
        if len(raw) > MAX_ANSWER_LENGTH:
            raise too_long()
        source = tidied(raw)
        if not self.is_starter(source):
            try:
                _checked(raw)
            except Unreadable:
                # Only now, so that a repair can never change what a program means.
                source = read_repaired(raw, _checked)
        if self.is_starter(source):
            raise Unreadable("This is still the starter code." if self.starter else "There is no code here.")
        return Reading(source)

    def identity(self, value: str) -> str:
        """The program without comments or layout."""
        with suppress(Unreadable, RecursionError, ValueError):
            return ast.unparse(parse(value))
        return value

    def guess(self, rng: Random) -> str:
        return self.thoughtless or f"answer = {rng.randrange(3)}"

    def is_starter(self, source: str) -> bool:
        return self.identity(source) == self.identity(self.starter)


def tidied(text: str) -> str:
    """Plain line ends and no margin. Leading blank lines stay, so that line numbers match the editor's."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    # `dedent` also empties lines of spaces, even inside a string, so it is not for every program.
    return dedent(text) if text.lstrip("\n").startswith((" ", "\t")) else text


def _checked(text: str) -> str:
    source = tidied(text)
    try:
        check_program(source)
        check_imports(source)
    except Unreadable as fault:
        line = source.count("\n", 0, fault.at) + 1
        raise Unreadable(f"Line {line}: {fault.reason}", same_place(source, fault.at, text)) from None
    return source
