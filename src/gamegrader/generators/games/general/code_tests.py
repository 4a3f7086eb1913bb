"""The tests of a code question: what they expect, and the verdict on a program's results."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from gamegrader.generators import RIGHT, Verdict
from gamegrader.generators.code import parse, place
from gamegrader.generators.documents import Table
from gamegrader.generators.games.general.code_feedback import Trial, cell, diagnosis
from gamegrader.generators.notation import Unreadable
from gamegrader.generators.sandbox import Raised, Result, Returned, Stopped, agree, compiled, is_plain, run
from gamegrader.solvers import OverBudget

HEADROOM = 10
"""A student's code may take at least this many times the model's steps."""
MOST_FOR_FAILING = Fraction(1, 2)


class Case(NamedTuple):
    call: str
    """All of the test that a student's program ever shares an instance with."""
    stated: str | None

    @staticmethod
    @lru_cache(maxsize=256)
    def of(text: str) -> "Case":
        """From `f(3)`, or `f(3) == 6` with the result stated. Statements may come first."""
        match parse(text).body:
            case [*_, ast.Expr(ast.Compare(ops=[ast.Eq()], comparators=[result]) as comparison) as last]:
                # Unless the whole comparison is in brackets.
                if place(text, comparison) == place(text, last):
                    sign = text.rindex("==", 0, place(text, result))
                    return Case(text[:sign].strip(), text[sign + 2 :].strip())
            case [*_, ast.Expr()]:
                pass
            case _:
                raise Unreadable("A test ends with an expression.")
        return Case(text, None)


@dataclass(frozen=True)
class Suite:
    model: str
    shown: tuple[Case, ...]
    hidden: tuple[Case, ...]
    steps: int
    idle: tuple[str, ...]
    """Programs that take no thought. The tests that one passes earn nothing."""
    prelude: str = ""

    @cached_property
    def expected(self) -> dict[str, Returned]:
        """What the model returns for each call."""
        try:
            compiled(self.model)
        except SyntaxError as error:
            raise OverBudget(f"line {error.lineno} of the model answer is not Python: {error.msg}") from None
        return {case.call: self._expect(case) for case in self.shown + self.hidden}

    def check(self, must_fail: Mapping[str, str]) -> None:
        """Refuse a model that fails its tests, and tests that a constant or one of `must_fail` passes."""
        if self._commonest_result == len(self.hidden):
            raise OverBudget("the hidden tests all have the same result")
        for description, program in must_fail.items():
            if self._passes_all(program):
                raise OverBudget(f"no test fails with {description}")

    # A run always ends the same way, and `selftest` marks the same few programs hundreds of times.
    @lru_cache(maxsize=256)  # noqa: B019
    def _passes_all(self, program: str) -> bool:
        with suppress(SyntaxError):
            return all(
                trial.passed for trial in self._trials(program, self.shown + self.hidden, quickly=True)
            )
        return False

    @lru_cache(maxsize=256)  # noqa: B019
    def verdict(self, program: str) -> Verdict:
        try:
            trials = list(self._trials(program, self.shown + self.hidden))
        except SyntaxError as error:  # It was read by a newer Python than the sandbox's.
            raise OverBudget(f"the sandbox cannot compile the code: {error.msg}") from None
        failed = [trial for trial in trials if not trial.passed and not isinstance(trial.result, Stopped)]
        if not failed:
            if stopped := [trial.result for trial in trials if isinstance(trial.result, Stopped)]:
                raise OverBudget(stopped[0].reason)
            return RIGHT
        code, hint, feedback = diagnosis(trials, failed, len(self.shown))
        score = Fraction(0) if code == "constant-result" else self._score(trials[len(self.shown) :])
        return Verdict(score, code, hint, feedback)

    def results(self) -> Table:
        rows = [[cell(call), cell(result.shown)] for call, result in self.expected.items()]
        return Table(header=["Test", "Result"], rows=rows)

    def _score(self, hidden: Sequence[Trial]) -> Fraction:
        passed = sum(trial.passed for trial in hidden)
        if not passed or passed <= self._free_passes:
            return Fraction(0)
        return MOST_FOR_FAILING * Fraction(passed - self._free_passes, len(hidden) - self._free_passes)

    @cached_property
    def _free_passes(self) -> int:
        """The most hidden tests that a constant result passes, or an idle program."""
        passes = [self._commonest_result]
        for program in self.idle:
            with suppress(SyntaxError):
                passes.append(sum(trial.passed for trial in self._trials(program, self.hidden, quickly=True)))
        return max(passes)

    @property
    def _commonest_result(self) -> int:
        """How many hidden tests share it."""
        values = [self.expected[case.call].value for case in self.hidden]
        return max(map(values.count, values))

    def _trials(self, program: str, cases: Sequence[Case], quickly: bool = False) -> Iterator[Trial]:
        for case in cases:
            expected = self.expected[case.call]
            result = self._run(program, case.call, expected.steps_for(HEADROOM) if quickly else self.steps)
            agrees = isinstance(result, Returned) and agree(result.value, expected.value)
            if agrees is None:
                result = Stopped("a result is so near the one expected that rounding may be the cause")
            yield Trial(case.call, expected, result, bool(agrees))

    def _run(self, program: str, call: str, steps: int) -> Result:
        return run(program, call, steps, self.prelude)

    def _expect(self, case: Case) -> Returned:
        """Students may see this message, so it names a hidden test only by its number."""
        group, cases = ("test", self.shown) if case in self.shown else ("hidden test", self.hidden)
        where = f"on {group} {cases.index(case) + 1} the model answer"
        result = self._run(self.model, case.call, self.steps)
        if isinstance(result, Stopped):
            raise OverBudget(f"{where} was stopped: {result.reason}")
        if isinstance(result, Raised):
            raise OverBudget(f"{where} raises {result.error}")
        if (least := result.steps_for(HEADROOM)) > self.steps:
            raise OverBudget(
                f"{where} takes over a tenth of the budget, so “steps” must be {least:,} or more"
            )
        if not is_plain(result.value):
            raise OverBudget(f"{where} returns an object, such as an iterator, that is not plain data")
        if case.stated:
            stated = self._run(self.model, case.stated, self.steps)
            if not (isinstance(stated, Returned) and agree(result.value, stated.value)):
                raise OverBudget(f"{where} does not give the result stated")
        return result


suite = lru_cache(maxsize=16)(Suite)
"""A class shares one question, so the model is run once and not for each answer."""
