"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry, Illustration

PICTURES = {
    "matrix.all-equilibria": Illustration.of_table(
        "Two pure equilibria.", [["3, 2", "0, 0"], ["1, 1", "2, 3"]], ["3, 2", "2, 3"], 1.3
    ),
    "matrix.dominance": Illustration.of_table(
        "A dominated row.", [["4, 1", "3, 0"], ["2, 2", "1, 5"], ["6, 3", "0, 4"]], ["2, 2", "1, 5"], 1.3
    ),
    "matrix.pure": Illustration.of_table(
        "Best responses.", [["4*, 1", "3, 2"], ["2, 5*", "6*, 5*"]], ["6*, 5*"], 1.5
    ),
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
