"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry, Illustration
from gamegrader.generators.documents import Graph, Piles

_MOVES = [("2 1", "1 1"), ("2 1", "2"), ("1 1", "1"), ("2", "1"), ("2", "0")]

PICTURES = {
    "nim.pile-targets": Illustration.of_table(
        "Piles and targets.", [["3", "→", "1"], ["4", "→", "6"], ["5", "→", "?"]], ["?"]
    ),
    "nim.state-graph": Graph(edges=_MOVES, marked=["1 1", "0"]),
    "nim.win-probability": Illustration.of_table("Random bits.", ["10?1?", "0?110", "?01?1"], ["?"], 0.7),
    "nim.winning-moves": Piles(sizes=[16, 57, 38, 19]),
}
GALLERY = GalleryEntry("Nim and impartial games", PICTURES, position=10)
