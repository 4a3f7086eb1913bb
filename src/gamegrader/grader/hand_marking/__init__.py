"""Marking by staff: the queue and its marks."""
