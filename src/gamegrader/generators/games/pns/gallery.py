"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.documents import GameTree

PICTURES = {
    "pns.numbers": GameTree(tree=[[None, [None, None]], [None, None, None]], numbered=True),
    "pns.proof-sets": GameTree(tree=[[None, None], [None, None, None]], numbered=True, marked=["1", "2"]),
}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
