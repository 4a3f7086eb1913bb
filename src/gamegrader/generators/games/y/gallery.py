"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.y.figure import YBoard

PICTURES = {"y.reduce": YBoard(rows=("b", "bw", "wbb", "wwwb", "wbbbb", "wwwwbb"))}
GALLERY = GalleryEntry("Hex and Y", PICTURES, position=20)
