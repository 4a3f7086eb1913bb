from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.position import LARGEST_BOARD, SIDE, Colour
from gamegrader.generators.games.hex.sided import SidedProblem
from gamegrader.generators.notation import Cell, Count, GameLine
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.distance import distance, shortest_route, waves
from gamegrader.solvers.hex.quickest import quickest_win


class HexFastestWin(SidedProblem):
    """Find the fewest stones that join a player's borders, and a quickest game if the opponent helps.

    Any game of the least length that `player` wins is right. It lists both players' moves, with no passes,
    and ends with the winning stone; a longer game earns nothing. Where an instructor's board is so full that
    the opponent would run out of cells, the answer is `none`. `stones` has one attempt.
    """

    name = "hex.fastest-win"
    mistakes = {
        "counted-both": "The count includes the opponent's moves.",
        "wrong-player": "The count is the opponent's, or the opponent's moves make the route.",
        "through-opponent": "The count is that of a route through the opponent's stones.",
        "wrong-diagonal": "Cells are taken to touch along the other diagonal.",
        "too-few": "Any other count that is too small.",
        "too-many": "Any other count that is too large.",
        "occupied-cell": "A move is on a cell that has a stone.",
        "played-on": "The game goes on after it is won.",
        "one-side-only": "The opponent's moves are left out.",
        "wrong-borders": "The stones join the opponent's borders.",
        "not-joined": "The game ends before the player has joined the borders.",
        "not-quickest": "The player wins, but could win sooner.",
    }

    player: Colour = Field("black", description="Who is to join the borders.")

    class Options(Problem.Options):
        size: int = Field(9, ge=5, le=LARGEST_BOARD, description=SIDE)
        stones: int | None = Field(
            None, ge=4, le=70, description="Stones on the board; by default about two fifths.", examples=[24]
        )
        fewest: int = Field(4, ge=2, le=10, description="The player needs at least so many more stones.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        stones = options.stones or 2 * options.size**2 // 5 + rng.randint(0, 1)
        problem = cls.scattered(rng, options.size, stones, player=rng.choice(("black", "white")))
        if not problem or problem._needed < options.fewest or not problem._quickest:
            return None
        return problem if problem._misreadings()["through-opponent"] != problem._needed else None

    def statement(self) -> Document:
        return [
            f"{self.rules()} Cells touch if they share a side, and nobody may pass.",
            self.figure(),
            f"Suppose that both players want **{self.owner}** to win, as soon as possible.",
        ]

    @part("stones")
    def ask_stones(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            codes = (code for code, count in self._misreadings().items() if given == count)
            code = next(codes, "too-few" if given < key else "too-many")
            return wrong(code, "That is not the fewest.", feedback=self._worked_count())

        prompt = f"What is the fewest more stones with which {self.owner} can join the borders?"
        return Part(prompt, Count(), lambda: Rational(self._needed), mark, one_attempt=True)

    @part("line", weight=2)
    def ask_line(self) -> Part[tuple[str, ...]]:
        def mark(given: tuple[str, ...], key: tuple[str, ...]) -> Verdict:
            if not (given or key):
                return RIGHT
            if not (fault := self._fault(given)):
                if len(given) == len(key):
                    return RIGHT
                fault = wrong("not-quickest", f"{self.owner} wins that game, but can win sooner.")
            return wrong(fault.code, *fault.hint, feedback=[*fault.hint, *self._worked_line()])

        prompt = (
            f"Give a quickest game that {self.owner} wins: the moves of both players in turn, {self.mover} "
            "first, ending with the winning stone. If there is no such game, answer “none”."
        )
        line = GameLine(Cell(self.size, self.size), first=self.to_move)
        return Part(prompt, line, lambda: tuple(map(self.name_of, self._quickest)), mark)

    def solution(self) -> Document:
        return [*self._worked_count(), *self._worked_line()]

    def difficulty(self) -> int:
        """The stones needed."""
        return self._needed

    @property
    def _first_turn(self) -> int:
        """The moves before the player's first."""
        return int(self.player != self.to_move)

    @cached_property
    def _route(self) -> Cells:
        route = shortest_route(self.board, self.side, self.stones, self.position.empty)
        assert route, "until one player has joined the borders, both have a route"
        return route

    @property
    def _needed(self) -> int:
        return self._route.bit_count()

    @property
    def _length(self) -> int:
        return 2 * self._needed - 1 + self._first_turn

    @cached_property
    def _quickest(self) -> list[Cells]:
        return quickest_win(self.position, self.side)

    def _mirrored(self, cells: Cells) -> Cells:
        return sum(
            self.board.cell(row, self.size - 1 - col) for row, col in map(self.board.place, each(cells))
        )

    def _misreadings(self) -> dict[str, int | None]:
        board, player, stones, empty = self.board, self.side, self.stones, self.position.empty
        return {
            "counted-both": self._length,
            "through-opponent": distance(board, player, stones, board.cells & ~stones),
            "wrong-player": distance(board, player.opponent, board.cells & ~(stones | empty), empty),
            "wrong-diagonal": distance(board, player, self._mirrored(stones), self._mirrored(empty)),
        }

    def _fault(self, line: tuple[str, ...]) -> Verdict | None:
        """Why the line is not a game that the player wins."""
        position, played = self.position.play_out(self.in_order(line))
        if unplayed := line[len(played) :]:
            if not position.is_over:
                hint = f"Move {len(played) + 1} is on {unplayed[0]}, which is taken."
                return wrong("occupied-cell", hint, self.figure(played))
            won = f"{position.to_move.opponent.name.title()} has won at move {len(played)}"
            code = "wrong-player" if position.to_move == self.side else "played-on"
            return wrong(code, f"{won}, so the game ends there.", self.figure(played))
        if position.is_over and position.to_move != self.side:
            return None
        hint = f"At the end of that game, {self.owner} has not joined the borders."
        return wrong(self._why_unjoined(played), hint, self.figure(played))

    def _why_unjoined(self, played: list[Cells]) -> str:
        joins, player = self.board.joins, self.side
        own = self.stones | sum(played[self._first_turn :: 2])
        others = sum(played) & ~own
        causes = {
            "wrong-player": joins(player, self.stones | others)
            or joins(player.opponent, self.board.cells & ~(self.position.empty | own) | others),
            "one-side-only": len(played) < self._length and joins(player, own | others),
            "wrong-borders": joins(player.opponent, own),
            "wrong-diagonal": joins(player, self._mirrored(own)),
        }
        return next((code for code, holds in causes.items() if holds), "not-joined")

    def _worked_count(self) -> Document:
        found = waves(self.board, self.side, self.stones, self.position.empty) or []
        labels = {wave & ~self._route: str(n) for n, wave in enumerate(found, 1)}
        labels |= {wave & self._route: f"{n}*" for n, wave in enumerate(found, 1)}
        near, far = ("top row", "bottom row") if self.player == "black" else ("left column", "right column")
        return [
            f"Label each empty cell with the fewest new stones, itself included, that join it to the {near}. "
            f"A 1 goes on the empty cells of the {near}. Each next number goes on the cells that touch the "
            f"last, or touch a chain of {self.owner}'s stones that does. A chain that is already on the "
            f"{near} passes on a 1.",
            self.figure(labels=labels),
            f"The {far} is first reached with a {self._needed}, so {self.owner} needs **{self._needed}** "
            f"more. Going back down the numbers gives the starred route: {self.listed(self._route)}.",
        ]

    def _worked_line(self) -> Document:
        moves = "moves" if self._length > 1 else "move"
        length = f"With {self.mover} to move, that takes {self._length} {moves}"
        if not self._quickest:
            return [f"{length}, which is more than the empty cells. So there is no such game."]
        return [
            f"{self.owner} fills a shortest route while the opponent plays anywhere else. {length}, "
            f"such as {', '.join(map(self.name_of, self._quickest))}.",
            self.figure(self._quickest),
        ]
