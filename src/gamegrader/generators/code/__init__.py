"""Reading and showing Python that people type. Nothing here runs it: `sandbox` does."""

from gamegrader.generators.code.listings import cell_text, code_block, output_block
from gamegrader.generators.code.program import Program, tidied
from gamegrader.generators.code.repairs import read_repaired, repaired, same_place
from gamegrader.generators.code.syntax import (
    STRING,
    check_imports,
    check_program,
    depths,
    masked,
    parse,
    place,
    statements,
)

__all__ = [
    "STRING",
    "Program",
    "cell_text",
    "check_imports",
    "check_program",
    "code_block",
    "depths",
    "masked",
    "output_block",
    "parse",
    "place",
    "read_repaired",
    "repaired",
    "same_place",
    "statements",
    "tidied",
]
