"""How this problem type appears in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.player.figures import PilesReplay

PICTURES = {"code.player": PilesReplay(sizes=(3, 4, 5), play=("(2, 2)", "(1, 4)"), thrown=1, better="(0, 2)")}
GALLERY = GalleryEntry("Programs", PICTURES, position=55)
