"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry

GALLERY = GalleryEntry("Written by you", position=60)
