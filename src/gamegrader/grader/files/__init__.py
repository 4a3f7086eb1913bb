"""Images and other files, stored by hash."""
