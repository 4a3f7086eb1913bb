"""The problem types that come with gamegrader, one module each."""

from gamegrader.generators import Problem
from gamegrader.generators.problems.general.choice import Choice
from gamegrader.generators.problems.general.declaration import Declaration
from gamegrader.generators.problems.general.essay import Essay
from gamegrader.generators.problems.general.short import Short
from gamegrader.generators.problems.hex.winning_moves import HexWinningMoves
from gamegrader.generators.problems.matrix.solve import SolveMatrix
from gamegrader.generators.problems.nim.pile_targets import PileTargets
from gamegrader.generators.problems.nim.win_probability import WinProbability
from gamegrader.generators.problems.nim.winning_moves import NimWinningMoves

BUILT_IN: tuple[type[Problem], ...] = (
    Choice,
    Declaration,
    Essay,
    Short,
    HexWinningMoves,
    SolveMatrix,
    PileTargets,
    WinProbability,
    NimWinningMoves,
)
