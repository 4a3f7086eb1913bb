"""Formulas. LaTeX is read once, into a tree that the page, the PDF and the terminal each draw."""
