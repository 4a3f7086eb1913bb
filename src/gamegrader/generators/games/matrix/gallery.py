"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry, Illustration

PICTURES = {
    "matrix.check-saddle": Illustration.of_table(
        "A saddle point.", [["5", "1", "−7"], ["6", "2", "7"], ["−1", "−9", "3"]], ["2"]
    ),
    "matrix.nash": Illustration.of_table(
        "Pairs of payoffs.", [["3, 3", "0, 5"], ["5, 0", "1, 1"]], ["1, 1"], 1.3
    ),
    "matrix.solve": Illustration.of_table(
        "A mixed strategy.", [["2", "−1", "2/5"], ["1", "3", "3/5"]], ["2/5", "3/5"]
    ),
}
GALLERY = GalleryEntry("Matrix games and chance", PICTURES, position=50)
