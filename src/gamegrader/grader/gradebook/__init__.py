"""From marks to grades."""
