"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.documents import GameTree, Graph

PICTURES = {
    "pns.counterexample": Graph(
        edges=[("A", "B"), ("A", "C"), ("B", "1"), ("B", "2"), ("C", "2"), ("C", "3")], marked=["2"]
    ),
    "pns.numbers": GameTree(tree=[[None, [None, None]], [None, None, None]], numbered=True),
    "pns.proof-sets": GameTree(tree=[[None, None], [None, None, None]], numbered=True, marked=["1", "2"]),
}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
