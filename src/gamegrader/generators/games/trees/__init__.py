"""Minimax, alpha-beta and Monte Carlo tree search."""
