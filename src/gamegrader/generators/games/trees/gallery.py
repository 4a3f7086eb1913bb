"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.documents import GameTree

PICTURES = {
    "mcts.step": GameTree(tree=[[None, None], [None, None]], numbered=True, notes={"B": "2/5", "C": "3/6"}),
    "tree.alpha-beta": GameTree(tree=[[4, 9], [3, 6, 8]], players=["MAX", "MIN"], cut=["4", "5"]),
    "tree.backward-induction": GameTree(tree=[["3, 1", "0, 2"], "1, 4"], players=["Player 1", "Player 2"]),
    "tree.expectimax": GameTree(
        tree=[[8, 0], [2, 3]], players=["MAX", "Chance"], edges={"1": "1/4", "2": "3/4"}
    ),
    "tree.prune-range": GameTree(tree=[[4, 9], ["x", 6]], players=["MAX", "MIN"], marked=["4"]),
    "tree.minimax": GameTree(tree=[[-3, 1], [2, 6, 5]], players=["MAX", "MIN"]),
}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
