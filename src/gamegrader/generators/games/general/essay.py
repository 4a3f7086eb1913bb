"""The problem type `general.essay`."""

from pydantic import Field

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.notation import Prose

NO_MODEL = "Staff mark this by its rubric."


class Essay(Problem):
    """Write a proof or an explanation, typed or as a photo or PDF, for staff to mark."""

    name = "general.essay"
    title = "Essay or proof"
    key_fields = ("answer",)
    word_fields = ("text", "answer")
    examples = (
        {"text": "Why does the first player win Hex?", "answer": "By stealing the other's strategy."},
    )

    text: Markdown = Field(description="The question.")
    answer: Markdown = Field("", description="A model answer, for markers and as the worked solution.")

    def statement(self) -> Document:
        return parse_markdown(self.text)

    @part("essay", by_hand=True)
    def ask_essay(self) -> Part[str]:
        return Part("Your answer:", Prose(), lambda: self.answer or NO_MODEL)

    def solution(self) -> Document:
        return parse_markdown(self.answer or NO_MODEL)
