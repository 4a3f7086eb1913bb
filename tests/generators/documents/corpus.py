"""Markdown and LaTeX as instructors of games, algorithms and discrete maths write it, and as students do."""

from tests.paths import ROOT

_FOLDER = ROOT / "tests/data/written"
CORPUS = {path.stem: path.read_text("utf-8") for path in sorted(_FOLDER.glob("*.md"))}
ESSAY = (_FOLDER / "essay.txt").read_text("utf-8")
