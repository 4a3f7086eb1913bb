"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.tiles.figure import Panel, TileBoards

PICTURES = {"tiles.solve": TileBoards(cols=3, panels=(Panel("Start", (3, 0, 4, 1, 7, 2, 8, 6, 5)),))}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
