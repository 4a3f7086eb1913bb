from typing import Literal

from pydantic import Field

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.notation import People, Prose, Word

ACCEPTANCE = Word({"yes": ("y", "accept", "agree", "true"), "no": ("n", "decline", "disagree", "false")})
PROMPTS = {
    "accept": "Do you accept this policy?",
    "own_words": "Say in your own words what the policy asks of you.",
    "sources": "List the sources and tools that you used, or write “none”.",
    "method": "Describe how you worked.",
    "group": "With whom did you discuss this assignment?",
}


class Declaration(Problem):
    """Accept the integrity policy, say how you worked, and name a discussion group.

    It has no limit on attempts. The group is of classmates on the roster, or `none`.
    """

    name = "general.declaration"
    is_declaration = True
    word_fields = ("text", "prompts")
    mistakes = {
        "not-accepted": "The policy is not accepted.",
        "no-words": "A required field has no words in it.",
    }
    examples = ({"text": "Discuss ideas with anyone, but write up your answers alone."},)

    text: Markdown = Field(description="The policy.")
    group_limit: int = Field(3, ge=1, le=20, description="The most classmates that a student may name.")
    prompts: dict[Literal["accept", "own_words", "sources", "method", "group"], str] = Field(
        {}, description="Your own wording of any part."
    )

    def statement(self) -> Document:
        return parse_markdown(self.text)

    @part("accept")
    def ask_accept(self) -> Part[str]:
        def mark(given: str, key: str) -> Verdict:
            return RIGHT if given == key else wrong("not-accepted", "The policy must be accepted.")

        return Part(self._prompt("accept"), ACCEPTANCE, lambda: "yes", mark)

    @part("own_words")
    def ask_own_words(self) -> Part[str]:
        return self._required_text("own_words", "I may discuss ideas, but the answers must be mine.")

    @part("sources")
    def ask_sources(self) -> Part[str]:
        return self._required_text("sources", "none")

    @part("method")
    def ask_method(self) -> Part[str]:
        return self._required_text("method", "I worked each problem on paper.")

    @part("group")
    def ask_group(self) -> Part[tuple[str, ...]]:
        return Part(self._prompt("group"), People(self.group_limit), lambda: (), lambda *_: RIGHT)

    def solution(self) -> Document:
        return ["A declaration is complete once the policy is accepted and every part is filled in."]

    def _prompt(self, name: str) -> str:
        own: dict[str, str] = {str(part): text for part, text in self.prompts.items()}
        return own.get(name, PROMPTS[name])

    def _required_text(self, name: str, sample: str) -> Part[str]:
        def mark(given: str, _: str) -> Verdict:
            has_words = any(character.isalpha() for character in given)
            return RIGHT if has_words else wrong("no-words", "This needs an answer in words.")

        return Part(self._prompt(name), Prose(), lambda: sample, mark)
