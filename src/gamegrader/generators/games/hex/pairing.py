from contextlib import suppress
from functools import cached_property
from itertools import chain
from random import Random
from string import ascii_uppercase
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.pairing_layout import lay_out
from gamegrader.generators.games.hex.position import LARGEST_BOARD, SIDE, CellName
from gamegrader.generators.games.hex.sided import PlayedProblem, check_free
from gamegrader.generators.notation import YES_NO, Cell, OrNone, cell_name
from gamegrader.solvers.hex.board import Cells, Player, board_of, each
from gamegrader.solvers.hex.pairing import Pair, losing_choice, partner

# B and W are stones in a picture made of characters.
_LETTERS = [letter for letter in ascii_uppercase if letter not in "BW"]

Pairs = tuple[tuple[CellName, CellName], ...]


class HexPairing(PlayedProblem):
    """Follow a pairing strategy in Hex, and say whether it wins.

    The `reply` is the partner of the opponent's last move in `play`. It is `none` if that move is in no pair,
    if its partner is taken, or if it is not the player's turn. The pairing is `winning` if, from the position
    before `play`, the player's stones and any one cell of each pair join the borders. Each part has one
    attempt. Half of the generated pairings have one cell out of place, and lose.
    """

    name = "hex.pairing"
    mistakes = {
        "occupied-cell": "A cell that already has a stone.",
        "other-pair": "A cell of a pair that the opponent did not just enter.",
        "not-the-partner": "Any other reply that the pairing does not call for.",
        "missed-route": "Accepted a pairing that the opponent can get past.",
        "rejected-a-win": "Rejected a pairing that wins.",
    }

    pairs: Pairs = Field(
        min_length=1, max_length=len(_LETTERS), description="Pairs of empty cells, no cell in two of them."
    )

    class Options(Problem.Options):
        size: int = Field(6, ge=4, le=LARGEST_BOARD, description=SIDE)
        pairs: int = Field(4, ge=2, le=7, description="How many pairs there are.")

    @field_validator("pairs")
    @classmethod
    def check_pairs(cls, pairs: Pairs, info: ValidationInfo) -> Pairs:
        check_free(list(chain(*pairs)), info)
        return pairs

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        board, player, is_spoilt = board_of(options.size), rng.choice(list(Player)), rng.random() < 1 / 2
        if not (layout := lay_out(rng, board, player, options.pairs, is_spoilt)):
            return None

        def names(cells: Cells) -> list[str]:
            return sorted(cell_name(*board.place(cell)) for cell in each(cells))

        ours, theirs, pairs = player.name.lower(), player.opponent.name.lower(), map(names, layout.pairs)
        fields = {"size": board.size, ours: names(layout.stones), theirs: names(layout.rival_stones)}
        listed = sorted(pairs)
        entered = rng.sample(listed, rng.randint(2, min(3, options.pairs)))
        play = [name for pair in entered for name in rng.sample(pair, 2)][:-1]
        with suppress(ValueError):
            problem = cls.model_validate(
                fields | {"to_move": theirs, "player": ours, "pairs": listed, "play": play}
            )
            return problem if (problem._losing_choice is not None) == is_spoilt else None
        return None

    def statement(self) -> Document:
        pairs = ", ".join(f"{letter} = {a}/{b}" for letter, (a, b) in zip(_LETTERS, self.pairs, strict=False))
        return [
            self.rules(),
            f"**{self.owner}** follows a pairing strategy: when {self.rival} takes a cell of a pair, "
            f"{self.owner} takes the other, and counts on no further cells. The pairs are {pairs}.",
            self.figure(labels=self._letters),
        ]

    @part("reply", weight=3)
    def ask_reply(self) -> Part[str | None]:
        def mark(given: str | None, key: str | None) -> Verdict:
            if given == key:
                return RIGHT
            cell, feedback = self.cells(filter(None, [given])), [self._why_reply()]
            if cell & ~self.empty_after_play:
                return wrong("occupied-cell", f"{given} already has a stone.", feedback=feedback)
            code = "other-pair" if partner(self._pairs, cell) else "not-the-partner"
            return wrong(code, "The pairing does not call for that.", feedback=feedback)

        prompt = f"{self.the_play()}Which move does the pairing now call for from {self.owner}?"
        return Part(prompt, OrNone(Cell(self.size, self.size)), self._reply, mark, one_attempt=True)

    @part("winning")
    def ask_winning(self) -> Part[str]:
        def mark(given: str, key: str) -> Verdict:
            if given == key:
                return RIGHT
            return wrong("missed-route" if given == "yes" else "rejected-a-win", *self._why_winning())

        prompt = (
            f"In the position drawn, does the pairing win? That is, do {self.owner}'s stones and one cell of "
            f"each pair always join {self.owner}'s borders, whichever cells {self.rival} leaves?"
        )
        return Part(prompt, YES_NO, lambda: "yes" if self._losing_choice is None else "no", mark)

    def solution(self) -> Document:
        return [self._why_reply(), *self._why_winning()]

    def difficulty(self) -> int:
        return len(self.pairs)

    def canonical(self) -> object:
        return [
            self.size,
            self.to_move,
            self.player,
            self.stones,
            self.rival_stones,
            *sorted(self._pairs),
            *self.play,
        ]

    @property
    def _pairs(self) -> list[Pair]:
        return [self.cells(pair) for pair in self.pairs]

    @property
    def _letters(self) -> dict[Pair, str]:
        return dict(zip(self._pairs, _LETTERS, strict=False))

    @cached_property
    def _losing_choice(self) -> Cells | None:
        return losing_choice(self.board, self.side, self.stones, self._pairs)

    def _reply(self) -> str | None:
        last = self.cells(self.play[-1:]) if self.is_players_turn else 0
        reply = partner(self._pairs, last) & self.empty_after_play
        return self.name_of(reply) if reply else None

    def _why_reply(self) -> str:
        if reply := self._reply():
            return f"{self.rival} just took {self.play[-1]}, so {self.owner} takes its partner, **{reply}**."
        return f"No reply is forced: {self.rival} has not just taken a cell whose partner is empty."

    def _why_winning(self) -> Document:
        if (choice := self._losing_choice) is None:
            return [
                f"The pairing wins. Every route across for {self.rival} needs both cells of some pair, "
                f"and {self.rival} gets only one. What each cell of a pair touches for {self.owner}:",
                "\n".join(f"- {letter}: {self._touches(pair)}" for pair, letter in self._letters.items()),
            ]
        route = self.rival_route(choice)
        entries = [cell for cell in each(route) if partner(self._pairs, cell)]
        line = [move for cell in entries for move in (cell, partner(self._pairs, cell))]
        rest, told = route & ~sum(line), "The pairing does not win."
        if not rest:
            line.pop()
        if line:
            told += f" Play can go {self.names(line)}, starting with {self.rival}"
            told += "." if rest else ", who then has joined the borders."
        if rest:
            told += f" No pair stops {self.rival} from crossing by {self.listed(rest)} (marked)."
        return [told, self.figure(line, marked=rest).model_copy(update={"to_move": self.rival.lower()})]

    def _touches(self, pair: Pair) -> str:
        one, other = map(self._neighbours, each(pair))
        both = ", ".join(name for name in one if name in other)
        extras = [
            f"{self.name_of(cell)} {'also ' if both else ''}touches {', '.join(more)}"
            for cell, own, others in zip(each(pair), (one, other), (other, one), strict=True)
            if (more := [name for name in own if name not in others])
        ]
        shared = [f"both touch {both}"] if both else []
        return "; ".join(shared + extras) or "neither touches anything of use"

    def _neighbours(self, cell: Cells) -> list[str]:
        """The borders, the player's groups and the other pairs beside a cell."""
        board, sides = self.board, (("top", "bottom"), ("left", "right"))[self.side]
        near = board.around(cell) & ~partner(self._pairs, cell) & ~cell
        group = board.flood(cell, self.stones | cell)
        borders = zip(sides, board.borders[self.side], strict=True)
        return [
            *(f"the {side} border" for side, border in borders if border & cell),
            *map(self.name_of, each(group & ~cell)),
            *(
                f"all of pair {letter}" if pair & near == pair else self.name_of(pair & near)
                for pair, letter in self._letters.items()
                if pair & near
            ),
        ]
