"""How this problem type appears in the gallery."""

from gamegrader.generators import GalleryEntry, Illustration

_SWEEPS = [["V", "A", "B"], ["0", "0", "0"], ["1", "4", "3"], ["2", "11/2", "?"]]

PICTURES = {"mdp.value-iteration": Illustration.of_table("Values after each sweep.", _SWEEPS, ["?"], 1.1)}
GALLERY = GalleryEntry("Matrix games and chance", PICTURES, position=50)
