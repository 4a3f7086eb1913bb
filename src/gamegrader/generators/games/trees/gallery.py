"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.documents import GameTree

PICTURES = {
    "mcts.step": GameTree(tree=[[None, None], [None, None]], numbered=True, notes={"B": "2/5", "C": "3/6"}),
    "tree.alpha-beta": GameTree(tree=[[4, 9], [3, 6, 8]], players=["MAX", "MIN"], cut=["4", "5"]),
    "tree.minimax": GameTree(tree=[[-3, 1], [2, 6, 5]], players=["MAX", "MIN"]),
}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
