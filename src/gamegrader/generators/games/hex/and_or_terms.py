"""What the checkers need to know about an AND/OR expression as it was written."""

from gamegrader.generators.notation import Junction


def names_in(expression: Junction | str) -> list[str]:
    """Its cells as they are written, repeats included."""
    if isinstance(expression, str):
        return [expression]
    return [name for term in expression.terms for name in names_in(term)]


def swapped(expression: Junction | str) -> Junction | str:
    """With AND for OR, and OR for AND."""
    if isinstance(expression, str):
        return expression
    return Junction("|" if expression.kind == "&" else "&", tuple([swapped(t) for t in expression.terms]))
