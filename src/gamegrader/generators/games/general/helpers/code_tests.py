"""The tests of a code question: what they expect, and the verdict on a program's results."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from gamegrader.generators import RIGHT, Verdict
from gamegrader.generators.code import cell_text, parse, place
from gamegrader.generators.documents import Table
from gamegrader.generators.games.general.helpers.code_feedback import Mistake, Trial, diagnose_failure
from gamegrader.generators.notation import Unreadable
from gamegrader.generators.sandbox import Raised, Returned, Stopped, agree, compiled, is_plain, run
from gamegrader.solvers import OverBudget

HEADROOM = 10
"""A student's code may take at least this many times the model's steps."""
MOST_FOR_FAILING = Fraction(1, 2)


class Case(NamedTuple):
    call: str
    """The only part of a test that is run with a student's program."""
    stated: str | None
    """The result that the instructor wrote after `==`."""


@lru_cache(maxsize=256)
def parse_test(text: str) -> Case:
    """Split `f(3) == 6` into its call and its result, which is optional. Statements may come first."""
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
    """The tests of one question, as the instructor wrote them, and the model program that they come from."""

    model: str
    shown: tuple[str, ...]
    hidden: tuple[str, ...]
    steps: int
    trivial: tuple[str, ...]
    """Programs that take no thought. The tests that one passes earn nothing."""
    prelude: str = ""

    @cached_property
    def expected(self) -> dict[str, Returned]:
        """What the model returns for each call."""
        try:
            compiled(self.model)
        except SyntaxError as error:
            raise OverBudget(f"line {error.lineno} of the model answer is not Python: {error.msg}") from None
        return {
            case.call: self._expect(case, f"on {group} {number} the model answer")
            for group, tests in (("test", self.shown), ("hidden test", self.hidden))
            for number, case in enumerate(map(parse_test, tests), 1)
        }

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
            trials = self._trials(program, self.shown + self.hidden, quickly=True)
            return all(trial.passed for trial in trials)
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
        verdict = diagnose_failure(trials, failed, len(self.shown))
        is_constant = verdict.code == Mistake.CONSTANT_RESULT.code
        return verdict if is_constant else replace(verdict, score=self._score(trials[len(self.shown) :]))

    def results(self) -> Table:
        rows = [[cell_text(call), cell_text(result.shown)] for call, result in self.expected.items()]
        return Table(header=["Test", "Result"], rows=rows)

    def _score(self, hidden: Sequence[Trial]) -> Fraction:
        passed = sum(trial.passed for trial in hidden)
        if not passed or passed <= self._free_passes:
            return Fraction(0)
        return MOST_FOR_FAILING * Fraction(passed - self._free_passes, len(hidden) - self._free_passes)

    @cached_property
    def _free_passes(self) -> int:
        """The most hidden tests that a constant result passes, or a trivial program."""
        passes = [self._commonest_result]
        for program in self.trivial:
            with suppress(SyntaxError):
                passes.append(sum(trial.passed for trial in self._trials(program, self.hidden, quickly=True)))
        return max(passes)

    @property
    def _commonest_result(self) -> int:
        """How many hidden tests have the commonest result."""
        values = [self.expected[parse_test(test).call].value for test in self.hidden]
        return max(map(values.count, values))

    def _trials(self, program: str, tests: Sequence[str], quickly: bool = False) -> Iterator[Trial]:
        for case in map(parse_test, tests):
            expected = self.expected[case.call]
            steps = expected.steps_for(HEADROOM) if quickly else self.steps
            result = run(program, case.call, steps, self.prelude)
            agrees = isinstance(result, Returned) and agree(result.value, expected.value)
            if agrees is None:
                result = Stopped("a result is so near the one expected that rounding may be the cause")
            yield Trial(case.call, expected, result, bool(agrees))

    def _expect(self, case: Case, where: str) -> Returned:
        """The model's result. Students may see these errors, so `where` names a test only by its number."""
        result = run(self.model, case.call, self.steps, self.prelude)
        if isinstance(result, Stopped):
            raise OverBudget(f"{where} was stopped: {result.reason}")
        if isinstance(result, Raised):
            raise OverBudget(f"{where} raises {result.error}")
        if (least := result.steps_for(HEADROOM)) > self.steps:
            advice = f"“steps” must be {least:,} or more"
            raise OverBudget(f"{where} takes over a tenth of the budget, so {advice}")
        if not is_plain(result.value):
            raise OverBudget(f"{where} returns an object, such as an iterator, that is not plain data")
        if case.stated:
            stated = run(self.model, case.stated, self.steps, self.prelude)
            if not (isinstance(stated, Returned) and agree(result.value, stated.value)):
                raise OverBudget(f"{where} does not give the result stated")
        return result


cached_suite = lru_cache(maxsize=16)(Suite)
"""A class shares one question, so the model is run once and not for each answer."""
