"""A position of several heaps: its working, and how answers about it are marked."""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from sympy import Rational

from gamegrader.generators import NamedMistake, Verdict, diagnose
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.impartial.notation import HeapPlay, PinPlay
from gamegrader.generators.games.impartial.pins_figure import Pins
from gamegrader.generators.games.impartial.working import plus, xor_sum
from gamegrader.solvers.impartial import Game, Move, grundy_values, play, value_of, winning_moves
from gamegrader.solvers.nim import nim_sum

_MOST_WINNERS_SHOWN = 6


class Mistake(NamedMistake):
    SIZES_FOR_VALUES = "Takes the nim-sum of the heap sizes instead of their Grundy values."
    ADDED_FOR_XOR = "Adds Grundy values instead of XORing them."
    OR_FOR_XOR = "Combines Grundy values by OR instead of XOR."
    ADDED_HEAPS = "Adds the heap sizes."
    WRONG_NIMSUM = "Gives another wrong nim-sum."
    VALUE_AS_SIZE = "Leaves a heap whose size, not whose Grundy value, is the value needed."
    SPLIT_AS_ONE_HEAP = "Values the heaps of a split as one heap of their total size."
    ZEROED_ONE_HEAP = "Moves one heap to the value 0, without regard to the others."
    ILLEGAL_MOVE = "Gives a move that the rule or the position does not allow."
    LOSING_MOVE = "Gives another move that does not win."
    WIN_MISSED = "Answers “none” in a winning position."


@dataclass(frozen=True)
class HeapSum:
    game: Game
    heaps: tuple[int, ...]
    pins: bool = False

    @property
    def notation(self) -> HeapPlay:
        return (PinPlay if self.pins else HeapPlay)(self.heaps, self.game)

    def values(self) -> tuple[int, ...]:
        return grundy_values(self.game, max(self.heaps))

    def total(self) -> int:
        return value_of(self.heaps, self.values())

    def winners(self) -> list[Move]:
        return winning_moves(self.game, self.heaps)

    def _sum_worked(self, heaps: tuple[int, ...]) -> str:
        values = self.values()
        steps = " ⊕ ".join(f"g({heap})" for heap in heaps), xor_sum(values[heap] for heap in heaps)
        return f"The nim-sum is {' = '.join(dict.fromkeys([*steps, str(value_of(heaps, values))]))}."

    def conclusion(self) -> Document:
        values, total, winners = self.values(), self.total(), self.winners()
        if not total:
            return [f"{self._sum_worked(self.heaps)} Every move changes it, so there is no winning move."]
        rows = []
        for heap in dict.fromkeys(self.heaps):
            options = [plus(move.left) for move in winners if move.heap == heap]
            shown = ", ".join(options[:_MOST_WINNERS_SHOWN])
            if len(options) > _MOST_WINNERS_SHOWN:
                shown += ", …"
            rows.append([str(heap), f"{values[heap]} ⊕ {total} = {values[heap] ^ total}", shown or "none"])
        raises = any(values[move.heap] ^ total > values[move.heap] for move in winners)
        remark = " Unlike in Nim, a move can raise a value." if raises else ""
        others = ", as does any other move in the table" if len(winners) > 1 else ""
        return [
            f"{self._sum_worked(self.heaps)} A winning move makes it 0, by changing one heap's value to its "
            f"XOR with {total}.{remark}",
            Table(header=["Heap", "Value needed", "Options with that value"], rows=rows),
            f"So `{self.notation.write(winners[0])}` wins{others}.",
            *([Pins.of(self.heaps, winners[0])] if self.pins else []),
        ]

    def refute_nimsum(self, given: Rational, _: Rational) -> Verdict:
        values, sizes = [self.values()[heap] for heap in self.heaps], self.heaps
        mistaken = {
            Mistake.SIZES_FOR_VALUES("That is the nim-sum of the sizes, not of the values."): nim_sum(sizes),
            Mistake.ADDED_FOR_XOR("That is the ordinary sum of the values."): sum(values),
            Mistake.OR_FOR_XOR("That is the bitwise OR. In a nim-sum, two 1s cancel."): reduce(or_, values),
            Mistake.ADDED_HEAPS("That is the number of stones."): sum(sizes),
        }
        otherwise = Mistake.WRONG_NIMSUM("That is not the nim-sum of the heaps' values.")
        return diagnose(given, mistaken, otherwise).explained(self._sum_worked(sizes))

    def refute_move(self, move: Move | None, _: Move | None) -> Verdict:
        if move is None:
            mistake = Mistake.WIN_MISSED if nim_sum(self.heaps) else Mistake.SIZES_FOR_VALUES
            return mistake("The position is not lost.", feedback=self.conclusion())
        if move.heap not in self.heaps:
            return Mistake.ILLEGAL_MOVE(f"There is no heap of {move.heap}.")
        text, is_legal = self.notation.write(move), move.left in self.game.options(move.heap)
        mistake = self._move_mistake(move, is_legal)
        if not is_legal:
            return mistake(f"The rule does not allow `{text}`.").explained(*self.conclusion())
        # The reply changes a value by the new nim-sum, not the old, so it is never a winning move here.
        after = play(self.heaps, move)
        reply = self.notation.write(winning_moves(self.game, after)[0])
        hint = f"After `{text}` your opponent wins with `{reply}`."
        return mistake(hint, feedback=[f"{hint} {self._sum_worked(after)}", *self.conclusion()])

    def _move_mistake(self, move: Move, is_legal: bool) -> Mistake:
        values = self.values()
        needed = values[move.heap] ^ self.total()
        if nim_sum(play(self.heaps, move)) == 0:
            return Mistake.SIZES_FOR_VALUES
        if move.left == (needed,):
            return Mistake.VALUE_AS_SIZE
        if not is_legal:
            return Mistake.ILLEGAL_MOVE
        if sum(values[heap] for heap in move.left) == needed:
            return Mistake.ADDED_FOR_XOR
        if values[sum(move.left)] == needed:
            return Mistake.SPLIT_AS_ONE_HEAP
        return Mistake.LOSING_MOVE if value_of(move.left, values) else Mistake.ZEROED_ONE_HEAP
