import re
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import dedent
from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Document, Markdown, Table, written
from gamegrader.generators.interpreter.functions import BUILTINS
from gamegrader.generators.interpreter.methods import METHOD_NAMES
from gamegrader.generators.interpreter.template import template
from gamegrader.generators.notation.code import MAX_CODE, Fills, repaired
from gamegrader.generators.notation.typed import Typed, Unreadable
from gamegrader.generators.problems.general import code_examples
from gamegrader.generators.problems.general.code_feedback import MISTAKES, cell
from gamegrader.generators.problems.general.code_tests import Case, Suite, suite

SYNTAX = (
    "**Python allowed:** numbers, strings and f-strings, `True`, `False`, `None`, lists, tuples, sets and "
    "dicts; operators, slices, unpacking, comprehensions and `lambda`; assignment, `if`, `while`, `for`, "
    "`break`, `continue`, `pass`, `def`, `return`, `nonlocal`, `global`, `assert` and `del`; and the names "
    "below. Anything else cannot be read, and costs no attempt. Division is exact, and a set is gone through "
    "in sorted order.",
    f"**Built in, with no import:** {', '.join(sorted(BUILTINS))}.",
    f"**Methods:** {', '.join(sorted(METHOD_NAMES))}.",
)

Fill = Annotated[str, StringConstraints(max_length=MAX_CODE)]
Call = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]


class CodeBlanks(Problem):
    """Fill the blanks in a short Python function, which is marked by what it does on test inputs.

    Write each blank as `____`. Alone on a line it takes statements, and elsewhere an expression. A test is a
    call, such as `mex([0, 2])`, and expects what the model fills return; `mex([0, 2]) == 1` also checks the
    model, and shows students the result. Results are compared with `==`. Hints quote only the tests shown, so
    writing their results into the code does not pass the hidden ones.

    Code that fails a test earns up to half marks, for the hidden tests that it passes beyond those that a
    constant result or idle blanks (`0`, `1`, `pass`) would. Publishing refuses a model that fails a test or
    takes over a tenth of `steps`, tests that an idle blank passes, and hidden tests with one result.

    An interpreter of our own runs a subset of Python, which the statement lists: no classes, `try`, `yield`,
    attributes or files. Code that runs out of steps, recurses about 90 calls deep or computes a number of
    over 1,000 digits goes to staff, unless it is plainly wrong on another test.
    [Code questions](code-questions.md) has an example, the syntax and the limits.
    """

    name = "general.code-blanks"
    key_fields = ("answer", "hidden", "steps", "explanation")
    mistakes = MISTAKES
    examples = (code_examples.AREA_SCORING, code_examples.MEX, code_examples.ALPHA_BETA)

    text: Markdown = Field(description="The question.")
    code: str = Field(max_length=6_000, description="Python functions, with `____` for each blank.")
    answer: Annotated[
        tuple[Fill, ...],
        BeforeValidator(
            lambda one: [one] if isinstance(one, str) else one, json_schema_input_type=str | list[str]
        ),
    ] = Field(description="A model fill for each blank, in order.")
    tests: tuple[Call, ...] = Field(
        min_length=1, max_length=10, description="Calls that students see, each with `== RESULT` if you like."
    )
    hidden: tuple[Call, ...] = Field(
        min_length=2,
        max_length=30,
        description="More calls, which students do not see while they can answer.",
    )
    steps: int = Field(
        200_000,
        strict=True,
        ge=1_000,
        le=2_000_000,
        description="The budget of one test: about a step an operation.",
    )
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")

    @field_validator("code")
    @classmethod
    def check_code(cls, code: str) -> str:
        code = dedent(re.sub(r"\r\n?", "\n", code)).strip()
        with _refusing(code):
            template(code)
        return code

    @field_validator("answer")
    @classmethod
    def check_answer(cls, answer: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if "code" not in info.data:
            return answer
        notation = Fills(template(info.data["code"]))
        if len(answer) != (count := len(notation.template.blanks)):
            raise ValueError(f"there must be one fill for each blank, and the code has {count}")
        try:
            return notation.read(notation.write(notation.checked([repaired(Typed.of(f)) for f in answer])))
        except Unreadable as fault:
            raise ValueError(f"with these fills the code cannot be read. {fault.reason}") from None

    @field_validator("tests", "hidden")
    @classmethod
    def check_tests(cls, tests: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if "code" in info.data and "answer" in info.data:
            program = template(info.data["code"]).program(list(map(Typed.of, info.data["answer"])))
            for test in tests:
                with _refusing(test):
                    for expression in filter(None, Case.of(test)):
                        program.prepare(expression)
            shown = {Case.of(test).call for test in info.data.get("tests", ())}
            if repeated := [test for test in tests if Case.of(test).call in shown]:
                raise ValueError(f"“{repeated[0][:80]}” is also among the tests shown")
        return tests

    def statement(self) -> Document:
        blanks = template(self.code).blanks
        kinds = [
            f"Blank {number} takes {'one or more statements' if blank.takes_statements else 'an expression'}."
            for number, blank in enumerate(blanks, 1)
        ]
        if not all(blank.takes_statements or blank.is_item for blank in blanks):
            kinds.append("An expression is worked out on its own, as if it were in brackets.")
        return [
            *written(self.text),
            _listing(template(self.code).shown()),
            " ".join(kinds),
            "Any fills that make the code work are right. It is run on hidden tests, and on these:",
            _listing("\n".join(self.tests)),
            *SYNTAX,
        ]

    @part("fills")
    def ask_fills(self) -> Part[tuple[str, ...]]:
        def solve() -> tuple[str, ...]:
            self._suite.check()
            return self.answer

        notation = Fills(template(self.code))
        prompt = "Fill the blank." if len(self.answer) == 1 else "Fill the blanks."
        return Part(prompt, notation, solve, lambda given, _: self._suite.verdict(given))

    def solution(self) -> Document:
        results = [[cell(call), cell(result.shown)] for call, result in self._suite.expected.items()]
        return [
            "One way to complete the code:",
            _listing(template(self.code).shown(self.answer)),
            *written(self.explanation),
            Table(header=["Test", "Result"], rows=results),
        ]

    @property
    def _suite(self) -> Suite:
        shown, hidden = tuple(map(Case.of, self.tests)), tuple(map(Case.of, self.hidden))
        return suite(template(self.code), self.answer, shown, hidden, self.steps)


def _listing(code: str) -> str:
    fence = "```" + max(re.findall("`+", code), key=len, default="")
    return f"{fence}python\n{code}\n{fence}"


@contextmanager
def _refusing(source: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as fault:
        line = source.split("\n")[source.count("\n", 0, fault.at)].strip()
        raise ValueError(f"“{cell(line[:80])}” cannot be read. {fault.reason}") from None
