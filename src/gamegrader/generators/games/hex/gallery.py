"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.hex.figure import HexBoard

PICTURES = {
    "hex.andor-build": HexBoard(size=5, black=["a5", "d5", "e5"], white=["a4", "b2", "d3"]),
    "hex.andor-read": HexBoard(size=5, black=["a1", "a2", "b3", "b4"], white=["a3", "c1", "c5"]),
    "hex.connections": HexBoard(size=4, black=["b3", "d1", "d4"], white=["b1", "d2"]),
    "hex.fastest-win": HexBoard(size=7, black=["a4", "c2", "d4", "d6", "f3"], white=["b3", "c5", "d1", "f5"]),
    "hex.follow-strategy": HexBoard(size=6, black=["b5", "e2", "f2"], white=["b3", "d2"]),
    "hex.move-order": HexBoard(size=4, black=["a2", "b2", "c3", "d2"], white=["a1", "b3", "c1", "c2"]),
    "hex.mustplay": HexBoard(size=5, black=["c3", "c4", "d3", "d5", "e4"], white=["a2", "b3", "e1", "e3"]),
    "hex.pairing": HexBoard(size=3, black=["b2"], labels={"b1": "A", "c1": "A", "a3": "B", "b3": "B"}),
    "hex.proof-tree": HexBoard(size=4, black=["b1", "b2", "c1", "c3"], white=["a1", "a2", "b3"]),
    "hex.search-cost": HexBoard(size=3, black=["a1", "b3"], white=["a3"]),
    "hex.winning-moves": HexBoard(size=5, black=["a3", "b2", "d3", "e3"], white=["b5", "c1", "c2", "d4"]),
}
GALLERY = GalleryEntry("Hex and Y", PICTURES, position=20)
