from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.code import Program, tidied
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.games.general import code_examples
from gamegrader.generators.games.general.code_feedback import MISTAKES, listing
from gamegrader.generators.games.general.code_fields import USUAL_STEPS, Hidden, Shown, Steps
from gamegrader.generators.games.general.code_tests import Case, Suite, suite
from gamegrader.generators.notation import MAX_ANSWER_LENGTH

Source = Annotated[
    str,
    Field(max_length=MAX_ANSWER_LENGTH, json_schema_extra={"contentMediaType": "text/x-python"}),
    AfterValidator(lambda text: tidied(text).lstrip("\n")),
]


class Code(Problem):
    """Write Python functions or classes, which are marked by what they do on test inputs.

    Students type into an editor that holds `starter`, or upload a `.py` file. A test is a call, such as
    `mex([0, 2])`, and expects what the model program returns; `mex([0, 2]) == 1` also checks the model, and
    shows students the result. Statements may come before the call. For a test that is shown, a hint gives the
    student's own traceback and what they printed. Hints never quote a hidden test.

    Code that fails a test earns up to half marks, for the hidden tests that it passes beyond those that a
    constant result or the starter would. Publishing refuses a model that fails a test or takes over a tenth
    of `steps`, tests that the starter passes, and hidden tests with one result.

    The code runs on CPython in a sandbox. A syntax error costs no attempt, nor does the unchanged starter.
    Code that runs out of steps or memory goes to staff, unless it is plainly wrong on another test.
    [Code questions](code-questions.md) has an example and the limits.
    """

    name = "general.code"
    key_fields = ("answer", "hidden", "steps", "explanation")
    word_fields = ("text", "explanation")
    mistakes = MISTAKES
    examples = (code_examples.GRUNDY, code_examples.UNION_FIND)

    text: Markdown = Field(description="The question.")
    starter: Source = Field("", description="The code that students start from.")
    answer: Source = Field(description="The model program.")
    tests: Shown
    hidden: Hidden
    steps: Steps = USUAL_STEPS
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
            *(["Start from this code:", listing(self.starter)] if self.starter else []),
            "Your program is run on hidden tests, and on these:",
            listing("\n".join(self.tests)),
        ]

    @part("code")
    def ask_code(self) -> Part[str]:
        def solve() -> str:
            self._suite.check({"the starter": self.starter})
            return self.answer

        return Part(
            "Your program:", Program(self.starter), solve, lambda given, _: self._suite.verdict(given)
        )

    def solution(self) -> Document:
        return [
            "One way to write it:",
            listing(self.answer),
            *parse_markdown(self.explanation),
            self._suite.results(),
        ]

    @property
    def _suite(self) -> Suite:
        shown, hidden = tuple(map(Case.of, self.tests)), tuple(map(Case.of, self.hidden))
        return suite(self.answer, shown, hidden, self.steps, (self.starter,))
