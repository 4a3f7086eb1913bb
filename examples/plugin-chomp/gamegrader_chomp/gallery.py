"""How Chomp appears in the gallery."""

from gamegrader.generators import GalleryEntry
from gamegrader_chomp.figure import ChompBar

GALLERY = GalleryEntry("Chomp", {"chomp.winning-bite": ChompBar(rows=(6, 6, 4, 2))})
