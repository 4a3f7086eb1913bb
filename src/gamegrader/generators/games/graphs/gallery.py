"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.graphs.figure import Network

_EDGES = [("S", "A", 2), ("S", "B", 5), ("A", "G", 6), ("B", "G", 1)]
_PLACES = {"S": (0, 0), "A": (1, 0), "B": (1, 1), "G": (2, 1)}

PICTURES = {
    "graph.heuristic": Network(
        edges=_EDGES, places=_PLACES, notes={"S": "h=5", "A": "h=7", "B": "h=1", "G": "h=0"}
    ),
    "graph.search": Network(edges=_EDGES, places=_PLACES, bold=[("S", "B"), ("B", "G")]),
}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
