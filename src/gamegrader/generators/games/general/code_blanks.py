import re
from textwrap import dedent
from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.code import MAX_CODE, Fills, laid_out, masked, parse_template, repaired
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.games.general import code_examples
from gamegrader.generators.games.general.code_feedback import MISTAKES, listing
from gamegrader.generators.games.general.code_fields import USUAL_STEPS, Hidden, Shown, Steps, refusing
from gamegrader.generators.games.general.code_tests import Case, Suite, suite
from gamegrader.generators.notation import Unreadable

# A blank for an expression has nowhere to put an import.
PRELUDE = """\
import collections, functools, itertools, math, operator
from collections import deque
from functools import reduce
from itertools import combinations, count, product
from math import ceil, floor, gcd, inf, isqrt, prod
from operator import xor"""

Fill = Annotated[str, StringConstraints(max_length=MAX_CODE)]


class CodeBlanks(Problem):
    """Fill the blanks in a short Python function, which is marked by what it does on test inputs.

    Write each blank as `____`. Alone on a line it takes statements, and elsewhere an expression. A test is a
    call, such as `mex([0, 2])`, and expects what the model fills return; `mex([0, 2]) == 1` also checks the
    model, and shows students the result. Results are compared as by `==`, but for the rounding of floats.
    Hints quote only the tests shown, so writing their results into the code does not pass the hidden ones.

    Code that fails a test earns up to half marks, for the hidden tests that it passes beyond those that a
    constant result or idle blanks (`0`, `1`, `pass`) would. Publishing refuses a model that fails a test or
    takes over a tenth of `steps`, tests that an idle blank passes, and hidden tests with one result.

    The code runs on CPython in a sandbox. A syntax error costs no attempt. Code that runs out of steps or
    memory goes to staff, unless it is plainly wrong on another test.
    [Code questions](code-questions.md) has an example and the limits.
    """

    name = "general.code-blanks"
    version = 2
    key_fields = ("answer", "hidden", "steps", "explanation")
    word_fields = ("text", "explanation")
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
    tests: Shown
    hidden: Hidden
    steps: Steps = USUAL_STEPS
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")

    @field_validator("code")
    @classmethod
    def check_code(cls, code: str) -> str:
        code = dedent(re.sub(r"\r\n?", "\n", code)).strip()
        with refusing(code):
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
        blanks = parse_template(self.code).blanks
        kinds = [
            f"Blank {number} takes {'one or more statements' if blank.takes_statements else 'an expression'}."
            for number, blank in enumerate(blanks, 1)
        ]
        if not all(blank.takes_statements or blank.is_item for blank in blanks):
            kinds.append("An expression is worked out on its own, as if it were in brackets.")
        return [
            *parse_markdown(self.text),
            listing(parse_template(self.code).shown()),
            " ".join(kinds),
            "Any fills that make the code work are right. It is run on hidden tests, and on these:",
            listing("\n".join(self.tests)),
            "These imports have been made already:",
            listing(PRELUDE),
        ]

    @part("fills")
    def ask_fills(self) -> Part[tuple[str, ...]]:
        code = parse_template(self.code)
        prompt = "Fill the blank." if len(self.answer) == 1 else "Fill the blanks."
        return Part(prompt, Fills(code), self._key, lambda given, _: self._suite.verdict(code.program(given)))

    def solution(self) -> Document:
        return [
            "One way to complete the code:",
            listing(parse_template(self.code).shown(self.answer)),
            *parse_markdown(self.explanation),
            self._suite.results(),
        ]

    def _key(self) -> tuple[str, ...]:
        """The model fills, once it is known that the tests need each of them."""
        code, must_fail = parse_template(self.code), {}
        for index, fill in enumerate(self.answer):
            is_constant = set(re.findall(r"\b[^\W\d]\w*", masked(fill))) <= {"True", "False", "None", "pass"}
            for idle in () if is_constant else self._idle_fills:
                fills = (*self.answer[:index], idle[index], *self.answer[index + 1 :])
                must_fail[f"“{idle[index]}” in blank {index + 1}"] = code.program(fills)
        self._suite.check(must_fail)
        return self.answer

    @property
    def _idle_fills(self) -> list[list[str]]:
        blanks = parse_template(self.code).blanks
        return [["pass" if blank.takes_statements else value for blank in blanks] for value in "01"]

    @property
    def _suite(self) -> Suite:
        program = parse_template(self.code).program
        shown, hidden = tuple(map(Case.of, self.tests)), tuple(map(Case.of, self.hidden))
        idle = tuple(map(program, self._idle_fills))
        return suite(program(self.answer), shown, hidden, self.steps, idle, PRELUDE)
