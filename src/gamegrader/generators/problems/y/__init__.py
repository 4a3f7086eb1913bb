"""The game of Y."""
