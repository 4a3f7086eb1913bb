"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.documents import Piles

PICTURES = {"impartial.winning-move": Piles(sizes=[9, 12, 10])}
GALLERY = GalleryEntry("Nim and impartial games", PICTURES, position=10)
