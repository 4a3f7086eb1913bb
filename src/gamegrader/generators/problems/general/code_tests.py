"""The tests of `general.code-blanks`: what they expect, and the verdict on a program's results."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from gamegrader.generators import RIGHT, Verdict
from gamegrader.generators.interpreter.program import Program, Raised, Returned, Stopped
from gamegrader.generators.interpreter.source import masked, parse, place
from gamegrader.generators.interpreter.template import Template
from gamegrader.generators.notation.typed import Typed, Unreadable
from gamegrader.generators.problems.general.code_feedback import Trial, diagnosis
from gamegrader.solvers import OverBudget

HEADROOM = 10
"""A student's code may take at least this many times the model's steps."""
MOST_FOR_FAILING = Fraction(1, 2)


class Case(NamedTuple):
    call: str
    stated: str | None

    @staticmethod
    @lru_cache(maxsize=256)
    def of(text: str) -> "Case":
        """From `f(3)`, or `f(3) == 6` with the result stated."""
        match parse(text).body:
            case [ast.Expr(ast.Compare(ops=[ast.Eq()], comparators=[result]))] if text[0] != "(":
                sign = text.rindex("==", 0, place(text, result))
                return Case(text[:sign].strip(), text[sign + 2 :].strip())
        return Case(text, None)


@dataclass(frozen=True)
class Suite:
    template: Template
    model: tuple[str, ...]
    shown: tuple[Case, ...]
    hidden: tuple[Case, ...]
    steps: int

    @cached_property
    def expected(self) -> dict[str, Returned]:
        """What the model returns for each call."""
        program = self._program(self.model)
        return {case.call: self._expect(program, case) for case in self.shown + self.hidden}

    def check(self) -> None:
        """Refuse a model that fails its tests, and tests that a constant or an idle blank would pass."""
        if self._commonest_result == len(self.hidden):
            raise OverBudget("the hidden tests all have the same result")
        calls = list(self.expected)
        for index, fill in enumerate(self.model):
            if not set(re.findall(r"\b[^\W\d]\w*", masked(fill))) - {"True", "False", "None", "pass"}:
                continue  # The blank asks for a constant.
            for idle in self._idle_fills:
                fills = (*self.model[:index], idle[index], *self.model[index + 1 :])
                with suppress(Unreadable):
                    if all(trial.passed for trial in self._trials(fills, calls, quickly=True)):
                        raise OverBudget(f"no test fails with “{idle[index]}” in blank {index + 1}")

    def verdict(self, fills: tuple[str, ...]) -> Verdict:
        trials = list(self._trials(fills, [case.call for case in self.shown + self.hidden]))
        failed = [trial for trial in trials if not trial.passed and not isinstance(trial.result, Stopped)]
        if not failed:
            if stopped := [trial.result for trial in trials if isinstance(trial.result, Stopped)]:
                raise OverBudget(stopped[0].reason)
            return RIGHT
        code, hint, feedback = diagnosis(trials, failed, len(self.shown))
        score = Fraction(0) if code == "constant-result" else self._score(trials[len(self.shown) :])
        return Verdict(score, code, hint, feedback)

    def _score(self, hidden: Sequence[Trial]) -> Fraction:
        passed = sum(trial.passed for trial in hidden)
        if not passed or passed <= self._free_passes:
            return Fraction(0)
        return MOST_FOR_FAILING * Fraction(passed - self._free_passes, len(hidden) - self._free_passes)

    @cached_property
    def _free_passes(self) -> int:
        """The most hidden tests that a constant result passes, or the code with its blanks left idle."""
        calls = [case.call for case in self.hidden]
        passes = [self._commonest_result]
        for idle in self._idle_fills:
            with suppress(Unreadable):
                passes.append(sum(trial.passed for trial in self._trials(idle, calls, quickly=True)))
        return max(passes)

    @property
    def _commonest_result(self) -> int:
        """How many hidden tests share it."""
        values = [self.expected[case.call].value for case in self.hidden]
        return max(map(values.count, values))

    @property
    def _idle_fills(self) -> list[tuple[str, ...]]:
        return [
            tuple("pass" if b.takes_statements else value for b in self.template.blanks) for value in "01"
        ]

    def _trials(self, fills: Sequence[str], calls: Sequence[str], quickly: bool = False) -> Iterator[Trial]:
        program = self._program(fills)
        for call in calls:
            expected = self.expected[call]
            steps = HEADROOM * expected.steps if quickly else self.steps
            try:
                yield Trial(call, expected, program.run(call, steps))
            except Unreadable as fault:  # The test uses a name that a blank should have defined.
                yield Trial(call, expected, Raised("NameError", fault.reason, ""))

    def _program(self, fills: Sequence[str]) -> Program:
        return self.template.program(list(map(Typed.of, fills)))

    def _expect(self, program: Program, case: Case) -> Returned:
        """Students may see this message, so it names a hidden test only by its number."""
        group, cases = ("test", self.shown) if case in self.shown else ("hidden test", self.hidden)
        where = f"on {group} {cases.index(case) + 1} the model answer"
        result = program.run(case.call, self.steps)
        if isinstance(result, Stopped):
            raise OverBudget(f"{where} was stopped: {result.reason}")
        if isinstance(result, Raised):
            raise OverBudget(f"{where} raises {result.error}")
        if HEADROOM * result.steps > self.steps:
            raise OverBudget(
                f"{where} takes {result.steps:,} steps, so “steps” must be {HEADROOM} times that"
            )
        again = (
            program.run(case.stated or case.call, self.steps)
            if case.stated or "<" in result.shown
            else result
        )
        if not Trial(case.call, result, again).passed:
            fault = "does not give the result stated" if case.stated else "returns a function or an iterator"
            raise OverBudget(f"{where} {fault}")
        return result


suite = lru_cache(maxsize=16)(Suite)
"""A class shares one question, so the model is run once and not for each answer."""
