"""A solitaire game of chance with a row of coins."""
