"""The problem type `general.declaration`."""

from itertools import accumulate
from typing import Literal
from unicodedata import east_asian_width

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
MOST_WORDS_REQUIRED = 50
_OWN_WORDS = (
    "I may discuss ideas, but the answers must be mine.",
    " I will not copy from anyone, nor let anyone copy from me.",
    " I will name each person and each source that helped me.",
    " If I am not sure whether something is allowed, I will ask the staff before I do it.",
)


class Mistake(NamedMistake):
    NOT_ACCEPTED = "The policy is not accepted.", "The policy must be accepted."
    NO_WORDS = "A required field has no words in it.", "This needs an answer in words."
    TOO_SHORT = "The policy is restated in too few words."


class Declaration(Problem):
    """Accept the integrity policy, say how you worked, and name a discussion group.

    It has no limit on attempts. The group lists classmates who are on the roster, or is `none`. Words
    are counted between spaces and need a letter; each Chinese, Japanese or Korean character counts as one.
    """

    name = "general.declaration"
    title = "Integrity declaration"
    is_declaration = True
    word_fields = ("text", "prompts")
    mistakes = Mistake.meanings()
    examples = ({"text": "Discuss ideas with anyone, but write up your answers alone."},)

    text: Markdown = Field(description="The policy.")
    group_limit: int = Field(3, ge=1, le=20, description="The most classmates that a student may name.")
    least_words: int = Field(
        1,
        ge=1,
        le=MOST_WORDS_REQUIRED,
        strict=True,
        description="The fewest words that `own_words` may have.",
    )
    prompts: dict[PartName, str] = Field({}, description="Your own wording for the prompt of any part.")

    def statement(self) -> Document:
        return parse_markdown(self.text)

    @part("accept", title="Policy")
    def ask_accept(self) -> Part[str]:
        return Part(self._prompt("accept"), ACCEPTANCE, lambda: "yes", by_key(Mistake.NOT_ACCEPTED()))

    @part("own_words", title="In your own words")
    def ask_own_words(self) -> Part[str]:
        sample = next(text for text in accumulate(_OWN_WORDS) if _count_words(text) >= self.least_words)
        return self._required_text("own_words", sample, self.least_words)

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

    def _required_text(self, name: PartName, sample: str, least: int = 1) -> Part[str]:
        def mark(given: str, _: str) -> Verdict:
            if not (count := _count_words(given)):
                return Mistake.NO_WORDS()
            hint = f"This needs at least {least} words, and has {count}."
            return RIGHT if count >= least else Mistake.TOO_SHORT(hint)

        length = f" Write at least {least} words." if least > 1 else ""
        return Part(self._prompt(name) + length, Prose(), lambda: sample, mark)


def _count_words(text: str) -> int:
    """Chinese and Japanese have no spaces, so each wide letter counts."""
    words = (list(filter(str.isalpha, word)) for word in text.split())
    return sum(max(1, sum(east_asian_width(letter) == "W" for letter in word)) for word in words if word)
