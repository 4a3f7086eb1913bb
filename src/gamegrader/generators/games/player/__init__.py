"""Programs that play a game against the solver."""
