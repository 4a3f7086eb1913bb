"""All winning moves of 30 random positions of each size, beside Benzene if `--peer` names its `mohex`.

Both run on one thread with empty tables for each position. Start-up and clearing are in neither time.
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

POSITIONS = Path(__file__).parent.parent / "tests/data/hex-benchmark.jsonl"
OTHER = {"black": "white", "white": "black"}


def our_moves(case):
    from gamegrader.generators.games.hex.winning_moves import HexWinningMoves
    from gamegrader.solvers.hex.search import Search

    problem = HexWinningMoves(**{field: case[field] for field in HexWinningMoves.model_fields})
    search, position = Search(problem.board), problem.position
    started = time.perf_counter()
    winners = search.winning_moves(position)
    return time.perf_counter() - started, sorted(map(problem.name_of, winners))


def ask(peer, command):
    print(command, file=peer.stdin, flush=True)
    reply = "".join(iter(lambda: peer.stdout.readline().strip(), ""))
    if not reply.startswith("="):
        sys.exit(f"the peer answered “{command}” with “{reply}”")
    return reply[1:].strip()


def peers_moves(peer, case):
    """Move by move, since its own list of winners leaves out those that are dominated."""
    size, mover = case["size"], case["to_move"]
    stones = [f"play {colour} {cell}" for colour in OTHER for cell in case[colour]]
    for command in (f"boardsize {size}", "clear_board", "dfpn-clear-tt", *stones):
        ask(peer, command)
    cells = [f"{letter}{row}" for row in range(1, size + 1) for letter in "abcdefg"[:size]]
    started, winners = time.perf_counter(), []
    for cell in (cell for cell in cells if cell not in case["black"] + case["white"]):
        ask(peer, f"play {mover} {cell}")
        winners += [cell] * (ask(peer, f"dfpn-solve-state {OTHER[mover]}") == mover)
        ask(peer, "undo")
    return time.perf_counter() - started, sorted(winners)


def total(cases, solver, name):
    results = list(map(solver, cases))
    for case, (_, winners) in zip(cases, results, strict=True):
        if winners != sorted(case["winning_moves"]):
            sys.exit(f"{name} finds {winners} for {case}")
    return sum(seconds for seconds, _ in results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="the path of Benzene's mohex")
    path = parser.parse_args().peer
    cases = [json.loads(line) for line in POSITIONS.read_text("utf-8").splitlines()]
    started = time.perf_counter()
    our_moves({"size": 2, "black": [], "white": [], "to_move": "black"})
    print(
        f"our start-up: {time.perf_counter() - started:.1f} s (imports, and loading or compiling the kernels)"
    )
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        peer = path and stack.enter_context(subprocess.Popen([path], text=True, **pipes))
        for size, group in groupby(cases, lambda case: case["size"]):
            positions = list(group)
            ours = total(positions, our_moves, "gamegrader")
            theirs = peer and total(positions, lambda case: peers_moves(peer, case), "the peer")
            compared = f", Benzene {theirs:.2f} s, ratio {ours / theirs:.3f}" if peer else ""
            print(f"{size}×{size}: ours {ours:.3f} s{compared}", flush=True)


if __name__ == "__main__":
    main()
