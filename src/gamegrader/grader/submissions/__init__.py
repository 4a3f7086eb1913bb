"""Answers and their marks."""
