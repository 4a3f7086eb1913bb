"""Exact values and the equality of formulas, on sympy, with every piece of work bounded by a count.

Problem types import from here, not from the modules inside.
"""

from gamegrader.generators.algebra.equality import Difference, difference
from gamegrader.generators.algebra.evaluation import USUAL_STEPS, Calculator, Values, evaluate
from gamegrader.generators.algebra.operations import CONSTANTS, LOOPS, Operation, Undefined, build, names_in
from gamegrader.generators.algebra.printing import decimal, shown, spell
from gamegrader.generators.algebra.ranges import Domains, Range

__all__ = [
    "CONSTANTS",
    "LOOPS",
    "USUAL_STEPS",
    "Calculator",
    "Difference",
    "Domains",
    "Operation",
    "Range",
    "Undefined",
    "Values",
    "build",
    "decimal",
    "difference",
    "evaluate",
    "names_in",
    "shown",
    "spell",
]
