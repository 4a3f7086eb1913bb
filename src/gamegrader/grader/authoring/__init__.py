"""Tools for authors that need no course: `generate`, `solve`, `check`, `show`, `selftest` and samples."""
