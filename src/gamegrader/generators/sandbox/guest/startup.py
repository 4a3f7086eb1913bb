"""Makes every build the same, by hiding the disk's peculiarities from Python while it imports.

A folder's size and the order of its listing would decide where objects lie in memory, and so the fuel that a
program uses. The build zips this file as `encodings.py`, which is the first module that Python looks for.
"""

import posix
import sys

_ANY_FOLDER = posix.stat_result((0o40000, *[0] * 9))
_real_stat = posix.stat


class _AnyName:
    """In place of a listing. The finder goes on to check that the file exists."""

    def __contains__(self, name: str) -> bool:
        return True


def _stat(path: str, **_: object) -> posix.stat_result:
    return _ANY_FOLDER if posix.access(f"{path}/", posix.F_OK) else _real_stat(path)


vars(posix)["stat"] = _stat
_finder = sys.modules["_frozen_importlib_external"].FileFinder
_finder._fill_cache = lambda self: setattr(self, "_path_cache", _AnyName())
del sys.path[0], sys.modules["encodings"]
__import__("encodings")
