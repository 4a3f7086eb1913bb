"""Strategy books: their file format, their table in a statement, and a game played against one."""
