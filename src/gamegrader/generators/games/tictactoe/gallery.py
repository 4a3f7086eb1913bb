"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader.generators.games.tictactoe.figure import TicTacToeBoard

PICTURES = {"tictactoe.best-move": TicTacToeBoard(board="o....x...")}
GALLERY = GalleryEntry("Trees and search", PICTURES, position=40)
