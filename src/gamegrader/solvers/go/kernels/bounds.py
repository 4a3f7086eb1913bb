"""Depth-limited proofs that one player, the prover, can end the game with a score of at least `goal`.

Under superko a value depends on the history, so what is remembered of a board is used in three ways only:

- The move that last worked is tried first.
- A failure is not searched again after the same recent boards. That may hide a proof, but no result is drawn
  from a failure, and the caller counts more boards as recent each time that it looks deeper.
- A proof is used again where the history cannot touch it: it relied on no ban from before its root, and each
  board that the prover makes in it has more of the prover's stones than any board so far, so is new.
"""

from typing import NamedTuple

import numpy as np

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.go.kernels.graph import NO_BOARD, Array, Graph

FAILED, PROVED, OPEN = 0, 1, 2
DEEPEST = 120
_IN_HISTORY = 1
_UNLIMITED = 127
_PRIME = 2**31 - 1

Frame = Array
"""A record with these fields: a position on the line of play, and how far its search has got."""
_FRAME_FIELDS = (
    *("board", "mover", "passes"),
    "most_stones",  # The prover's, on any board so far.
    *("tried", "first", "last"),  # How many moves, and the boards made by the first and the latest.
    "fewest_stones",  # The prover's, on any board that the prover makes in the proof below.
    "earliest_ban",  # When the oldest board was made whose ban the proof below relies on.
    "trail",  # The sum of a hash of each board on the line.
    "key",  # A hash of the position and the recent boards.
)
_FRAME = np.dtype([(name, np.int64) for name in _FRAME_FIELDS])


class Memory(NamedTuple):
    """What is known about one prover and goal. Its arrays are indexed by passes, mover and board."""

    prover: int
    goal: int
    best: Array
    """The board made by the move that last worked."""
    fewest_stones: Array
    """Of a proof that may be used again; else 0."""


class Line(NamedTuple):
    frames: Array
    made: Array
    """When each board was made: 0 for never, `_IN_HISTORY`, or that plus the number of its frame."""
    salt: int
    """It keeps this search's failures apart from those of others."""


class Limits(NamedTuple):
    depth: int
    recent: int
    nodes: int


def new_failures(size: int) -> Array:
    """A hash table of keys, each with the depth that was not enough."""
    return np.zeros((size, 2), np.int32)


def new_memory(graph: Graph, prover: int, goal: int) -> Memory:
    shape = (2, *graph.score.shape)
    return Memory(prover, goal, np.full(shape, NO_BOARD, np.int16), np.zeros(shape, np.int8))


def new_line(graph: Graph, memory: Memory, history: list[int], mover: int, passes: int, serial: int) -> Line:
    frames, made = np.zeros(DEEPEST + 1, _FRAME), np.zeros(graph.score.shape[1], np.int8)
    root, made[history] = frames[0], _IN_HISTORY
    root["board"], root["mover"], root["passes"] = history[-1], mover, passes
    root["most_stones"] = graph.stones[memory.prover, history].max()
    return Line(frames, made, _scramble(-serial))


@kernel
def prove(graph: Graph, memory: Memory, line: Line, failures: Array, limits: Limits) -> tuple[int, int]:
    """The result, which is `OPEN` if the nodes ran out, and the nodes searched."""
    ply, nodes = 0, 1
    result = _open(graph, memory, line, failures, limits, ply)
    while nodes <= limits.nodes:
        frame = line.frames[ply]
        if result == OPEN:
            if _choose_move(graph, memory, line, frame):
                ply, nodes = ply + 1, nodes + 1
                _play(graph, memory, line, ply)
                result = _open(graph, memory, line, failures, limits, ply)
                continue
            result = FAILED if frame["mover"] == memory.prover else PROVED
            _remember(memory, line, failures, frame, result, limits.depth - ply)
        if ply == 0:
            return result, nodes
        ply -= 1
        parent = line.frames[ply]
        if not frame["passes"]:
            line.made[frame["board"]] = 0
        if result == PROVED:
            _absorb(graph, memory, parent, frame)
        if (result == PROVED) == (parent["mover"] == memory.prover):
            memory.best[parent["passes"], parent["mover"], parent["board"]] = frame["board"]
            _remember(memory, line, failures, parent, result, limits.depth - ply)
        else:
            result = OPEN
    return OPEN, nodes


