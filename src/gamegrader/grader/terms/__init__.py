"""Freezing a finished term, and copying it to start the next."""
