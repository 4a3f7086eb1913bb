"""Worked solutions of the Hex types, in words and on the board."""
