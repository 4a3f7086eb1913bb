"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.go.figure import GoBoard

PICTURES = {
    "go.extra-stone": GoBoard(rows=3, cols=3, black=["a2", "c2", "b3", "c3"], white=["c1"]),
    "go.legal-moves": GoBoard(rows=3, cols=3, black=["b1", "a2"], white=["c1", "b2"], marked=["a1", "a3"]),
    "go.minimax": GoBoard(rows=2, cols=4, black=["a1", "c1", "c2", "d2"], white=["b1", "b2"]),
    "go.proof-tree": GoBoard(rows=2, cols=2, black=["b1"]),
    "go.score": GoBoard(rows=4, cols=5, black=["b1", "b2", "c3", "b4"], white=["c1", "c2", "d3", "c4"]),
    "go.search-cost": GoBoard(rows=3, cols=3, black=["b1", "c1", "b2", "b3"], white=["a1", "c3"]),
}
GALLERY = GalleryEntry("Go", PICTURES, position=30)