@kernel
def _open(graph: Graph, memory: Memory, line: Line, failures: Array, limits: Limits, ply: int) -> int:
    """The result, if it is plain without trying any move."""
    frame, depth = line.frames[ply], limits.depth - ply
    board, mover, passes = frame["board"], frame["mover"], frame["passes"]
    frame["tried"], frame["fewest_stones"], frame["earliest_ban"] = 0, _UNLIMITED, _UNLIMITED
    is_enough = graph.score[memory.prover, board] >= memory.goal
    if passes == 2 or (passes and is_enough == (mover == memory.prover)):
        return PROVED if is_enough else FAILED
    if memory.fewest_stones[passes, mover, board] > frame["most_stones"]:
        frame["fewest_stones"] = memory.fewest_stones[passes, mover, board]
        return PROVED
    frame["first"] = memory.best[passes, mover, board]
    recent = frame["trail"] - line.frames[max(ply - limits.recent, 0)]["trail"]
    frame["key"] = (line.salt + recent + (limits.recent << 17) + 4 * board + 2 * mover + passes) % _PRIME
    place = frame["key"] % len(failures)
    has_failed = failures[place, 0] == frame["key"] and depth <= failures[place, 1]
    return FAILED if depth == 0 or has_failed else OPEN


@kernel
def _choose_move(graph: Graph, memory: Memory, line: Line, frame: Frame) -> bool:
    """Whether one is left. The remembered move comes first, then a pass, then the others."""
    board, mover = frame["board"], frame["mover"]
    while True:
        turn = frame["tried"]
        frame["tried"] += 1
        after = frame["first"] if turn == 0 else board if turn == 1 else graph.after[mover, board, turn - 2]
        if turn and after == NO_BOARD:
            return False
        if after == NO_BOARD or (turn and after == frame["first"]):
            continue
        if after == board or not line.made[after]:
            frame["last"] = after
            return True
        if mover != memory.prover:
            frame["earliest_ban"] = min(frame["earliest_ban"], line.made[after])


@kernel
def _play(graph: Graph, memory: Memory, line: Line, ply: int) -> None:
    parent, frame = line.frames[ply - 1], line.frames[ply]
    board = parent["last"]
    frame["board"], frame["mover"], frame["trail"] = board, 1 - parent["mover"], parent["trail"]
    frame["passes"] = parent["passes"] + 1 if board == parent["board"] else 0
    frame["most_stones"] = max(parent["most_stones"], graph.stones[memory.prover, board])
    if not frame["passes"]:
        frame["trail"] += _scramble(board)
        line.made[board] = _IN_HISTORY + ply


@kernel
def _scramble(number: int) -> int:
    number = (number * 48_271 + 12_345) % _PRIME
    return number * number % _PRIME * number % _PRIME


@kernel
def _absorb(graph: Graph, memory: Memory, parent: Frame, child: Frame) -> None:
    fewest = child["fewest_stones"]
    if parent["mover"] == memory.prover and not child["passes"]:
        fewest = min(fewest, graph.stones[memory.prover, child["board"]])
    parent["fewest_stones"] = min(parent["fewest_stones"], fewest)
    parent["earliest_ban"] = min(parent["earliest_ban"], child["earliest_ban"])


@kernel
def _remember(memory: Memory, line: Line, failures: Array, frame: Frame, result: int, depth: int) -> None:
    board, mover, passes = frame["board"], frame["mover"], frame["passes"]
    if result == FAILED:
        place = frame["key"] % len(failures)
        failures[place, 0], failures[place, 1] = frame["key"], depth
    elif frame["earliest_ban"] > _IN_HISTORY and frame["earliest_ban"] >= line.made[board]:
        known = memory.fewest_stones[passes, mover, board]
        memory.fewest_stones[passes, mover, board] = max(known, frame["fewest_stones"])
