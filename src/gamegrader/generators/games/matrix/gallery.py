"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry

GALLERY = GalleryEntry("Matrix games and chance", position=50)
