"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.hex.figure import HexBoard

PICTURES = {
    "hex.andor-build": HexBoard(size=4, black=["c2"], white=["a2"], marked=["c1", "d1", "b3", "c3"]),
    "hex.andor-read": HexBoard(size=4, black=["b3"], white=["c3"], labels={"c2": "&", "a4": "|", "b4": "|"}),
    "hex.connections": HexBoard(size=4, black=["b3", "c1"], white=["d2"], marked=["b2", "c2"]),
    "hex.fastest-win": HexBoard(size=5, black=["c2", "b4"], white=["b3", "d3"], marked=["c1", "c3", "b5"]),
    "hex.follow-strategy": HexBoard(size=5, black=["c3"], to_move="white", play=["c2", "d2", "b4", "c4"]),
    "hex.move-order": HexBoard(size=3, black=["a2"], white=["c1"], labels={"b2": "1", "b1": "2", "a3": "3"}),
    "hex.mustplay": HexBoard(size=5, black=["c3", "c4"], white=["a2", "b3", "e1"], marked=["c2", "d2", "d1"]),
    "hex.pairing": HexBoard(size=3, black=["b2"], labels={"b1": "A", "c1": "A", "a3": "B", "b3": "B"}),
    "hex.proof-tree": HexBoard(size=4, black=["b1", "c3"], white=["a1", "b3"], play=["b2", "c2", "a3"]),
    "hex.search-cost": HexBoard(size=3, black=["a1", "b3"], white=["a3"]),
    "hex.winning-moves": HexBoard(size=5, black=["a3", "b2", "d3", "e3"], white=["b5", "c1", "c2", "d4"]),
}
GALLERY = GalleryEntry("Hex and Y", PICTURES, position=20)
