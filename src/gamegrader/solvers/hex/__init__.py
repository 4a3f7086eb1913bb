"""Hex: the rules in `board`, and who wins in `search`."""
