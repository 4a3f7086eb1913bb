"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.partisan.figures import DominoBoard, Stalks

PICTURES = {
    "partisan.domineering": DominoBoard(rows=["....", "...#", "#..."], dominoes=[("b1", "b2"), ("c3", "d3")]),
    "partisan.hackenbush": Stalks(stalks=["BRB", "RRBR", "BR"]),
}
GALLERY = GalleryEntry("Partisan games", PICTURES, position=35)
