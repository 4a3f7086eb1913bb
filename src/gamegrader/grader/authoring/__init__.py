"""Tools that need no course: `generate`, `solve`, `check`, `show`, `selftest` and `assignment check`."""
