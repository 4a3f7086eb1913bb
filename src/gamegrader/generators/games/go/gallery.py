"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.go.figure import GoBoard

PICTURES = {
    "go.extra-stone": GoBoard(rows=3, cols=3, black=["a2", "c2", "b3", "c3"], white=["c1"]),
    "go.legal-moves": GoBoard(
        rows=4,
        cols=4,
        black=["b1", "a2", "a3", "d3", "b4", "c4"],
        white=["c1", "b2", "d2", "b3", "c3"],
        marked=["a1", "d1", "a4", "d4"],
    ),
    "go.minimax": GoBoard(rows=2, cols=4, black=["a1", "c1", "c2", "d2"], white=["b1", "b2"]),
    "go.proof-tree": GoBoard(rows=2, cols=2, black=["b1"]),
    "go.score": GoBoard(
        rows=6,
        cols=6,
        black=["d1", "e1", "b2", "e2", "a3", "b3", "d3", "e3", "a4", "c4", "c5"],
        white=["f1", "f2", "f3", "b4", "d4", "e4", "b5", "d5", "b6", "c6"],
    ),
    "go.search-cost": GoBoard(rows=3, cols=3, black=["b1", "c1", "b2", "b3"], white=["a1", "c3"]),
}
GALLERY = GalleryEntry("Go", PICTURES, position=30)
