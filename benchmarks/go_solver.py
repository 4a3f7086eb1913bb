"""The value and all best moves of generated 3×3 Go positions, and of the empty boards.

Each position starts with empty tables. The hard ones are drawn with the highest `max_search` allowed.
"""

import argparse
import time
from statistics import median

HARDEST = 5_000_000
EMPTY_BOARDS = ((1, 7), (1, 8), (2, 3), (2, 4), (3, 3))


def solved(problem):
    from gamegrader.solvers.go.search import Search

    started = time.process_time()
    search, position = Search(problem.board), problem.position
    value = search.value(position)
    search.best_moves(position, value)
    return time.process_time() - started, search.nodes, value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="the positions of each kind")
    count = parser.parse_args().count
    started = time.perf_counter()
    from gamegrader.generators.games.go.minimax import GoMinimax
    from gamegrader.generators.registry import generate

    solved(GoMinimax(rows=3, cols=3, moves=("b2",)))
    print(f"start-up: {time.perf_counter() - started:.1f} s (imports, and loading or compiling the kernels)")
    kinds = {"usual": {}, "hard": {"max_search": HARDEST}}
    kinds["hard, after 3 moves"] = {"max_search": HARDEST, "moves": 3}
    for title, options in kinds.items():
        problems = [
            generate(GoMinimax, GoMinimax.Options(rows=3, cols=3, **options), str(seed))
            for seed in range(count)
        ]
        seconds, nodes, _ = zip(*map(solved, problems), strict=True)
        times = f"median {1000 * median(seconds):.1f} ms, worst {1000 * max(seconds):.0f} ms"
        print(f"3×3, {title}: {times}, at most {max(nodes):,} nodes", flush=True)
    for rows, cols in EMPTY_BOARDS:
        seconds, nodes, value = solved(GoMinimax(rows=rows, cols=cols))
        print(f"empty {rows}×{cols}: value {value}, {1000 * seconds:.0f} ms, {nodes:,} nodes", flush=True)


if __name__ == "__main__":
    main()
