"""A subset of Python, run under a budget. Source is parsed with `ast`, and never given to Python to run.

It differs from CPython where a mark would otherwise depend on the machine: a set is iterated in sorted order,
finite floats are exact fractions, and `is` compares numbers and strings by value.
"""
