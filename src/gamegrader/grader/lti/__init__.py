"""LTI 1.3: launches from a learning platform, its rosters, and grades sent back to it."""
