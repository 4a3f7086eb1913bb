from contextlib import suppress
from functools import cached_property
from itertools import combinations, islice
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, table_score
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.explaining import PAIRS
from gamegrader.generators.games.hex.linking import Linking
from gamegrader.generators.games.hex.notation import KIND, PairKinds
from gamegrader.generators.games.hex.position import LARGEST_BOARD, SIDE, CellName, Colour, check_on_board
from gamegrader.generators.games.hex.sided import SidedProblem
from gamegrader.generators.notation import cell_name
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Board, Cells, each
from gamegrader.solvers.hex.distance import distance
from gamegrader.solvers.hex.duels import NODE_BUDGET, Conducting, Connection, Duel, between

Pair = tuple[str, str]
Kinds = tuple[str, ...]

MOST_PAIRS = 12
# A pair that needs more is too hard to settle by hand.
QUICK_BUDGET = 300
MISTAKE_BUDGET = 5_000

LEGEND = f"A picture shows the two cells as X, and marks the cells that the first strategy uses. {PAIRS}"


class HexConnections(SidedProblem):
    """Say of pairs of cells whether a Hex player has a full connection, a semi-connection or none.

    Each pair is a separate question, settled by exact search on the whole board. Its two cells count as the
    player's, and the borders do not conduct. Kinds are typed in order, or in any order after each pair's
    number or cells. Each slip costs one entry at first, and half of them wrong earns nothing. The search may
    visit 200,000 positions for each pair, which is enough for about twenty empty cells.
    """

    name = "hex.connections"
    mistakes = {
        "used-borders": "A pair is rated too highly, as it would be if the player's borders conducted.",
        "semi-as-full": "A semi-connection is called full, as when two routes overlap.",
        "full-as-semi": "A full connection is called semi.",
        "missed-connection": "A pair that can be connected is called none.",
        "no-connection": "A pair that the opponent can always cut is called connected.",
    }

    player: Colour = Field("black", description="Who tries to connect.")
    pairs: tuple[tuple[CellName, CellName], ...] = Field(
        min_length=1, max_length=MOST_PAIRS, description="Cells that are empty or the player's."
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
            check_on_board(pair, info.data.get("size", LARGEST_BOARD))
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
        names = [cell_name(row, col) for row in range(options.size) for col in range(options.size)]
        player, any_pair = rng.choice(("black", "white")), rng.sample(names, 2)
        if not (judge := cls.scattered(rng, options.size, stones, player=player, pairs=[any_pair])):
            return None
        barred = judge.white if player == "black" else judge.black
        candidates = list(combinations([name for name in names if name not in barred], 2))
        rng.shuffle(candidates)
        # The kinds are drawn first, so that none is a better guess than another.
        wanted = [rng.choice(list(Connection)) for _ in range(options.pairs)]
        if len(set(wanted)) == 1:
            return None
        found: dict[Connection, list[Pair]] = {}
        # Full connections are the rarest, so a position that lacks them is dropped soonest this way.
        for kind in sorted(set(wanted), reverse=True):
            worthy = (pair for pair in candidates if judge._is_worth_asking(pair, kind, options.max_cells))
            found[kind] = list(islice(worthy, wanted.count(kind)))
            if len(found[kind]) < wanted.count(kind):
                return None
        return cls.model_validate(judge.model_dump() | {"pairs": [found[kind].pop() for kind in wanted]})

    def statement(self) -> Document:
        player, other = self.owner, self.rival
        return [
            f"On this Hex board, {player} tries to join two cells by a chain of stones, and {other} tries to "
            "prevent it. They take turns to place a stone on any empty cell. The two cells count as "
            f"{player}'s stones, even if they are empty. The borders do not conduct, and joining the "
            "borders wins nothing. Each pair is a separate question on the position shown.",
            self.figure(),
            f"- **full**: {player} joins them even when {other} moves first.\n"
            f"- **semi**: {player} joins them only by moving first.\n"
            f"- **none**: {other} can prevent it even when {player} moves first.",
            Table(
                header=["Pair", "Cells"],
                rows=[[str(number), " and ".join(pair)] for number, pair in enumerate(self.pairs, 1)],
            ),
        ]

    @part("kinds")
    def ask_kinds(self) -> Part[Kinds]:
        def mark(given: Kinds, key: Kinds) -> Verdict:
            slips = [slip for slip in zip(self.pairs, given, key, strict=True) if slip[1] != slip[2]]
            if not slips:
                return RIGHT
            mistakes = [self._mistake(*slip) for slip in slips]
            hint = "Not every pair is right. For each, try both players moving first."
            feedback = [block for pair, _, kind in slips for block in self._explained(pair, kind)]
            code = max(mistakes, key=mistakes.count)
            return Verdict(table_score(len(slips), len(key)), code, [hint], [*feedback, LEGEND])

        prompt = "Is each pair's connection full, semi or none?"
        return Part(
            prompt, PairKinds(KIND, len(self.pairs), self.pairs), lambda: self._kinds, mark, one_attempt=True
        )

    def solution(self) -> Document:
        explained = map(self._explained, self.pairs, self._kinds)
        return [LEGEND, *(block for blocks in explained for block in blocks)]

    def difficulty(self) -> int:
        """The positions that the search looks at."""
        return sum(nodes for _, nodes in self._solved)

    def _duel(
        self, pair: Pair, budget: int = NODE_BUDGET, on: Board | None = None
    ) -> tuple[Duel, Cells, Cells]:
        """With the player's stones, and the empty cells."""
        ends = self.cells(pair)
        duel = Duel(between(on or self.board, *each(ends)), self.side, budget)
        return duel, self.stones | ends, self.position.empty & ~ends

    @cached_property
    def _solved(self) -> list[tuple[Connection, int]]:
        return [
            (duel.connection(stones, empty), duel.nodes)
            for duel, stones, empty in map(self._duel, self.pairs)
        ]

    @property
    def _kinds(self) -> Kinds:
        return tuple(kind.name.lower() for kind, _ in self._solved)

    def _is_worth_asking(self, pair: Pair, kind: Connection, max_cells: int) -> bool:
        """Not cells that touch, are walled off or make a bare bridge, nor a proof that needs many cells."""
        (duel, stones, empty), is_full = self._duel(pair, QUICK_BUDGET), kind is Connection.FULL
        gap = distance(duel.board, self.side, stones, empty)
        # To fill a gap moving second, the player needs twice as many cells.
        if not gap or (is_full and 2 * gap > max_cells):
            return False
        with suppress(OverBudget):
            if duel.result(stones, empty, False).joins == is_full and duel.connection(stones, empty) is kind:
                needed = duel.tidy(stones, empty, moving_first=not is_full).carrier
                return (2 if kind is Connection.NONE else 3) <= needed.bit_count() <= max_cells
        return False

    def _mistake(self, pair: Pair, given: str, key: str) -> str:
        said, true = Connection[given.upper()], Connection[key.upper()]
        if said < true:
            return "missed-connection" if said is Connection.NONE else "full-as-semi"
        duel, stones, empty = self._duel(pair, MISTAKE_BUDGET, Conducting(self.size, self.side))
        with suppress(OverBudget):
            if duel.connection(stones, empty) is said:
                return "used-borders"
        return "no-connection" if true is Connection.NONE else "semi-as-full"

    def _explained(self, pair: Pair, kind: str) -> Document:
        title = f"**{' and '.join(pair)}: {kind}.**"
        with suppress(OverBudget):
            duel, stones, empty = self._duel(pair)
            return list(Linking(self, duel).proof(stones, empty, self.cells(pair), title))
        return [f"{title} The proof is too large to write out."]
