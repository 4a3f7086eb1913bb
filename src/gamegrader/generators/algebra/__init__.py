"""Exact values and the equality of formulas, on sympy, with every piece of work bounded by a count."""
