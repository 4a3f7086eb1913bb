"""Publish examples/hw1.toml, then 6×6 Hex, to 1,000 invented students; and time `--help`."""

import subprocess
import sys
import time

from invented_class import EXAMPLES, GAMEGRADER, course, run

HEX = """slug = "hex"
title = "Hex"
question = [{ id = "hex", problem = "hex.winning-moves", points = 1, options = { size = 6 } }]
"""


def best_of_five(command):
    def once():
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    return min(once() for _ in range(5))


if __name__ == "__main__":
    bare, helped = best_of_five([sys.executable, "-c", ""]), best_of_five([*GAMEGRADER, "--help"])
    print(f"--help: {helped:.2f} s, {helped / bare:.1f} times the start of bare Python")
    with course(1000) as folder:
        (folder / "hex-6x6.toml").write_text(HEX)
        for file in (EXAMPLES / "hw1.toml", folder / "hex-6x6.toml"):
            print(f"{file.name}: {run('assignment', 'publish', 'games', file)}")
