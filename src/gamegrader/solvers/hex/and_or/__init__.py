"""AND/OR strategies: the expressions, a checker for them, and two ways to write one that wins."""
