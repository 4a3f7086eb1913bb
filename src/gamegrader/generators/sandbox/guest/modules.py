"""The guest has no files, so it can import only what was imported when it was built."""

_OFFERED = """
__future__ abc argparse array ast bisect builtins cmath collections collections.abc contextlib copy csv
dataclasses datetime decimal doctest enum fractions functools gc graphlib hashlib heapq inspect io itertools
json logging math numbers operator os os.path pathlib pickle pprint queue random re statistics string struct
sys textwrap time timeit traceback types typing unicodedata unittest warnings weakref
"""
# The standard library imports these only as it needs them.
_INTERNAL = """
_ast_unparse _pylong _strptime _suggestions difflib encodings.ascii encodings.latin_1 encodings.unicode_escape
encodings.utf_16 shutil string.templatelib
"""

OFFERED, INTERNAL = _OFFERED.split(), _INTERNAL.split()
