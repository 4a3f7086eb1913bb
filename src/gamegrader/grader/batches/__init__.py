"""Answers that staff enter in bulk."""
