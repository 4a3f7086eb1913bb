"""Reading Python that people type: whole programs, and the fills of a template. Nothing here runs it."""

from gamegrader.generators.code.fills import MAX_CODE, Fills, laid_out
from gamegrader.generators.code.program import Program, tidied
from gamegrader.generators.code.repairs import repaired
from gamegrader.generators.code.source import masked, parse, place
from gamegrader.generators.code.template import template as parse_template

__all__ = [
    "MAX_CODE",
    "Fills",
    "Program",
    "laid_out",
    "masked",
    "parse",
    "parse_template",
    "place",
    "repaired",
    "tidied",
]
