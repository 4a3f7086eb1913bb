"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry, Illustration
from gamegrader.generators.documents import Graph, Piles
from gamegrader.generators.games.impartial.figure import Chocolate

PICTURES = {
    "impartial.classic": Chocolate(rows=[5, 4, 2]),
    "impartial.graph": Graph(edges=[("A", "B"), ("A", "C"), ("B", "D"), ("A", "D")]),
    "impartial.grundy": Illustration.of_table("Grundy values.", ["n12345", "g1231?"], ["?"], 0.7),
    "impartial.outcomes": Illustration.of_table("N and P positions.", ["012345", "PNNPNN"], ["P"], 0.7),
    "impartial.winning-move": Piles(sizes=[9, 12, 10]),
}
GALLERY = GalleryEntry("Nim and impartial games", PICTURES, position=10)
