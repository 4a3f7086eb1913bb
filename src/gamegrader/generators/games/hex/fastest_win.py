"""The problem type `hex.fastest-win`."""

from functools import cached_property, partial
from random import Random
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.marking.fastest_win import Mistake, miscounts, refute_count, refute_game
from gamegrader.generators.games.hex.position import LARGEST_BOARD, SIDE, Colour, PlayerProblem
from gamegrader.generators.notation import Count, GameLine
from gamegrader.solvers.bitboards import Cells
from gamegrader.solvers.hex.distance import layers, quickest_length, quickest_win, shortest_route


class HexFastestWin(PlayerProblem):
    """Find the fewest stones that join a player's borders, and a quickest game if the opponent helps.

    `stones` has one attempt. For `line`, any shortest game that `player` wins is right, and a longer one
    earns nothing. It lists both players' moves, with no passes, and ends with the winning stone. If an
    instructor's board is so full that the opponent would run out of cells, the answer is `none`.
    """

    name = "hex.fastest-win"
    title = "Fastest win in Hex"
    mistakes = Mistake.meanings()

    player: Colour = Field("black", description="Who is to join the borders.")

    class Options(Problem.Options):
        size: int = Field(9, ge=5, le=LARGEST_BOARD, description=SIDE)
        stones: int | None = Field(
            None, ge=4, le=70, description="Stones on the board; by default about two fifths.", examples=[24]
        )
        fewest: int = Field(4, ge=2, le=10, description="The player needs at least this many more stones.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        stones = options.stones or 2 * options.size**2 // 5 + rng.randint(0, 1)
        problem = cls.scattered(rng, options.size, stones, player=rng.choice(("black", "white")))
        if not problem or problem._needed < options.fewest or not problem._quickest():
            return None
        return problem if miscounts(problem)[Mistake.THROUGH_OPPONENT] != problem._needed else None

    def statement(self) -> Document:
        return [
            f"{self.rules()} Cells touch if they share a side, and nobody may pass.",
            self.figure(),
            f"Suppose that both players want **{self.player_name}** to win, as soon as possible.",
        ]

    @part("stones", title="Fewest stones")
    def ask_stones(self) -> Part[Rational]:
        prompt = f"What is the fewest more stones with which {self.player_name} can join the borders?"
        mark = by_key(partial(refute_count, self), feedback=self._explain_count)
        return Part(prompt, Count(), lambda: Rational(self._needed), mark, one_attempt=True)

    @part("line", weight=2, title="Quickest game")
    def ask_line(self) -> Part[tuple[str, ...]]:
        def mark(given: tuple[str, ...], key: tuple[str, ...]) -> Verdict:
            fault = refute_game(self, given, len(key)) if given or key else None
            return fault.explained(*self._explain_game()) if fault else RIGHT

        prompt = (
            f"Give a quickest game that {self.player_name} wins: the moves of both players in turn, "
            f"{self.mover} first, ending with the winning stone. If there is no such game, answer “none”."
        )
        return Part(prompt, GameLine(self.cell_notation, first=self.to_move), self._quickest, mark)

    def solution(self) -> Document:
        return [*self._explain_count(), *self._explain_game()]

    def difficulty(self) -> int:
        """The stones needed."""
        return self._needed

    @cached_property
    def _route(self) -> Cells:
        return shortest_route(self.board, self.side, self.stones, self.empty) or 0

    @property
    def _needed(self) -> int:
        return self._route.bit_count()

    def _quickest(self) -> tuple[str, ...]:
        return self.names(quickest_win(self.position, self.side))

    def _explain_count(self) -> Document:
        numbered = list(enumerate(layers(self.board, self.side, self.stones, self.empty) or [], 1))
        labels = {layer & ~self._route: str(number) for number, layer in numbered}
        labels |= {layer & self._route: f"{number}*" for number, layer in numbered}
        near, far = ("top row", "bottom row") if self.player == "black" else ("left column", "right column")
        return [
            f"Label each empty cell with the fewest new stones, itself included, that join it to the {near}. "
            f"A 1 goes on the empty cells of the {near}. Each next number goes on the cells that touch the "
            f"last, or touch a chain of {self.player_name}'s stones that does. A chain that is already on "
            f"the {near} passes on a 1.",
            self.figure(labels=labels),
            f"The {far} is first reached with a {self._needed}, so {self.player_name} needs "
            f"**{self._needed}** more. Going back down the numbers gives the starred route: "
            f"{self.listed(self._route)}.",
        ]

    def _explain_game(self) -> Document:
        length = quickest_length(self.position, self.side)
        takes = f"With {self.mover} to move, that takes {length} {'moves' if length > 1 else 'move'}"
        if not (game := quickest_win(self.position, self.side)):
            return [f"{takes}, which is more than the empty cells. So there is no such game."]
        return [
            f"{self.player_name} fills a shortest route while the opponent plays anywhere else. {takes}, "
            f"such as {self.in_order(game)}.",
            self.figure(game),
        ]
