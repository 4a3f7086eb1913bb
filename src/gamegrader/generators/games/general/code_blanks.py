"""The problem type `general.code-blanks`."""

import re
from textwrap import dedent

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, Verdict, part
from gamegrader.generators.code import code_block, repaired
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.games.general.helpers import code_fields
from gamegrader.generators.games.general.helpers.code_blanks_notation import Fills, laid_out
from gamegrader.generators.games.general.helpers.code_feedback import Mistake
from gamegrader.generators.games.general.helpers.code_template import Template, parse_template
from gamegrader.generators.games.general.helpers.code_tests import Suite, cached_suite
from gamegrader.generators.games.general.helpers.examples import ALPHA_BETA, AREA_SCORING, MEX
from gamegrader.generators.notation import Unreadable

# A blank for an expression has nowhere to put an import.
PRELUDE = """\
import collections, functools, itertools, math, operator
from collections import deque
from functools import reduce
from itertools import combinations, count, product
from math import ceil, floor, gcd, inf, isqrt, prod
from operator import xor"""


class CodeBlanks(Problem):
    """Fill the blanks in a short Python function, which is marked by what it does on test inputs.

    Write each blank as `____`. Alone on a line it takes statements, and elsewhere an expression. A test is a
    call, such as `mex([0, 2])`, and expects what the model fills return; `mex([0, 2]) == 1` also checks the
    model, and shows students the result. Results are compared with `==`, allowing for rounding in floats.
    Hints quote only the tests shown, so writing their results into the code does not pass the hidden ones.

    Code that fails a test earns up to half marks, by how many more hidden tests it passes than a constant
    result or trivial fills (`0`, `1`, `pass`) would. Publishing is refused if the model fails a test or takes
    over a tenth of `steps`, if every test passes with a trivial fill in one blank, or if all the hidden tests
    have the same result.

    The code runs on CPython in a sandbox. A syntax error costs no attempt. Code that runs out of steps or
    memory goes to staff, unless it is plainly wrong on another test.
    [Code questions](code-questions.md) has an example and the limits.
    """

    name = "general.code-blanks"
    title = "Fill the blanks in code"
    version = 2
    key_fields = ("answer", "hidden", "steps", "explanation")
    word_fields = ("text", "explanation")
    mistakes = Mistake.meanings()
    examples = (AREA_SCORING, MEX, ALPHA_BETA)

    text: Markdown = Field(description="The question.")
    code: str = Field(max_length=6_000, description="Python functions, with `____` for each blank.")
    answer: code_fields.FillList = Field(description="A model fill for each blank, in order.")
    tests: code_fields.ShownTests
    hidden: code_fields.HiddenTests
    steps: code_fields.Steps = code_fields.USUAL_STEPS
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")

    @field_validator("code")
    @classmethod
    def check_code(cls, code: str) -> str:
        code = dedent(re.sub(r"\r\n?", "\n", code)).strip()
        with code_fields.field_error(code):
            parse_template(code)
        return code

    @field_validator("answer")
    @classmethod
    def check_answer(cls, answer: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if "code" not in info.data:
            return answer
        code = parse_template(info.data["code"])
        if len(answer) != (count := len(code.blanks)):
            raise ValueError(f"there must be one fill for each blank, and the code has {count}")
        try:
            return laid_out(code, list(map(repaired, answer)))
        except Unreadable as fault:
            raise ValueError(f"with these fills the code cannot be read. {fault.reason}") from None

    def statement(self) -> Document:
        blanks = self._template.blanks
        kinds = [
            f"Blank {number} takes {'one or more statements' if blank.takes_statements else 'an expression'}."
            for number, blank in enumerate(blanks, 1)
        ]
        if not all(blank.takes_statements or blank.is_item for blank in blanks):
            kinds.append("An expression is worked out on its own, as if it were in brackets.")
        return [
            *parse_markdown(self.text),
            code_block(self._template.shown()),
            " ".join(kinds),
            "Any fills that make the code work are right. It is run on hidden tests, and on these:",
            code_block("\n".join(self.tests)),
            "These imports have been made already:",
            code_block(PRELUDE),
        ]

    @part("fills", title="Blanks")
    def ask_fills(self) -> Part[tuple[str, ...]]:
        def solve() -> tuple[str, ...]:
            self._suite.check(dict(self._template.weakened(self.answer)))
            return self.answer

        def mark(given: tuple[str, ...], _: tuple[str, ...]) -> Verdict:
            return self._suite.verdict(self._template.program(given))

        prompt = "Fill the blank." if len(self.answer) == 1 else "Fill the blanks."
        return Part(prompt, Fills(self._template), solve, mark)

    def solution(self) -> Document:
        model = ["One way to complete the code:", code_block(self._template.shown(self.answer))]
        return [*model, *parse_markdown(self.explanation), self._suite.results()]

    @property
    def _template(self) -> Template:
        return parse_template(self.code)

    @property
    def _suite(self) -> Suite:
        model, *trivial = map(self._template.program, (self.answer, *self._template.trivial_fills))
        return cached_suite(model, self.tests, self.hidden, self.steps, tuple(trivial), PRELUDE)
