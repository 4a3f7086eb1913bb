"""Verdicts on a mustplay region, and on the winning moves within it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gamegrader.generators import NamedMistake, Verdict, mark_set
from gamegrader.generators.games.hex.marking.winning_moves import refute_move
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.generators.notation import SetOf
from gamegrader.solvers.bitboards import union
from gamegrader.solvers.hex.threats import Threat, mustplay_region

Names = frozenset[str]


class Mistake(NamedMistake):
    TOOK_UNION = "Every cell of any carrier, in place of those in all of them."
    MOVES_LEFT_OUT = "The carriers were intersected without their own moves."
    OUTSIDE_CARRIER = "A cell that some carrier does not hold, so that its threat still stands."
    WHOLE_REGION = "Every cell of the region, as if stopping the threats shown were enough to win."
    LOSING_MOVE = "A move in the region that loses to another threat."
    OCCUPIED_CELL = "A cell that already has a stone."


def mark_region(start: HexPosition, threats: Sequence[Threat], given: Names, key: Names) -> Verdict:
    moves, carried = map(union, zip(*threats, strict=True))
    refute = partial(_refute_outside, start, threats)
    verdict = mark_set(SetOf(start.cell_notation), given, key, refute, carried.bit_count())
    if given != key and start.cells(given) == carried:
        return replace(verdict, code=Mistake.TOOK_UNION.code)
    if given != key and start.cells(given) == start.cells(key) & ~moves:
        verdict = verdict.explained("A threat's own move is part of its carrier.")
        return replace(verdict, code=Mistake.MOVES_LEFT_OUT.code)
    return verdict


def mark_moves(start: HexPosition, threats: Sequence[Threat], given: Names, key: Names) -> Verdict:
    region = start.name_set(mustplay_region(start.empty, threats))

    def refute(name: str) -> Verdict:
        if name not in region:
            return _refute_outside(start, threats, name)
        mistake = Mistake.WHOLE_REGION if given == region else Mistake.LOSING_MOVE
        return replace(refute_move(start, given, key, name), code=mistake.code)

    return mark_set(SetOf(start.cell_notation), given, key, refute, len(region))


def _refute_outside(start: HexPosition, threats: Sequence[Threat], name: str) -> Verdict:
    if not (cell := start.cell(name) & start.empty):
        return Mistake.OCCUPIED_CELL(f"{name} already has a stone.")
    number, (move, carrier) = next((n, t) for n, t in enumerate(threats, 1) if not cell & t.carrier)
    hint = f"{name} is outside the carrier of threat {number}"
    line = f"{hint}, so {start.opponent} wins with {start.name_of(move)}."
    return Mistake.OUTSIDE_CARRIER(f"{hint}.", feedback=[line, start.figure([cell, move], marked=carrier)])
