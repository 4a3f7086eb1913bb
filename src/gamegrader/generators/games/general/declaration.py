"""The problem type `general.declaration`."""

from typing import Literal

from pydantic import Field

from gamegrader.generators import RIGHT, NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.notation import People, Prose, Word

PartName = Literal["accept", "own_words", "sources", "method", "group"]

ACCEPTANCE = Word({"yes": ("y", "accept", "agree", "true"), "no": ("n", "decline", "disagree", "false")})
PROMPTS: dict[PartName, str] = {
    "accept": "Do you accept this policy?",
    "own_words": "Say in your own words what the policy asks of you.",
    "sources": "List the sources and tools that you used, or write “none”.",
    "method": "Describe how you worked.",
    "group": "With whom did you discuss this assignment?",
}


class Mistake(NamedMistake):
    NOT_ACCEPTED = "The policy is not accepted.", "The policy must be accepted."
    NO_WORDS = "A required field has no words in it.", "This needs an answer in words."


class Declaration(Problem):
    """Accept the integrity policy, say how you worked, and name a discussion group.

    It has no limit on attempts. The group lists classmates who are on the roster, or is `none`.
    """

    name = "general.declaration"
    title = "Integrity declaration"
    is_declaration = True
    word_fields = ("text", "prompts")
    mistakes = Mistake.meanings()
    examples = ({"text": "Discuss ideas with anyone, but write up your answers alone."},)

    text: Markdown = Field(description="The policy.")
    group_limit: int = Field(3, ge=1, le=20, description="The most classmates that a student may name.")
    prompts: dict[PartName, str] = Field({}, description="Your own wording for the prompt of any part.")

    def statement(self) -> Document:
        return parse_markdown(self.text)

    @part("accept", title="Policy")
    def ask_accept(self) -> Part[str]:
        return Part(self._prompt("accept"), ACCEPTANCE, lambda: "yes", by_key(Mistake.NOT_ACCEPTED()))

    @part("own_words", title="In your own words")
    def ask_own_words(self) -> Part[str]:
        return self._required_text("own_words", "I may discuss ideas, but the answers must be mine.")

    @part("sources")
    def ask_sources(self) -> Part[str]:
        return self._required_text("sources", "none")

    @part("method")
    def ask_method(self) -> Part[str]:
        return self._required_text("method", "I worked each problem on paper.")

    @part("group", title="Discussion group")
    def ask_group(self) -> Part[tuple[str, ...]]:
        return Part(self._prompt("group"), People(self.group_limit), lambda: (), lambda *_: RIGHT)

    def solution(self) -> Document:
        return ["A declaration is complete once the policy is accepted and every part is filled in."]

    def _prompt(self, name: PartName) -> str:
        return self.prompts.get(name, PROMPTS[name])

    def _required_text(self, name: PartName, sample: str) -> Part[str]:
        def mark(given: str, _: str) -> Verdict:
            return RIGHT if any(map(str.isalpha, given)) else Mistake.NO_WORDS()

        return Part(self._prompt(name), Prose(), lambda: sample, mark)
