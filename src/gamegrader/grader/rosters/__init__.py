"""Importing a class list."""
