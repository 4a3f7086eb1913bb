"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.coins.figure import CoinRow

PICTURES = {"coins.expected-turns": CoinRow(coins=[1, 8, 9, 14])}
GALLERY = GalleryEntry("Matrix games and chance", PICTURES, position=50)
