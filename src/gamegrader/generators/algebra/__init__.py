"""The expressions of `general.formula`: sympy's names and syntax, read by a grammar of our own.

sympy's parsers run `eval`, and its constructors take unbounded time on short input, so neither sees the text.
"""
