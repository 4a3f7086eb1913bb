"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.documents import GameTree

PICTURES = {
    "mcts.step": GameTree(
        tree=[[None, None], [None, None, None]],
        numbered=True,
        growing=True,
        notes={"A": "7/12", "B": "2/5", "C": "3/6"},
    ),
    "tree.alpha-beta": GameTree(
        tree=[[[[9, -1], [4, 9]], [[8, 6], [6, -2]]], [[[-6, 9], [5, 4]], [[-6, 0], [4, 5], [7, 5]]]],
        numbered=True,
        players=["MAX", "MIN"],
    ),
    "tree.minimax": GameTree(
        tree=[[[-3, -2, 1], [-2, 6, -3]], [[-2, 9], [-1, -7, -2]], [[-8, -4], [0, -1], [0, 4, 1]]],
        numbered=True,
        players=["MAX", "MIN"],
    ),
}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
