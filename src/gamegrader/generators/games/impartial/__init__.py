"""Heap games other than Nim."""
