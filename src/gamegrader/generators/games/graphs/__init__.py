"""Searching a graph, and the heuristics that guide a search."""
