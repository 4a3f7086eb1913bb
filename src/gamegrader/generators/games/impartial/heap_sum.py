"""A position of several heaps: its working, and how answers about it are marked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from sympy import Rational

from gamegrader.generators import RIGHT, Verdict, wrong
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.impartial.working import plus, xor_sum
from gamegrader.generators.games.nim.binary import means
from gamegrader.generators.notation.heap_moves import HeapPlay
from gamegrader.solvers.impartial import Game, Move, grundy_values, play, value_of, winning_moves
from gamegrader.solvers.nim import nim_sum

_MOST_WINNERS_SHOWN = 6


@dataclass(frozen=True)
class HeapSum:
    game: Game
    heaps: tuple[int, ...]

    @property
    def notation(self) -> HeapPlay:
        return HeapPlay(self.heaps, self.game)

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
            found = [plus(move.left) for move in winners if move.heap == heap]
            shown = ", ".join(found[:_MOST_WINNERS_SHOWN])
            if len(found) > _MOST_WINNERS_SHOWN:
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
        ]

    def mark_nimsum(self, given: Rational, key: Rational) -> Verdict:
        if means(given, int(key)):
            return RIGHT
        values = [self.values()[heap] for heap in self.heaps]
        mistaken = [
            (
                nim_sum(self.heaps),
                "sizes-for-values",
                "That is the nim-sum of the sizes, not of the values.",
            ),
            (sum(values), "added-for-xor", "That is the ordinary sum of the values."),
            (reduce(or_, values), "or-for-xor", "That is the bitwise OR. In a nim-sum, two 1s cancel."),
            (sum(self.heaps), "added-heaps", "That is the number of stones."),
        ]
        named = ((code, hint) for number, code, hint in mistaken if given == number)
        code, hint = next(named, ("wrong-nimsum", "That is not the nim-sum of the heaps' values."))
        return wrong(code, hint, feedback=[hint, self._sum_worked(self.heaps)])

    def mark_move(self, given: Move | None, key: Move | None) -> Verdict:
        if given == key or given in self.winners():
            return RIGHT
        if given is None:
            code = "win-missed" if nim_sum(self.heaps) else "sizes-for-values"
            return wrong(code, "The position is not lost.", feedback=self.conclusion())
        return self._refute(given)

    def _refute(self, move: Move) -> Verdict:
        text = self.notation.write(move)
        if move.heap not in self.heaps:
            return wrong("illegal-move", f"There is no heap of {move.heap}.")
        is_legal = move.left in self.game.options(move.heap)
        code = next(self._diagnoses(move, is_legal), "losing-move" if is_legal else "illegal-move")
        if not is_legal:
            hint = f"The rule does not allow `{text}`."
            return wrong(code, hint, feedback=[hint, *self.conclusion()])
        # The reply changes a value by the new nim-sum, not the old, so it is never a winning move here.
        after = play(self.heaps, move)
        reply = self.notation.write(winning_moves(self.game, after)[0])
        hint = f"After `{text}` your opponent wins with `{reply}`."
        return wrong(code, hint, feedback=[f"{hint} {self._sum_worked(after)}", *self.conclusion()])

    def _diagnoses(self, move: Move, is_legal: bool) -> Iterator[str]:
        values = self.values()
        needed = values[move.heap] ^ self.total()
        if nim_sum(play(self.heaps, move)) == 0:
            yield "sizes-for-values"
        if move.left == (needed,):
            yield "value-as-size"
        if is_legal and sum(values[heap] for heap in move.left) == needed:
            yield "added-for-xor"
        if is_legal and values[sum(move.left)] == needed:
            yield "split-as-one-heap"
        if is_legal and value_of(move.left, values) == 0:
            yield "zeroed-one-heap"
