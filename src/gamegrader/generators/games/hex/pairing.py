"""The problem type `hex.pairing`."""

from functools import cached_property
from itertools import chain
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.explanations.pairing import explain_pairing
from gamegrader.generators.games.hex.generation.pairing import draw_pairing
from gamegrader.generators.games.hex.position import (
    LABELS,
    LARGEST_BOARD,
    SIDE,
    CellName,
    MidGameProblem,
    check_empty,
)
from gamegrader.generators.notation import YES_NO, OrNone
from gamegrader.solvers.bitboards import Cells, Player
from gamegrader.solvers.hex.board import board_of
from gamegrader.solvers.hex.pairing import Pair, losing_choice, partner

Pairs = tuple[tuple[CellName, CellName], ...]


class Mistake(NamedMistake):
    OCCUPIED_CELL = "A cell that already has a stone."
    OTHER_PAIR = "A cell of a pair that the opponent did not just enter."
    NOT_THE_PARTNER = "Any other reply that the pairing does not call for."
    MISSED_ROUTE = "Accepted a pairing that the opponent can get past."
    REJECTED_A_WIN = "Rejected a pairing that wins."


class HexPairing(MidGameProblem):
    """Follow a pairing strategy in Hex, and say whether it wins.

    The `reply` is the partner of the opponent's last move in `play`. It is `none` if that move is in no pair,
    if its partner is taken, or if it is not the player's turn. The pairing is `winning` if, from the position
    before `play`, the player's stones and any one cell of each pair join the borders. Each part has one
    attempt. Half of the generated pairings have one cell out of place, and lose.
    """

    name = "hex.pairing"
    title = "Pairing strategies in Hex"
    mistakes = Mistake.meanings()

    pairs: Pairs = Field(
        min_length=1, max_length=len(LABELS), description="Pairs of empty cells, no cell in two of them."
    )

    class Options(Problem.Options):
        size: int = Field(6, ge=4, le=LARGEST_BOARD, description=SIDE)
        pairs: int = Field(4, ge=2, le=7, description="How many pairs there are.")

    @field_validator("pairs")
    @classmethod
    def check_pairs(cls, pairs: Pairs, info: ValidationInfo) -> Pairs:
        check_empty(list(chain(*pairs)), info, distinct=True)
        return pairs

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        player, loses = rng.choice(list(Player)), rng.random() < 1 / 2
        fields = draw_pairing(rng, board_of(options.size), player, options.pairs, loses)
        problem = cls.if_valid(fields) if fields else None
        return problem if problem and (problem._losing_choice is not None) == loses else None

    def statement(self) -> Document:
        pairs = ", ".join(f"{letter} = {a}/{b}" for letter, (a, b) in zip(LABELS, self.pairs, strict=False))
        return [
            self.rules(),
            f"**{self.player_name}** follows a pairing strategy: when {self.opponent} takes a cell of a "
            f"pair, {self.player_name} takes the other, and counts on no further cells. "
            f"The pairs are {pairs}.",
            self.figure(labels=dict(zip(self._pairs, LABELS, strict=False))),
        ]

    @part("reply", weight=3)
    def ask_reply(self) -> Part[str | None]:
        def refute(given: str | None, key: str | None) -> Verdict:
            cell = self.cell(given) if given else 0
            if cell & ~self.empty_after_play:
                return Mistake.OCCUPIED_CELL(f"{given} already has a stone.")
            mistake = Mistake.OTHER_PAIR if partner(self._pairs, cell) else Mistake.NOT_THE_PARTNER
            return mistake("The pairing does not call for that.")

        prompt = f"{self.play_sentence()}Which move does the pairing now call for from {self.player_name}?"
        mark = by_key(refute, feedback=lambda: [self._explain_reply()])
        return Part(prompt, OrNone(self.cell_after_play), self._reply, mark, one_attempt=True)

    @part("winning", title="Whether it wins")
    def ask_winning(self) -> Part[str]:
        def refute(given: str, key: str) -> Verdict:
            mistake = Mistake.MISSED_ROUTE if given == "yes" else Mistake.REJECTED_A_WIN
            return mistake(*explain_pairing(self, self._pairs, self._losing_choice))

        prompt = (
            f"In the position drawn, does the pairing win? That is, do {self.player_name}'s stones and one "
            f"cell of each pair always join {self.player_name}'s borders, whichever cells {self.opponent} "
            "leaves?"
        )
        return Part(prompt, YES_NO, lambda: "yes" if self._losing_choice is None else "no", by_key(refute))

    def solution(self) -> Document:
        return [self._explain_reply(), *explain_pairing(self, self._pairs, self._losing_choice)]

    def difficulty(self) -> int:
        return len(self.pairs)

    def canonical(self) -> object:
        position = self.size, self.to_move, self.player, self.stones, self.opponent_stones
        return [*position, *sorted(self._pairs), *self.play]

    @property
    def _pairs(self) -> list[Pair]:
        return [self.cells(pair) for pair in self.pairs]

    @cached_property
    def _losing_choice(self) -> Cells | None:
        return losing_choice(self.board, self.side, self.stones, self._pairs)

    def _reply(self) -> str | None:
        last = self.cells(self.play[-1:]) if self.is_players_turn else 0
        reply = partner(self._pairs, last) & self.empty_after_play
        return self.name_of(reply) if reply else None

    def _explain_reply(self) -> str:
        player, opponent = self.player_name, self.opponent
        if reply := self._reply():
            return f"{opponent} just took {self.play[-1]}, so {player} takes its partner, **{reply}**."
        return f"No reply is forced: {opponent} has not just taken a cell whose partner is empty."
