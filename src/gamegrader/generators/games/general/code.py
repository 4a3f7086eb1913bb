"""The problem type `general.code`."""

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.code import Program, code_block
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.games.general.helpers import code_fields
from gamegrader.generators.games.general.helpers.code_feedback import Mistake
from gamegrader.generators.games.general.helpers.code_tests import Suite, cached_suite
from gamegrader.generators.games.general.helpers.examples import GRUNDY, UNION_FIND


class Code(Problem):
    """Write Python functions or classes, which are marked by what they do on test inputs.

    Students type into an editor that holds `starter`, or upload a `.py` file. A test is a call, such as
    `mex([0, 2])`, and expects what the model program returns; `mex([0, 2]) == 1` also checks the model, and
    shows students the result. Statements may come before the call. For a test that is shown, a hint gives the
    student's own traceback and what they printed. Hints never quote a hidden test.

    Code that fails a test earns up to half marks, by how many more hidden tests it passes than the starter or
    a constant result would. Publishing is refused if the model fails a test or takes over a tenth of `steps`,
    if the starter passes every test, or if all the hidden tests have the same result.

    The code runs on CPython in a sandbox. A syntax error costs no attempt, nor does the unchanged starter.
    Code that runs out of steps or memory goes to staff, unless it is plainly wrong on another test.
    [Code questions](code-questions.md) has an example and the limits.
    """

    name = "general.code"
    title = "Python program"
    key_fields = ("answer", "hidden", "steps", "explanation")
    word_fields = ("text", "explanation")
    mistakes = Mistake.meanings()
    examples = (GRUNDY, UNION_FIND)

    text: Markdown = Field(description="The question.")
    starter: code_fields.Source = Field("", description="The code that students start from.")
    answer: code_fields.Source = Field(description="The model program.")
    tests: code_fields.ShownTests
    hidden: code_fields.HiddenTests
    steps: code_fields.Steps = code_fields.USUAL_STEPS
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")

    @field_validator("answer")
    @classmethod
    def check_answer(cls, answer: str, info: ValidationInfo) -> str:
        if not answer or Program(info.data.get("starter", "")).is_starter(answer):
            raise ValueError("the model program must be more than the starter")
        return answer

    def statement(self) -> Document:
        return [
            *parse_markdown(self.text),
            *(["Start from this code:", code_block(self.starter)] if self.starter else []),
            "Your program is run on hidden tests, and on these:",
            code_block("\n".join(self.tests)),
        ]

    @part("code", title="Program")
    def ask_code(self) -> Part[str]:
        def solve() -> str:
            self._suite.check({"the starter": self.starter})
            return self.answer

        notation = Program(self.starter)
        return Part("Your program:", notation, solve, lambda given, _: self._suite.verdict(given))

    def solution(self) -> Document:
        model = ["One way to write it:", code_block(self.answer)]
        return [*model, *parse_markdown(self.explanation), self._suite.results()]

    @property
    def _suite(self) -> Suite:
        return cached_suite(self.answer, self.tests, self.hidden, self.steps, (self.starter,))
