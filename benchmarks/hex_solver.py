"""All winning moves of 30 random positions of each size, beside Benzene if `--peer` names its `mohex`.

Both run on one thread with empty tables for each position, taking turns. The times are processor time, which
for the peer is read from Linux's /proc. Start-up and clearing are in neither.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

DATA = Path(__file__).parent.parent / "tests/data"
POSITIONS = DATA / "hex-benchmark.jsonl", DATA / "hex-benchmark-large.jsonl"
OTHER = {"black": "white", "white": "black"}


def our_moves(case):
    from gamegrader.generators.games.hex.winning_moves import HexWinningMoves
    from gamegrader.solvers.hex.search import Search

    problem = HexWinningMoves(**{field: case[field] for field in HexWinningMoves.model_fields})
    search, position = Search(problem.board), problem.position
    started = time.process_time()
    winners = search.winning_moves(position)
    return time.process_time() - started, sorted(map(problem.name_of, winners))


def ask(peer, command):
    print(command, file=peer.stdin, flush=True)
    reply = "".join(iter(lambda: peer.stdout.readline().strip(), ""))
    if not reply.startswith("="):
        sys.exit(f"the peer answered “{command}” with “{reply}”")
    return reply[1:].strip()


def peers_clock(peer):
    user, system = Path(f"/proc/{peer.pid}/stat").read_text("utf-8").rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peers_moves(peer, case):
    """Move by move, since its own list of winners leaves out those that are dominated."""
    size, mover = case["size"], case["to_move"]
    stones = [f"play {colour} {cell}" for colour in OTHER for cell in case[colour]]
    for command in (f"boardsize {size}", "clear_board", "dfpn-clear-tt", *stones):
        ask(peer, command)
    cells = [f"{letter}{row}" for row in range(1, size + 1) for letter in ascii_lowercase[:size]]
    started, winners = peers_clock(peer), []
    for cell in (cell for cell in cells if cell not in case["black"] + case["white"]):
        ask(peer, f"play {mover} {cell}")
        winners += [cell] * (ask(peer, f"dfpn-solve-state {OTHER[mover]}") == mover)
        ask(peer, "undo")
    return peers_clock(peer) - started, sorted(winners)


def checked(name, case, seconds, winners):
    if winners != sorted(case["winning_moves"]):
        sys.exit(f"{name} finds {winners} for {case}")
    return seconds


def compared(ours, theirs):
    return f"ours {ours:.3f} s" + (f", Benzene {theirs:.2f} s, ratio {ours / theirs:.3f}" if theirs else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="the path of Benzene's mohex")
    parser.add_argument("--sizes", type=int, nargs="+", default=range(4, 10), help="by default 4 to 9")
    parser.add_argument("--each", action="store_true", help="print the times of each position too")
    arguments = parser.parse_args()
    cases = [json.loads(line) for file in POSITIONS for line in file.read_text("utf-8").splitlines()]
    path, cases = arguments.peer, [case for case in cases if case["size"] in arguments.sizes]
    started = time.process_time()
    our_moves({"size": 2, "black": [], "white": [], "to_move": "black"})
    print(
        f"our start-up: {time.process_time() - started:.1f} s (imports, and loading or compiling the kernels)"
    )
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        folder = stack.enter_context(TemporaryDirectory())  # For the log that the peer writes.
        peer = path and stack.enter_context(
            subprocess.Popen([path.resolve()], cwd=folder, text=True, **pipes)
        )
        for size, group in groupby(cases, lambda case: case["size"]):
            times = []
            for number, case in enumerate(group, 1):
                ours = checked("gamegrader", case, *our_moves(case))
                times.append((ours, checked("the peer", case, *peers_moves(peer, case)) if peer else 0))
                if arguments.each:
                    print(f"  {size}×{size}, position {number}: {compared(*times[-1])}", flush=True)
            print(f"{size}×{size}: {compared(*map(sum, zip(*times, strict=True)))}", flush=True)


if __name__ == "__main__":
    main()
