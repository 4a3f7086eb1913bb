"""The problem type `general.order-lines`."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb, factorial
from random import Random
from string import ascii_uppercase
from typing import Self

from gamegrader.generators import RIGHT, Part, Verdict, part, table_score
from gamegrader.generators.documents import Document, parse_markdown
from gamegrader.generators.games.general.helpers.examples import HEX_PROOF, NIM_SUM
from gamegrader.generators.games.general.helpers.letters import lettered
from gamegrader.generators.games.general.helpers.order_lines_fields import OrderLinesFields
from gamegrader.solvers import dependencies

MOST_SHUFFLES = 50
GUESSABLE_LINES = 3
UNPAID_PAIRS = Fraction(1, 3)
"""A random order breaks half of the dependent pairs on average, however few the dependencies are."""

Order = tuple[int, ...]


class OrderLines(OrderLinesFields):
    """Put shuffled lines of a proof or a program in order.

    The file's lines are lettered from A as listed, and each student sees them shuffled and lettered afresh.
    Any order that respects the dependencies is right, and lines that read the same are interchangeable.

    For partial credit, take each pair of lines of which one must come first. The score falls to nothing when
    a third of those pairs are the wrong way round, since a random order has half of them so. It falls further
    for each line left out and each distractor used.
    With three lines or fewer there is one attempt. To correct the key, change `needs` or `distractors`.
    [Code questions](code-questions.md#ordering-lines) has an example.
    """

    name = "general.order-lines"
    title = "Put lines in order"
    key_fields = ("needs", "distractors", "explanation")
    word_fields = ("text", "explanation")
    mistakes = {
        "reversed": "The order is right when read from last to first.",
        "used-distractor": "A line that does not belong is used.",
        "broken-dependency": "A line stands ahead of one that it needs.",
    }
    examples = (HEX_PROOF, NIM_SUM)

    def personalised(self, rng: Random) -> Self:
        """Shuffle the lines, if possible so that copying them out earns nothing, even without distractors."""
        shuffles: dict[Order, Fraction] = {}
        tries = min(MOST_SHUFFLES, factorial(len(self.lines))) if any(self.graph.values()) else 1
        while len(shuffles) < tries and all(shuffles.values()):
            shuffle = tuple(rng.sample(range(len(self.lines)), len(self.lines)))
            shuffles[shuffle] = self._score(self._as_meant([line for line in shuffle if line in self.before]))
        best = min(shuffles, key=shuffles.__getitem__)
        return self.model_copy(update={"order": "".join(ascii_uppercase[line] for line in best)})

    def statement(self) -> Document:
        return [*parse_markdown(self.text), *self._listing(self.notation.shown)]

    @part("order")
    def ask_order(self) -> Part[Order]:
        which = "Use every line once." if self.use_all else "Leave out any line that does not belong."
        prompt = f"Put the lines in order. {which}"
        if self.code:
            prompt += " Each keeps the indentation shown."
        is_guessable = len(self.lines) <= GUESSABLE_LINES
        return Part(prompt, self.notation, self._key, self._mark, one_attempt=is_guessable)

    def solution(self) -> Document:
        key, letter, needs, notes = self._key(), self.notation.letter, self.graph, []
        if dependencies.bound_pairs(self.before, key) < comb(len(key), 2):
            rules = [f"{letter(n)} follows {' and '.join(map(letter, needs[n]))}" for n in key if needs[n]]
            notes.append(f"Any order is right{' in which ' if rules else ''}{'; '.join(rules)}.")
        if unused := [letter(line) for line in self.notation.shown if line not in key]:
            notes.append(f"Left out: {', '.join(unused)}.")
        lead = f"A right order is {self.notation.write(key)}."
        return [lead, *self._listing(key), *notes, *parse_markdown(self.explanation)]

    def spelled_out(self, part: str, value: Order) -> Document:
        return self._listing(value)

    def _key(self) -> Order:
        return dependencies.first_order(self.graph)

    def _listing(self, order: Order) -> Document:
        lines = [(self.notation.letter(line), self.lines[line]) for line in order]
        if not self.code:
            return lettered(lines)
        listing = "\n".join(
            f"{' ' if number else letter} | {row}"
            for letter, text in lines
            for number, row in enumerate(text.expandtabs(4).splitlines())
        )
        # Every row starts with a letter or a bar, so no code can close the fence.
        return [f"```\n{listing}\n```"]

    def _score(self, order: Order) -> Fraction:
        broken, pairs = self._broken(order), dependencies.bound_pairs(self.before, order)
        chosen = table_score(len(self.before.keys() ^ set(order)), len(self.before))
        return chosen * table_score(len(broken), pairs or 1, UNPAID_PAIRS)

    def _as_meant(self, order: Sequence[int]) -> Order:
        """The order with identical lines assigned in the way that earns most."""
        readings = dependencies.readings(order, self.copies)
        return max(readings, key=lambda reading: (self._score(reading), -len(self._broken(reading))))

    def _broken(self, order: Order) -> list[tuple[int, int]]:
        return dependencies.broken_pairs(self.before, order)

    def _mark(self, given: Order, _: Order) -> Verdict:
        meant = self._as_meant(given)
        if (score := self._score(meant)) == 1:
            return RIGHT
        letter = dict(zip(meant, map(self.notation.letter, given), strict=True))
        if stray := [line for line in meant if line not in self.before]:
            code, hint = "used-distractor", f"Line {letter[stray[0]]} does not belong."
        elif broken := self._broken(meant):
            code = "reversed" if self._score(self._as_meant(given[::-1])) == 1 else "broken-dependency"
            hint = f"Line {letter[broken[0][0]]} cannot come before line {letter[broken[0][1]]}."
        else:
            code, hint = "incomplete", "Those lines are not a whole answer."
        return Verdict(score, code, [hint], [hint, *self.solution()])
