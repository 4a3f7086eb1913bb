"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.documents import Piles

PICTURES = {"nim.state-graph": Piles(sizes=[3, 2]), "nim.winning-moves": Piles(sizes=[16, 57, 38, 19])}
GALLERY = GalleryEntry("Nim and impartial games", PICTURES, position=10)
