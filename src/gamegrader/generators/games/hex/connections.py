"""The problem type `hex.connections`."""

from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_entry, part, within_budget
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.explanations.connections import LEGEND, explain_connection
from gamegrader.generators.games.hex.generation.connections import draw_pairs
from gamegrader.generators.games.hex.notation import KIND, PairKinds
from gamegrader.generators.games.hex.position import (
    SIDE,
    CellName,
    Colour,
    PlayerProblem,
    check_on_board,
    row_by_row,
)
from gamegrader.solvers.hex.connections import ConductingBoard, Connection, pair_search

Pair = tuple[str, str]
Kinds = tuple[str, ...]

MOST_PAIRS = 12
MISTAKE_BUDGET = 5_000


class Mistake(NamedMistake):
    USED_BORDERS = "A pair is rated too highly, as it would be if the player's borders conducted."
    SEMI_AS_FULL = "A semi-connection is called full, as when two routes overlap."
    FULL_AS_SEMI = "A full connection is called semi."
    MISSED_CONNECTION = "A pair that can be connected is called none."
    NO_CONNECTION = "A pair that the opponent can always cut is called connected."


class HexConnections(PlayerProblem):
    """Say of pairs of cells whether a Hex player has a full connection, a semi-connection or none.

    Each pair is a separate question, settled by exact search on the whole board. Its two cells count as the
    player's stones, and a chain cannot jump along a border. The kinds are typed in order, or in any order
    after each pair's number or cells. With up to a quarter of the pairs wrong, each loses its share of the
    marks; credit then falls faster, to nothing with half of them wrong. The search may visit 200,000
    positions for each pair, which is enough for about twenty empty cells.
    """

    name = "hex.connections"
    title = "Connections in Hex"
    mistakes = Mistake.meanings()

    player: Colour = Field("black", description="Who tries to connect.")
    pairs: tuple[tuple[CellName, CellName], ...] = Field(
        min_length=1, max_length=MOST_PAIRS, description="Pairs of cells that are empty or the player's."
    )

    class Options(Problem.Options):
        size: int = Field(4, ge=4, le=6, description=SIDE)
        stones: int | None = Field(
            None, ge=2, le=20, description="Stones on the board; by default about a third.", examples=[6]
        )
        pairs: int = Field(5, ge=3, le=MOST_PAIRS, description="How many pairs are asked about.")
        max_cells: int = Field(7, ge=3, le=12, description="The most empty cells that a connection may need.")

    @field_validator("pairs")
    @classmethod
    def check_pairs(cls, pairs: tuple[Pair, ...], info: ValidationInfo) -> tuple[Pair, ...]:
        opponent = "white" if info.data.get("player") == "black" else "black"
        for place, pair in enumerate(pairs):
            check_on_board(pair, info)
            if pair[0] == pair[1]:
                raise ValueError(f"{pair[0]} is paired with itself")
            if set(pair) in map(set, pairs[:place]):
                raise ValueError(f"{pair[0]} and {pair[1]} are paired twice")
            for name in pair:
                if "player" in info.data and name in info.data.get(opponent, ()):
                    raise ValueError(f"{name} has a stone of {opponent.title()}'s")
        return pairs

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        stones = options.stones or options.size**2 // 3 + rng.randint(0, 1)
        player, any_pair = rng.choice(("black", "white")), rng.sample(row_by_row(options.size), 2)
        start = cls.scattered(rng, options.size, stones, player=player, pairs=[any_pair])
        if start and (pairs := draw_pairs(rng, start, options.pairs, options.max_cells)):
            return cls.model_validate(start.model_dump() | {"pairs": pairs})
        return None

    def statement(self) -> Document:
        player, other = self.player_name, self.opponent
        rows = [[str(number), " and ".join(pair)] for number, pair in enumerate(self.pairs, 1)]
        return [
            f"On this Hex board, {player} tries to join two cells by a chain of stones, and {other} tries to "
            "prevent it. They take turns to place a stone on any empty cell. The two cells count as "
            f"{player}'s stones, even if they are empty. The borders do not conduct, and joining the "
            "borders wins nothing. Each pair is a separate question on the position shown.",
            self.figure(),
            f"- **full**: {player} joins them even when {other} moves first.\n"
            f"- **semi**: {player} joins them only by moving first.\n"
            f"- **none**: {other} can prevent it even when {player} moves first.",
            Table(header=["Pair", "Cells"], rows=rows),
        ]

    @part("kinds", title="Kinds of connection")
    def ask_kinds(self) -> Part[Kinds]:
        def refute(given: Kinds, key: Kinds, slips: list[int]) -> Verdict:
            mistakes = [self._mistake(self.pairs[at], given[at], key[at]) for at in slips]
            proofs = [block for at in slips for block in explain_connection(self, self.pairs[at], key[at])]
            hint = "Not every pair is right. For each, try both players moving first."
            return max(mistakes, key=mistakes.count)(hint, feedback=[*proofs, LEGEND])

        prompt = "Is each pair's connection full, semi or none?"
        notation = PairKinds(KIND, len(self.pairs), self.pairs)
        return Part(prompt, notation, lambda: self._solved[0], by_entry(refute), one_attempt=True)

    def solution(self) -> Document:
        kinds = zip(self.pairs, self._solved[0], strict=True)
        return [LEGEND, *(block for pair, kind in kinds for block in explain_connection(self, pair, kind))]

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        return self._solved[1]

    @cached_property
    def _solved(self) -> tuple[Kinds, int]:
        games = [pair_search(self.position, self.side, self.cells(pair)) for pair in self.pairs]
        kinds = tuple(search.connection(stones, empty).name.lower() for search, stones, empty in games)
        return kinds, sum(search.nodes for search, _, _ in games)

    def _mistake(self, pair: Pair, given: str, key: str) -> Mistake:
        said, true = Connection[given.upper()], Connection[key.upper()]
        if said < true:
            return Mistake.MISSED_CONNECTION if said is Connection.NONE else Mistake.FULL_AS_SEMI
        conducting = self.position._replace(board=ConductingBoard(self.size, self.side))
        search, stones, empty = pair_search(conducting, self.side, self.cells(pair), MISTAKE_BUDGET)
        if within_budget(lambda: search.connection(stones, empty), None) is said:
            return Mistake.USED_BORDERS
        return Mistake.NO_CONNECTION if true is Connection.NONE else Mistake.SEMI_AS_FULL
